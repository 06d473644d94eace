# shellcheck shell=bash
# Points Go at the checkout's own build of the library.
# Usage: source capi/go/environment.sh

# shellcheck source=capi/stage.sh
source "$(dirname "${BASH_SOURCE[0]}")/../stage.sh"

# Go's build cache cannot see that a C library has changed, but it does see these flags.
CGO_CPPFLAGS="${CGO_CPPFLAGS:-} -DTEXTMILL_STAGE=$(cat "$stage"/lib*/libtextmill* | cksum | tr ' ' _)"
export CGO_CPPFLAGS
