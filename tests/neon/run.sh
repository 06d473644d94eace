#!/usr/bin/env bash
# Builds the tests of the modules that use SIMD for 64-bit Arm, and runs them under qemu-user.
# Usage: tests/neon/run.sh [MODULE...]
set -euo pipefail
cd "$(dirname "$0")/../.."
modules=("$@")
(($#)) || modules=(unicode dataset clean tokenize profile findings diacritics)
root=$PWD/build/neon/root

# apt keeps its own lists and status here, so the machine's packages are not touched.
unpack_libraries() {
  local state=$PWD/build/neon/apt libraries package
  mkdir -p "$state"/{lists,archives}/partial "$root.partial"
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o APT::Sandbox::User="$(id -un)" -o Dir::State="$state" -o Dir::State::status="$state/status"
    -o Dir::Cache="$state")
  mapfile -t libraries < <(cmake/install_packages.sh --list build test | grep -E 'lib.*-dev')
  "${apt[@]}" update
  "${apt[@]}" install --yes --download-only --no-install-recommends "${libraries[@]}"
  for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$root.partial"; done
  # Absolute links would lead out of the root.
  find "$root.partial" -type l -lname '/*' -printf "$root%l\0%p\0" | xargs -0 -n 2 ln -sfT
  mv "$root.partial" "$root"
  rm -r "$state"
}

cmake/install_packages.sh build neon
[[ -d $root ]] || unpack_libraries
cmake --preset neon --log-level=WARNING >/dev/null
cmake --build build/neon --target "${modules[@]/%/_test}"
ctest --test-dir build/neon --output-on-failure --parallel "$(nproc)" \
  --tests-regex "^($(IFS='|' && echo "${modules[*]}"))$"
