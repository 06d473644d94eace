# shellcheck shell=bash
# Points cargo at the checkout's own build of the library, for the feature `system`.
# Usage: source capi/rust/environment.sh

# shellcheck source=capi/stage.sh
source "$(dirname "${BASH_SOURCE[0]}")/../stage.sh"
export CARGO_TARGET_DIR=$root/build/rust
