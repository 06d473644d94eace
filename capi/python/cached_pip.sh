#!/usr/bin/env bash
# Runs `pip install` or `pip wheel` of build/venv so that ccache has the library's objects from the
# dev preset: with its compiler and flags, in a folder one level below the sources.
# CCACHE_BASEDIR must hold the sources.
set -euo pipefail
export CC=cc CXX=c++ SKBUILD_BUILD_DIR=build-python
export CMAKE_ARGS="-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
                   -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
exec "$(dirname "$0")/../../build/venv/bin/pip" "$@" \
  --quiet --no-deps --no-build-isolation --check-build-dependencies
