#!/usr/bin/env bash
# Installs the package from a git URL and from a repaired wheel, tests both, and runs the linters.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
here=$root/capi/python
bin=$root/build/venv/bin
"$root/cmake/install_packages.sh" embed

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$root"/examples/data/* .
export TMPDIR=$work CCACHE_BASEDIR=$work # pip clones into TMPDIR.

check_main_job() {
  "$2" "$here/examples/main_job.py" vocab.txt news.csv | diff "$root/tests/embed/expected.tsv" -
  echo "ok: $1"
}

# A repository of the files as they are now, committed or not.
git init --quiet --bare --initial-branch main textmill.git
snapshot=(git -C "$root" --git-dir "$work/textmill.git" --work-tree .)
"${snapshot[@]}" add --all
"${snapshot[@]}" -c user.name=test -c user.email=test@example.org commit --quiet --message Snapshot
url=git+file://$work/textmill.git

"$here/environment.sh" "$url"
check_main_job "Python after pip install from a git URL" "$bin/python"
"$bin/pytest" --quiet "$here/tests"

"$bin/textmill" options | "$bin/python" "$root/capi/generate/python_options.py" --check
sources=("$here" "$root/capi/generate/python_options.py")
"$bin/ruff" check "${sources[@]}"
"$bin/ruff" format --check "${sources[@]}"
(cd "$root" && "$bin/mypy")

LDFLAGS=-static-libstdc++ "$here/cached_pip.sh" wheel --wheel-dir built "$url"
PATH=$bin:$PATH auditwheel repair --wheel-dir repaired built/*.whl 2>log || { cat log >&2 && false; }
"$bin/python" -m venv --without-pip bare
"$bin/pip" --python bare/bin/python install --quiet --no-compile \
  --constraint "$here/requirements.txt" repaired/*.whl
check_main_job "Python from a repaired wheel" bare/bin/python
bare/bin/python "$here/tests/check_wheel.py" vocab.txt news.csv
echo "ok: the repaired wheel loads none of the libraries that it was built with"
