#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests that need no outside data.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh build test
source cmake/current_cmake.sh
cmake --preset dev --log-level=WARNING >/dev/null
cmake --build build
ctest --test-dir build --output-on-failure --parallel "$(nproc)" --exclude-regex reference "$@"
