#!/usr/bin/env bash
# Tests textmill.torch against PyTorch and transformers, which it installs.
set -euo pipefail
cd "$(dirname "$0")/../.."

examples/torch_environment.sh -m pip install --quiet pytest
build/torch/bin/python -m pytest --quiet -W default tests/torch
