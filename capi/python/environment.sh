#!/usr/bin/env bash
# Makes build/venv with the pinned tools, and installs the package into it.
# Usage: capi/python/environment.sh [GIT_URL]
# By default it installs the checkout, and a later run rebuilds only what changed.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
venv=$root/build/venv
requirements=$root/capi/python/requirements.txt
"$root/cmake/install_packages.sh" build

if ! cmp --silent "$requirements" "$venv/requirements.txt"; then
  (cd "$root" && python3 -m venv --clear "$venv") # There, pyenv heeds .python-version.
  "$venv/bin/pip" install --quiet --no-compile --requirement "$requirements"
  cp "$requirements" "$venv"
fi

CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} "$root/capi/python/cached_pip.sh" \
  install --force-reinstall "${1:-$root}"
