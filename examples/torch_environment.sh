#!/usr/bin/env bash
# Makes build/torch, with PyTorch, transformers and the checkout's package, and runs its Python.
# Usage: examples/torch_environment.sh [SCRIPT [ARGUMENT...]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$root/build/torch
torch=2.16.0
transformers=5.27.1
accelerate=1.16.0 # For the Trainer.

install_libraries() {
  "$root/build/venv/bin/python" -m venv --clear "$prefix"
  "$prefix/bin/pip" install --quiet --no-compile --constraint "$root/capi/python/requirements.txt" \
    "torch==$torch" "transformers==$transformers" "accelerate==$accelerate"
  touch "$prefix/has-$torch-$transformers-$accelerate"
}

{
  "$root/capi/python/environment.sh"
  [[ -e $prefix/has-$torch-$transformers-$accelerate ]] || install_libraries
  rm -rf "$prefix/wheel"
  CCACHE_BASEDIR=${CCACHE_BASEDIR:-$root} "$root/capi/python/cached_pip.sh" \
    wheel --wheel-dir "$prefix/wheel" "$root"
  "$prefix/bin/pip" install --quiet --no-deps --force-reinstall "$prefix"/wheel/*.whl
} >&2
(($# == 0)) || exec "$prefix/bin/python" "$@"
