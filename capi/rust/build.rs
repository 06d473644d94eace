//! Builds the library with CMake, unless an installed one is wanted, and links it.

use std::error::Error;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What CMake reads, from the repository's root.
const SOURCES: [&str; 6] = ["CMakeLists.txt", "LICENSE", "capi", "cmake", "include", "src"];

fn main() -> ExitCode {
    match link() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn link() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if !cfg!(feature = "system") {
        let mut folders = vec![build()?.join("lib/pkgconfig")];
        folders.extend(env::var_os("PKG_CONFIG_PATH").iter().flat_map(env::split_paths));
        let path = env::join_paths(folders)?;
        // SAFETY: this script has one thread.
        unsafe { env::set_var("PKG_CONFIG_PATH", path) };
    }
    // Each archive must come before those that it needs.
    let modules = [
        ("textmill-arrow", cfg!(feature = "arrow")),
        ("textmill-sentencepiece", cfg!(feature = "sentencepiece")),
        ("textmill", true),
    ];
    let mut pkg_config = pkg_config::Config::new();
    pkg_config.atleast_version(env!("CARGO_PKG_VERSION")).print_system_libs(false);
    for (module, _) in modules.into_iter().filter(|&(_, wanted)| wanted) {
        pkg_config.probe(module)?;
    }
    if cfg!(feature = "system") {
        // A newly installed archive must be linked again.
        watch(Path::new(&pkg_config::get_variable("textmill", "libdir")?))?;
    }
    Ok(())
}

/// Returns the prefix that the library was installed in.
fn build() -> Result<PathBuf> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);

    // Each cargo profile builds the library anew. With the folders laid out as in a checkout, the
    // compiler sees the same relative paths every time, so ccache can serve all builds but one.
    for name in SOURCES {
        let link = out.join(name);
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        symlink(repository.join(name), link)?;
        watch(&repository.join(name))?;
    }
    let cmake = |arguments: &str| -> Result<()> {
        let status = Command::new("cmake")
            .args(arguments.split_whitespace())
            .current_dir(&out)
            .env("CCACHE_BASEDIR", &out)
            .env_remove("DESTDIR")
            .status()
            .map_err(|error| format!("textmill needs CMake, which could not be run: {error}"))?;
        if !status.success() {
            return Err(format!("cmake {arguments}: {status}").into());
        }
        Ok(())
    };
    let arrow = cfg!(feature = "arrow");
    cmake(&format!(
        "-B build -DCMAKE_INSTALL_LIBDIR=lib -DTEXTMILL_BUILD_COMMAND=OFF -DTEXTMILL_ARROW={arrow}"
    ))?;
    cmake(&format!("--build build --parallel {}", env::var("NUM_JOBS")?))?;
    cmake("--install build --prefix prefix")?;
    Ok(out.join("prefix"))
}

/// Has cargo run this script again when `path` changes.
fn watch(path: &Path) -> Result<()> {
    if !path.ends_with("capi") {
        println!("cargo::rerun-if-changed={}", path.display());
        return Ok(());
    }
    // Its folders hold the bindings, and with them cargo's own output.
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        if path.is_file() {
            watch(&path)?;
        }
    }
    Ok(())
}
