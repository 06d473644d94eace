#!/usr/bin/env bash
# Opens a report page in Chromium, and checks that markup in the data stays text.
# Usage: tests/findings/browser_test.sh
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake/install_packages.sh build browser
[[ -f build/CMakeCache.txt ]] || cmake -B build -G Ninja --log-level=WARNING
cmake --build build --target textmill_command
python3 tests/findings/check_page.py build/bin/textmill
