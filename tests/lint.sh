#!/usr/bin/env bash
# The linters for C, C++, Python and shell. Those of Rust and Go run with their bindings' checks.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake/install_packages.sh build test lint
cmake --preset dev --log-level=WARNING >/dev/null
capi/python/environment.sh

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.h' '*.c' '*.cc' | xargs clang-format-22 --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck --external-sources
build/venv/bin/ruff check --quiet
build/venv/bin/ruff format --check --quiet
# The package has a check of its own, against its installed extension.
files '*.py' ':!tests' ':!capi/python' | xargs build/venv/bin/mypy --ignore-missing-imports
build/venv/bin/python tests/tidy.py build build-python
