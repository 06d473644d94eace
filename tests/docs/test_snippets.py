"""Runs each snippet, in a fresh copy of the sample files. Those of a page run in its order."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import given
import pytest
import samples
from snippets import ROOT, RUN_ELSEWHERE, SNIPPETS, written_in

HERE = Path(__file__).parent
SCRIPTS = ("sh", "python")
COMPILED = ("cpp", "cmake", "c", "rust", "go")
NOT_CODE = ("text", "json")

# For the C++ snippets that define a function.
CPP_CALLS = {"Train": "Train(2, [](const textmill::Batch&) {})", "Encode": "Encode(rows)"}

CMAKE_PROJECT = """cmake_minimum_required(VERSION 4.4)
project(app CXX)
add_executable(app app.cc)
%s
find_package(textmill REQUIRED COMPONENTS arrow sentencepiece)
target_link_libraries(app PRIVATE textmill::arrow textmill::sentencepiece)
"""

C_PROGRAM = """#include <stdio.h>
#include <textmill/textmill.h>
int main(void) {
%s
}
"""

RUST_PROGRAM = """#![allow(unused_variables)]
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
fn main() -> textmill::Result<()> {
let (texts, stop) = (["Rain stops play"], AtomicBool::new(false));
%s
Ok(())
}
"""

GO_PROGRAM = """package main
import ("context"; "textmill")
func main() {
    if err := run(context.Background()); err != nil { panic(err) }
}
func run(ctx context.Context) error {
%s
_ = ids
return err
}
"""

RAY_PROGRAM = """import sys, types
sys.path.append(%r)
from local_ray import start_ray
start_ray()
def model(input_ids, attention_mask, token_type_ids, labels):
    return types.SimpleNamespace(loss=0)
"""


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    samples.write(folder)
    return folder


@pytest.fixture
def in_samples(sample_folder, tmp_path, monkeypatch):
    shutil.copytree(sample_folder, tmp_path, symlinks=True, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*command):
    """Returns what the command wrote to standard error."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert result.returncode == 0, f"{command}\n{result.stdout[-2000:]}{result.stderr}"
    return result.stderr


def shell(script):
    run("bash", "-euo", "pipefail", "-c", script)


def joined(language):
    return "".join(snippet.code() for snippet in written_in(language))


def test_no_block_is_passed_over():
    assert [each for each in SNIPPETS if each.language not in SCRIPTS + COMPILED + NOT_CODE] == []


def test_what_is_run_elsewhere_is_in_the_docs_and_its_check_in_ci():
    assert RUN_ELSEWHERE.keys() <= {line for each in SNIPPETS for line in each.commands()}
    assert set(RUN_ELSEWHERE.values()) <= set((ROOT / ".ci/run").read_text().split())


@pytest.mark.usefixtures("in_samples")
@pytest.mark.parametrize(
    "page", sorted({snippet.page for snippet in written_in(*SCRIPTS)}), ids=lambda page: page.name
)
def test_shell_and_python(page):
    names = {"__name__": "__main__", **getattr(given, page.stem, dict)()}
    for snippet in (each for each in written_in(*SCRIPTS) if each.page == page):
        if snippet.language == "sh":
            shell(snippet.code())
        elif "import ray" in snippet.text:
            program = RAY_PROGRAM % str(ROOT / "tests/ray") + snippet.code()
            run(ROOT / "tests/ray/isolated.sh", sys.executable, "-c", program)
        else:
            exec(compile("\n" * (snippet.line - 1) + snippet.code(), page, "exec"), names)


def cpp_function(snippet, name):
    """The snippet as a function that checks each result which it leaves in a variable."""
    place = f'"{snippet.page.name}:{snippet.line}"'
    body = re.sub(r"(?m)^#include.*", "", snippet.code())
    located = f'#line {snippet.line} "{snippet.page}"\n{body}'
    if defined := re.search(r"(?m)^\S+ (\w+)\(.*\) \{$", body):
        return f"{located}void {name}() {{ Check({place}, {CPP_CALLS[defined[1]]}); }}\n"
    checks = (f"Check({place}, {result});" for result in re.findall(r"(?m)^\S.*? (\w+) =", body))
    return f"void {name}() {{\n{located}{' '.join(checks)}\n}}\n"


@pytest.mark.usefixtures("in_samples")
def test_cpp_and_cmake():
    functions = {f"Snippet{at}": snippet for at, snippet in enumerate(written_in("cpp"))}
    Path("app.cc").write_text(
        "".join(re.findall(r"(?m)^#include.*\n", joined("cpp")))
        + (HERE / "given.cc").read_text()
        + "".join(cpp_function(snippet, name) for name, snippet in functions.items())
        + f"int main() {{ {' '.join(f'{name}();' for name in functions)} }}\n"
    )
    Path("CMakeLists.txt").write_text(CMAKE_PROJECT % joined("cmake"))
    run("cmake", "-B", "app", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={ROOT / 'build/stage'}")
    run("cmake", "--build", "app")
    run("app/app")


@pytest.mark.usefixtures("in_samples")
def test_c():
    Path("app.c").write_text(C_PROGRAM % joined("c"))
    shell("cc -std=c99 -Wall -Werror app.c $(pkg-config --cflags --libs textmill) -o app")
    assert run("./app") == ""


@pytest.mark.usefixtures("in_samples")
def test_rust():
    run("cargo", "new", "--vcs", "none", "app")
    manifest = "--manifest-path=app/Cargo.toml"
    run("cargo", "add", manifest, "--path", ROOT / "capi/rust", "--features", "system")
    Path("app/src/main.rs").write_text(RUST_PROGRAM % joined("rust"))
    run("cargo", "run", manifest)


@pytest.mark.usefixtures("in_samples")
def test_go():
    Path("app.go").write_text(GO_PROGRAM % joined("go"))
    run("go", "mod", "init", "app")
    run("go", "mod", "edit", "-require=textmill@v0.0.0", f"-replace=textmill={ROOT / 'capi/go'}")
    run("go", "run", "app.go")
