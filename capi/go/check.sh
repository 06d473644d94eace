#!/usr/bin/env bash
# Lints and tests the module, and runs the main job from a module outside the checkout.
set -euo pipefail
# shellcheck source=capi/go/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root/capi/go"

check_binding go
gofmt -d . | diff /dev/null -
go vet ./...
go test -count 1 -race ./...
GOEXPERIMENT=cgocheck2 go test -count 1 ./...

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp examples/main_job/main.go "$work"
cd "$work"
go mod init consumer 2>/dev/null
go mod edit -require textmill@v0.0.0 -replace "textmill=$root/capi/go"
go run . "$root"/examples/data/{vocab.txt,news.csv} | diff "$root/tests/embed/expected.tsv" -
echo "ok: Go from another module"
