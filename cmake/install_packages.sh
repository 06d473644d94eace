#!/usr/bin/env bash
# Installs the Debian packages that are missing for the named groups.
# Usage: cmake/install_packages.sh [--list] GROUP...
set -euo pipefail

declare -A groups=(
  [build]="g++ ninja-build ccache pkg-config libabsl-dev libcli11-dev libdlpack-dev
           libfast-float-dev libhwy-dev libicu-dev libisal-dev libprotozero-dev libre2-dev
           libsentencepiece-dev libsimdjson-dev libxxhash-dev libzstd-dev zlib1g-dev python3-pip
           ca-certificates"
  [test]="libbenchmark-dev libgmock-dev libgtest-dev"
  [embed]="dpkg-dev file git libprotobuf-dev make python3"
  [lint]="clang-format-22 clang-tidy-22 shellcheck git"
  [clang]="clang-22 libclang-rt-22-dev lld-22 llvm-22"
  [neon]="g++-aarch64-linux-gnu qemu-user"
  [browser]="chromium python3"
  [ray]="hostname iproute2 util-linux"
  [docs]="ca-certificates curl"
)

wanted=()
for group in "$@"; do
  [[ $group != --list ]] || continue
  read -r -d '' -a packages <<<"${groups[$group]}" || true
  wanted+=("${packages[@]}")
done

if [[ $1 == --list ]]; then
  printf '%s\n' "${wanted[@]}"
  exit 0
fi

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so textmill assumes that you have the likes of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}" >&2
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2
