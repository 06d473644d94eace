#!/usr/bin/env bash
# Lints and tests the crate, and runs the main job from a program that has it as a git dependency.
set -euo pipefail
# shellcheck source=capi/rust/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root/capi/rust"

check_binding rust
cargo fmt --check
cargo clippy --quiet --all-targets --all-features -- --deny warnings
RUSTDOCFLAGS="--deny warnings" cargo doc --quiet --no-deps --all-features
cargo test --quiet --all-features

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A repository of the files as they are now, committed or not.
git init --quiet --bare repository
snapshot=(git --git-dir "$work/repository" --work-tree "$root")
"${snapshot[@]}" add --all
"${snapshot[@]}" -c user.name=test -c user.email=test@example.org commit --quiet --message Snapshot

# With the flags of the dev preset, ccache has the library's objects.
echo 'set(CMAKE_COMPILE_WARNING_AS_ERROR ON)' >flags.cmake
export CMAKE_TOOLCHAIN_FILE=$work/flags.cmake CMAKE_CXX_COMPILER_LAUNCHER=ccache
unset CARGO_TARGET_DIR
cargo new --quiet --vcs none consumer
cd consumer
cargo add --quiet textmill --git "file://$work/repository"
cp "$root/capi/rust/examples/main_job.rs" src/main.rs
cargo run --quiet "$root"/examples/data/{vocab.txt,news.csv} | diff "$root/tests/embed/expected.tsv" -
echo "ok: Rust with a git dependency"
