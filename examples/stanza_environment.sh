#!/usr/bin/env bash
# As torch_environment.sh, with Stanza too.
# Usage: examples/stanza_environment.sh [SCRIPT [ARGUMENT...]]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

"$root/examples/torch_environment.sh"
"$root/build/torch/bin/pip" install --quiet stanza==1.14.0 >&2
(($# == 0)) || exec "$root/build/torch/bin/python" "$@"
