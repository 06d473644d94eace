#!/usr/bin/env bash
# Builds with the newest GCC, CMake and libraries of conda-forge, and runs the tests. It needs
# micromamba. To take newer releases again, remove build/latest.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$PWD/build/latest/prefix

[[ -d $prefix ]] || micromamba create --quiet --yes --prefix "$prefix" --override-channels \
  --channel conda-forge gxx cmake ninja pkg-config cli11 dlpack fast_float gmock gtest icu \
  isa-l libabseil libhwy libparquet libsentencepiece re2 simdjson xxhash zlib zstd
# conda-forge has no protozero, so that one is the system's.
cmake/install_packages.sh build
ln -sfn /usr/include/protozero "$prefix/include/protozero"
export PATH=$prefix/bin:$PATH PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
cmake --preset latest --log-level=WARNING >/dev/null
cmake --build build/latest
ctest --test-dir build/latest --output-on-failure --parallel "$(nproc)" --exclude-regex reference
