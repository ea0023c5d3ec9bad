//! Lists the browser viewer's files for the library to hold.
//!
//! The scripts name the folder that they build it in, whether or not it has been built yet. Without that, a
//! release build such as `cargo install` builds it here, if this Rust has the WebAssembly target.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

const FOLDER_VARIABLE: &str = "TOUCHLINE_EMBED_VIEWER";
const TARGET: &str = "wasm32-unknown-unknown";

fn main() {
    println!("cargo::rerun-if-env-changed={FOLDER_VARIABLE}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    let named = env::var_os(FOLDER_VARIABLE).map(PathBuf::from);
    named.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let folder = named.or_else(|| (is_release && has_target()).then(|| build_in(&out))?);

    let entries =
        folder.filter(|folder| folder.join("manifest.json").exists()).into_iter().flat_map(std::fs::read_dir);
    let mut paths: Vec<_> = entries.flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let line =
        |path: &PathBuf| format!("({:?}, include_bytes!({path:?})),\n", path.file_name().unwrap_or_default());
    let list: String = paths.iter().map(line).collect();
    std::fs::write(out.join("files.rs"), format!("&[\n{list}]")).expect("OUT_DIR can be written");
}

fn has_target() -> bool {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let asked = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    asked.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir())
}

fn build_in(out: &Path) -> Option<PathBuf> {
    for sources in ["..", "../../spec", "../../producer", "../../assets"] {
        println!("cargo::rerun-if-changed={sources}");
    }
    let mut cargo = Command::new(env::var_os("CARGO")?);
    cargo.args(["run", "--locked", "--features", "tool", "--example", "bundle", "--"]).arg(out.join("web"));
    // The cargo that runs this script has its own folder locked, and its flags are for another target.
    cargo.env("CARGO_TARGET_DIR", out.join("tool")).env("CARGO_BUILD_BUILD_DIR", out.join("tool"));
    cargo
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("CARGO_BUILD_TARGET")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    let is_built = cargo.status().is_ok_and(|status| status.success());
    if !is_built {
        println!(
            "cargo::warning=the browser viewer could not be built, and is left out; scripts/build says why"
        );
    }
    is_built.then(|| out.join("web/app"))
}
