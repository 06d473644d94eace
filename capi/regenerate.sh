#!/usr/bin/env bash
# Rewrites all that is generated from the options and the C headers. Run it after changing either.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake --build build --target textmill_command
build/bin/textmill options --markdown >docs/options.md
for language in python rust go; do
  build/bin/textmill options | python3 "capi/generate/${language}_options.py"
done
capi/abi/check.py build/libtextmill.a --update
