#!/usr/bin/env bash
# Packages textmill and embeds it in each supported way, outside the checkout. Every program must
# print expected.tsv, whose ids are those of Hugging Face tokenizers.
# The builds use the flags of the dev preset, so after tests/run.sh they come from ccache.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/cmake/install_packages.sh" build embed

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root"/examples/data/* .

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "$*"; }
}

check_job() {
  "$2" vocab.txt news.csv | diff "$root/tests/embed/expected.tsv" - || fail "$1"
  echo "ok: $1"
}

# build_project NAME [CMAKE_ARGUMENTS]: builds a copy of tests/embed/NAME in NAME/build.
build_project() {
  rm -rf "$1"
  cp -r "$root/tests/embed/$1" .
  cp "$root"/examples/main_job.{c,cc} "$root/tests/embed/sentencepiece/train.c" "$1"
  quietly cmake -S "$1" -B "$1/build" -G "Unix Makefiles" "${@:2}"
  quietly cmake --build "$1/build" --parallel "$(nproc)"
}

# build_with_pkg_config PREFIX EXAMPLE [FLAGS]
build_with_pkg_config() {
  local flags
  read -r -a flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs textmill)
  quietly cc -std=c99 -pedantic -Wall -Wextra -Werror "$root/examples/$2.c" "${flags[@]}" \
    -Wl,-rpath,"$1/lib" "${@:3}" -o "$2"
}

# check_char_model WHAT PROGRAM: tests/embed/sentencepiece/train.c, however it was built.
check_char_model() {
  [[ $("$2" news.csv char.model) == "▁ w i n" ]] || fail "$1"
  echo "ok: $1"
}

check_sentencepiece() {
  local kind=$1 prefix=$2 flags host
  read -r -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig \
    pkg-config --cflags --libs textmill-sentencepiece)
  quietly cc "$root/tests/embed/sentencepiece/train.c" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o train
  check_char_model "$kind, sentencepiece with pkg-config" ./train
  build_project sentencepiece -DCMAKE_PREFIX_PATH="$prefix"
  check_char_model "$kind, sentencepiece with find_package" sentencepiece/build/train

  quietly "$prefix/bin/textmill" train news.csv --text title,body --vocab-size 200 --out small.model
  build_project protobuf_host -DCMAKE_PREFIX_PATH="$prefix"
  for host in protobuf_host/build/{protobuf,textmill}_first; do
    [[ $("$host" small.model "the team wins") == "the team wins" ]] || fail "$kind, $host"
    if ldd "$host" | grep sentencepiece; then fail "textmill::textmill brings sentencepiece"; fi
  done
  echo "ok: $kind, a host with its own protobuf"
}

check_arrow() {
  local kind=$1 prefix=$2 sample=$root/tests/arrow/data/rows.parquet flags program
  read -r -a flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs textmill-arrow)
  quietly cc "$root/tests/embed/arrow/columns.c" "${flags[@]}" -Wl,-rpath,"$prefix/lib" -o columns
  build_project arrow -DCMAKE_PREFIX_PATH="$prefix"
  for program in ./columns arrow/build/columns; do
    [[ $("$program" "$sample") == '["id","meta.lang","tags","text"]' ]] || fail "$kind, $program"
  done
  [[ $("$prefix/bin/textmill" clean "$sample" --preset none) == $'rain\nété\nmoon' ]] ||
    fail "$kind, the command on Parquet"
  if ldd ./main_job | grep arrow; then fail "textmill::textmill brings Arrow"; fi
  echo "ok: $kind, Parquet"
}

check_installed() {
  local kind=$1 prefix=$2
  build_with_pkg_config "$prefix" main_job
  check_job "$kind, C with pkg-config" ./main_job
  build_project find_package -DCMAKE_PREFIX_PATH="$prefix"
  check_job "$kind, C++ with find_package" find_package/build/main_job
  build_project find_package_c -DCMAKE_PREFIX_PATH="$prefix"
  check_job "$kind, C with find_package" find_package_c/build/main_job
  "$prefix/bin/textmill" clean news.csv --text title,body --preset ascii |
    "$prefix/bin/textmill" encode --tokenizer vocab.txt |
    diff <(cut -f 3 "$root/tests/embed/expected.tsv") - || fail "$kind, the command"
  check_sentencepiece "$kind" "$prefix"
  check_arrow "$kind" "$prefix"
}

