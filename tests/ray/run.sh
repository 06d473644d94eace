#!/usr/bin/env bash
# Tests textmill.ray on a local Ray with two workers.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh ray
capi/python/environment.sh
build/venv/bin/pip install --quiet --no-compile --requirement tests/ray/requirements.txt
tests/ray/isolated.sh build/venv/bin/pytest --quiet tests/ray "$@"
