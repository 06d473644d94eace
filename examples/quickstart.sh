#!/usr/bin/env bash
# Installs what is missing, builds build/bin/textmill and runs the main job on a small sample.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh build
source cmake/current_cmake.sh
cmake --preset release --log-level=WARNING >/dev/null
cmake --build build --target textmill_command

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

show build/bin/textmill prepare examples/data/news.csv --text title,body --label topic \
  --tokenizer examples/data/vocab.txt --clean unicode --max-length 20 --test-size 0.25 \
  --out build/quickstart
show build/bin/textmill batches build/quickstart --batch-size 4
