#!/usr/bin/env bash
# Times textmill beside its peers and prints a table. docs/performance.md has the method.
# Usage: bench/run.sh [FILTER] [--rounds N] [--all]
set -euo pipefail
cd "$(dirname "$0")/.."
export TEXTMILL_DATA=${TEXTMILL_DATA:-../shared/data}

{
  cmake/install_packages.sh build test ray
  cmake --preset dev --log-level=WARNING >/dev/null
  cmake --build build --target textmill_bench textmill_bench_c
  capi/python/environment.sh
  build/venv/bin/pip install --quiet --requirement bench/requirements.txt
  if ! cmp --silent bench/requirements-apart.txt build/peers/requirements-apart.txt; then
    rm -rf build/peers
    build/venv/bin/pip install --quiet --no-deps --target build/peers \
      --requirement bench/requirements-apart.txt
    cp bench/requirements-apart.txt build/peers
  fi
  # shellcheck source=capi/rust/environment.sh
  source capi/rust/environment.sh
  cargo build --quiet --manifest-path capi/rust/Cargo.toml --release --features system,arrow \
    --example bench
  # shellcheck source=capi/go/environment.sh
  source capi/go/environment.sh
  go -C capi/go build -o "$PWD/build/bench/go" ./examples/bench
} >&2
exec build/venv/bin/python bench/compare.py "$@"
