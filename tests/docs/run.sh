#!/usr/bin/env bash
# Runs the snippets of README.md and docs/, and checks their links.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh ray docs
source capi/go/environment.sh
source capi/rust/environment.sh
examples/torch_environment.sh -m pip install --quiet --no-compile pytest datasets \
  --requirement tests/ray/requirements.txt --constraint capi/python/requirements.txt
PATH=$stage/bin:$PATH build/torch/bin/python -m pytest --quiet tests/docs "$@"
