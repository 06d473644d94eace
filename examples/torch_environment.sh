#!/usr/bin/env bash
# Makes build/torch, with PyTorch, transformers and the checkout's package, and runs its Python.
# Usage: examples/torch_environment.sh [SCRIPT [ARGUMENT...]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$root/build/torch
torch=2.14.1
transformers=5.27.1
accelerate=1.16.0 # For the Trainer.
export PIP_ROOT_USER_ACTION=ignore

install_libraries() {
  rm -rf "$prefix"
  # conda-forge has a build for CPUs alone. PyPI's brings gigabytes of CUDA along.
  if command -v micromamba >/dev/null; then
    python=$("$root/build/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_python_version())')
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "python=$python" pip "pytorch-cpu=$torch"
  else
    "$root/build/venv/bin/python" -m venv "$prefix"
    "$prefix/bin/pip" install --quiet "torch==$torch"
  fi
  "$prefix/bin/pip" install --quiet "transformers==$transformers" "accelerate==$accelerate"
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
