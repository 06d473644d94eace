#!/usr/bin/env bash
# The checks against outside data and reference libraries. They download some tokenizers from
# huggingface.co; TEXTMILL_MORE_MODELS may name more. TEXTMILL_DATA is the data's folder.
# With TEXTMILL_CONFIRM=1 the libraries are asked everything anew, and python/confirmed.txt is rewritten.
set -euo pipefail
cd "$(dirname "$0")/../.."
TEXTMILL_DATA=$(realpath --canonicalize-existing "${TEXTMILL_DATA:-../shared/data}")
export TEXTMILL_DATA

cmake/install_packages.sh build test
cmake --preset dev --log-level=WARNING >/dev/null
cmake --build build --target reference_test
build/bin/reference_test --gtest_brief=1

capi/python/environment.sh
build/venv/bin/pip install --quiet --requirement tests/reference/python/requirements.txt
confirmed=tests/reference/python/confirmed.txt
[[ -z ${TEXTMILL_CONFIRM:-} ]] || : >"$confirmed"
build/venv/bin/pytest --quiet --numprocesses "$(nproc)" tests/reference/python "$@"
[[ -z ${TEXTMILL_CONFIRM:-} ]] || LC_ALL=C sort --unique --output "$confirmed" "$confirmed"
