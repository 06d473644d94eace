#!/usr/bin/env bash
# Builds with Clang and runs the tests: nearly all for asan, which includes UBSan, and those that
# start threads for tsan.
# Usage: tests/sanitize.sh [--build-only] [asan] [tsan]
set -euo pipefail
cd "$(dirname "$0")/.."
run_tests=true
[[ ${1:-} != --build-only ]] || { run_tests=false && shift; }
(($#)) || set -- asan tsan

threaded_modules='^(core|clean|tokenize|batch|findings|profile|diacritics|capi)$'
threaded_tests='*Thread*:ParallelFor*:*Loader*:Prefetch*:Shard*:Resume*:Seek*:*Sampling*'
threaded_tests+=':EarlierOutput*:*APreparedFolder*:*RestoreRandomText:*PipelinesIds/Bert'

cmake/install_packages.sh build test clang
for preset in "$@"; do
  # The sanitizers' own locks do not survive a fork among busy threads, and TSan allows none.
  # The sweeps over allocations and guard pages take minutes here, and have checks of their own.
  modules=. filter='*-*ForkedDuringThreadedUse*:*AllocationTest.*:GuardPagesTest.*'
  [[ $preset != tsan ]] || modules=$threaded_modules filter=$threaded_tests-'*Forked*'
  select=(--test-dir "build/$preset" --tests-regex "$modules" --exclude-regex reference)
  cmake --preset "$preset" --log-level=WARNING >/dev/null
  mapfile -t targets < <(ctest "${select[@]}" --show-only 2>/dev/null |
    sed -n 's/^ *Test *#.*: \(.*\)/\1_test/p')
  cmake --build "build/$preset" --target "${targets[@]}"
  if "$run_tests"; then
    GTEST_FILTER=$filter UBSAN_OPTIONS=print_stacktrace=1 \
      ctest "${select[@]}" --output-on-failure --parallel "$(nproc)"
  fi
done
