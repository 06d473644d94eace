#!/usr/bin/env bash
# Makes build/venv with the pinned tools, and installs the checkout's package into it.
# Run it again after a change: it rebuilds only what changed.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
venv=$root/build/venv
requirements=$root/capi/python/requirements.txt
"$root/cmake/install_packages.sh" build python

if ! cmp --silent "$requirements" "$venv/requirements.txt"; then
  python3 -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-compile --requirement "$requirements"
  cp "$requirements" "$venv"
fi

# shellcheck source=capi/python/share_ccache.sh
source "$root/capi/python/share_ccache.sh" "$root"
"$venv/bin/pip" install --quiet --no-build-isolation --no-deps --force-reinstall "$root"
