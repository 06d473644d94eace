#!/usr/bin/env bash
# Fuzzes the targets in turn. Their corpora and findings stay in build/fuzz.
# Usage: tests/fuzz/run.sh [SECONDS_EACH [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-600}
targets=("${@:2}")

cmake/install_packages.sh build test clang
cmake --preset fuzz --log-level=WARNING >/dev/null
cmake --build build/fuzz --target textmill_fuzz
cd build/fuzz
export TEST_TMPDIR=/dev/shm/ # On a disk, the targets that write would mostly wait for it.
((${#targets[@]})) || mapfile -t targets < <(bin/textmill_fuzz)

status=0
for target in "${targets[@]}"; do
  mkdir -p "corpora/$target"
  if TEXTMILL_FUZZ_TARGET=$target TEXTMILL_FUZZ_SEEDS=corpora/$target bin/textmill_fuzz \
    -max_total_time="$seconds" -timeout=10 -malloc_limit_mb=1024 -artifact_prefix="$target-" \
    -dict="corpora/$target.dict" "corpora/$target" 2>"$target.log"; then
    echo "$target: $(tail -n 1 "$target.log")"
  else
    echo "$target: FAILED, see build/fuzz/$target.log"
    status=1
  fi
done
exit "$status"
