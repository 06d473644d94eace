# shellcheck shell=bash
# Builds the library and installs it in build/stage, where pkg-config then finds it for the Rust and
# Go bindings. Sets `root` and `stage`. Usage: source capi/stage.sh
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
stage=$root/build/stage
"$root/cmake/install_packages.sh" build test embed

[[ -e $root/build/build.ninja ]] || cmake -S "$root" --preset dev --log-level=WARNING >&2
cmake --build "$root/build" --target textmill_command >&2
cmake --install "$root/build" --prefix "$stage" >/dev/null
PKG_CONFIG_PATH=$(dirname "$stage"/lib*/pkgconfig/textmill.pc)${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
export PKG_CONFIG_PATH

# check_binding LANGUAGE: its options are current, and it uses every function of the C ABI.
check_binding() {
  "$stage/bin/textmill" options | python3 "$root/capi/generate/$1_options.py" --check
  local name
  grep --no-filename --only-matching --perl-regexp '^TEXTMILL_API .*?\Ktextmill_\w+(?=\()' \
    "$root"/include/textmill/*.h | while read -r name; do
    grep --quiet --recursive --word-regexp --include '*.rs' --include '*.go' "$name" \
      "$root/capi/$1" || { echo "capi/$1 lacks $name" >&2 && return 1; }
  done
}