build_textmill() {
  quietly cmake -S source --preset release -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
    -DCMAKE_INSTALL_LIBDIR=lib "$@"
  quietly cmake --build source/build
}

# A repository of the files as they are now, committed or not.
mkdir source
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -C source -x
git -C source init --quiet --initial-branch main
git -C source add --all
git -C source -c user.name=test -c user.email=test@example.org commit --quiet --message Snapshot

build_textmill
quietly cpack --config source/build/CPackConfig.cmake -B packages
mkdir static
tar -C static --strip-components 1 -xf packages/textmill-*.tar.gz
check_installed "tarball" "$work/static"

dpkg-deb --extract packages/textmill_*.deb deb
[[ $(dpkg-deb --field packages/textmill_*.deb Depends) == *libre2-dev* ]] || fail "Depends"
quietly deb/usr/bin/textmill clean "$root/tests/arrow/data/rows.parquet"
build_with_pkg_config "$work/deb/usr" main_job
check_job ".deb, C with pkg-config" ./main_job

build_with_pkg_config "$work/static" encode -Wl,-Map=encode.map
[[ $(./encode vocab.txt "$(head -n 1 "$root/tests/embed/expected.tsv" | cut -f 2)") == \
  "$(head -n 1 "$root/tests/embed/expected.tsv" | cut -f 3)" ]] || fail "encode.c"
grep -q 'libtextmill.a(encoder.cc.o)' encode.map || fail "the link map lists no objects"
if grep -E 'libtextmill.a\((dataset|reader|delimited|json_lines|decompress|cleaner).cc.o' encode.map; then
  fail "a program that only encodes links a file reader or the cleaner"
fi
build_with_pkg_config "$work/static" encode -Wl,--gc-sections -s
echo "ok: a program that only encodes has $(($(stat -c %s encode) / 1000)) kB, stripped"

build_textmill -DBUILD_SHARED_LIBS=ON
quietly cmake --install source/build --prefix shared
check_installed "shared" "$work/shared"
if nm -D --defined-only --just-symbols shared/lib/libtextmill.so |
  grep -Ev '^(textmill_|_Z(NK?|T[ISV]N)8textmill)'; then
  fail "the shared library exports symbols that are not textmill's"
fi

CCACHE_BASEDIR=$work build_project fetch_content -DTEXTMILL_URL="file://$work/source" \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DCMAKE_PROJECT_textmill_INCLUDE="$root/cmake/Warnings.cmake" \
  -DCMAKE_COMPILE_WARNING_AS_ERROR=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
check_job "C with FetchContent" fetch_content/build/main_job
if grep -E '^(TEXTMILL_\w+:BOOL|BUILD_SHARED_LIBS|GTest|CPACK|Parquet)' fetch_content/build/CMakeCache.txt ||
  grep -E 'command.*(-Wall|-std=|-fPIC|-fvisibility).*main_job\.c' fetch_content/build/compile_commands.json ||
  ! ctest --test-dir fetch_content/build --show-only | grep 'Total Tests: 0' >/dev/null; then
  fail "textmill pushed options, flags or tests on the project that vendors it"
fi

[[ -z $(find fetch_content/build -name 'libtextmill_sentencepiece.*') ]] ||
  fail "textmill::sentencepiece was built for a project that does not use it"
quietly cmake --build fetch_content/build --target train --parallel "$(nproc)"
check_char_model "sentencepiece with FetchContent" fetch_content/build/train
quietly cmake -S fetch_content -B without -DTEXTMILL_URL="file://$work/source" \
  -DPKG_CONFIG_EXECUTABLE="$root/tests/embed/sentencepiece/hiding_pkg_config.sh"
[[ $(cmake --build without --target help) != *sentencepiece* ]] || fail "sentencepiece is not hidden"
echo "ok: a project that vendors textmill needs no sentencepiece"

if PKG_CONFIG_LIBDIR=$work/nothing PKG_CONFIG_PATH='' cmake -S source -B bare -G Ninja >log 2>&1 ||
  ! grep -q 'apt-get install.*libre2-dev' log; then
  fail "a missing dependency is not reported with its package"
fi
echo "ok: a missing dependency is reported with its package"

"$root/capi/abi/check.py" shared/lib/libtextmill.so
