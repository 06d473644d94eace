# shellcheck shell=bash
# Installs Go if it is missing or too old, and points it at the checkout's own build of the library.
# Usage: source capi/go/environment.sh

# shellcheck source=capi/stage.sh
source "$(dirname "${BASH_SOURCE[0]}")/../stage.sh"
command -v go >/dev/null || "$root/cmake/install_packages.sh" go

# Debian 12's Go is too old to switch toolchains by itself, but it can fetch one as a module.
if [[ $(go list -f '{{context.ReleaseTags}}' unsafe) != *go1.24* ]]; then
  if [[ ! -x $root/build/go/bin/go ]]; then
    toolchain=golang.org/toolchain@v0.0.1-go1.24.13.$(go env GOOS)-$(go env GOARCH)
    (cd / && go mod download "$toolchain")
    cp -rT --no-preserve=mode "$(go env GOMODCACHE)/$toolchain" "$root/build/go"
    chmod -R +x "$root"/build/go/{pkg/tool,bin}
  fi
  PATH=$root/build/go/bin:$PATH
  unset GOROOT
fi

# Go's build cache cannot see that a C library has changed, but it does see these flags.
CGO_CPPFLAGS="${CGO_CPPFLAGS:-} -DTEXTMILL_STAGE=$(cat "$stage"/lib*/libtextmill* | cksum | tr ' ' _)"
export CGO_CPPFLAGS
