#!/usr/bin/env bash
# Tests textmill.ray on a local Ray with two workers.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh ray
examples/torch_environment.sh -m pip install --quiet --no-compile pytest \
  --requirement tests/ray/requirements.txt --constraint capi/python/requirements.txt
tests/ray/isolated.sh build/torch/bin/python -m pytest --quiet tests/ray "$@"
