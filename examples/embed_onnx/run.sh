#!/usr/bin/env bash
# Builds embed.c, and prints 384 numbers from all-MiniLM-L6-v2 for each line of FILE or of a sample.
# Usage: examples/embed_onnx/run.sh [FILE]
# ONNX Runtime comes from conda-forge, unless ONNXRUNTIME names the folder of a release from 1.23 on.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=capi/stage.sh
source "$here/../../capi/stage.sh"
runtime=${ONNXRUNTIME:-$root/build/onnxruntime}
model=$root/build/all-MiniLM-L6-v2

if [[ -z ${ONNXRUNTIME:-} && ! -e $runtime/lib/libonnxruntime.so ]]; then
  command -v micromamba >/dev/null || { echo "Install micromamba, or set ONNXRUNTIME." >&2 && exit 1; }
  micromamba create --quiet --yes --prefix "$runtime" --override-channels --channel conda-forge \
    'onnxruntime-cpp=1.26.0=*cpu' >&2
fi

for file in tokenizer.json onnx/model.onnx; do
  [[ -e $model/$file ]] && continue
  curl --fail --silent --show-error --location --create-dirs --output "$model/$file.partial" \
    "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/$file"
  mv "$model/$file.partial" "$model/$file"
done

read -r -a textmill < <(pkg-config --cflags --libs textmill)
header=$(find "$runtime/include" -name onnxruntime_c_api.h -print -quit)
# conda-forge's build needs the newer C++ runtime that lies beside it, so that folder comes first.
cc -std=c23 -O2 -Wall -Wextra -isystem "$(dirname "$header")" -o "$root/build/bin/embed" \
  "$here/embed.c" -L"$runtime/lib" -Wl,-rpath,"$runtime/lib" -lonnxruntime "${textmill[@]}" -lm

embed() { "$root/build/bin/embed" "$model/tokenizer.json" "$model/onnx/model.onnx" "$1"; }
if (($#)); then
  embed "$1"
else
  printf '%s\n' 'Rain stops play.' 'A shower halts the match.' 'Bees can count.' | embed -
fi
