#!/usr/bin/env bash
# Times textmill beside its peers and prints a table. docs/performance.md has the method.
# Usage: bench/run.sh [FILTER] [--rounds N]
set -euo pipefail
cd "$(dirname "$0")/.."
export TEXTMILL_DATA=${TEXTMILL_DATA:-../shared/data}

{
  cmake/install_packages.sh build test python ray
  cmake --preset dev --log-level=WARNING >/dev/null
  cmake --build build --target textmill_bench
  capi/python/environment.sh
  build/venv/bin/pip install --quiet --requirement bench/requirements.txt
  [[ -d build/tokenizers-1 ]] ||
    build/venv/bin/pip install --quiet --no-deps --target build/tokenizers-1 tokenizers==1.0.1
  mkdir -p build/bench
  # shellcheck source=capi/rust/environment.sh
  source capi/rust/environment.sh
  cargo build --quiet --manifest-path capi/rust/Cargo.toml --release --features system --example bench
  # shellcheck source=capi/go/environment.sh
  source capi/go/environment.sh
  go -C capi/go build -o "$PWD/build/bench/go" ./examples/bench
} >&2
exec build/venv/bin/python bench/compare.py "$@"
