//! `bundle OUT [TOOLCHAIN]`: builds the modules, and turns them and the page's scripts into the folder that is
//! served. `TOOLCHAIN` is the folder of a cargo and a rustc for WebAssembly, if those in use are not.
//!
//! `OUT/app` gets each file as `NAME-HASH.EXT.gz` and `.br`, and `manifest.json`. `OUT/bindings` gets the
//! modules' generated scripts and types, which the type checker reads.

mod fonts;
mod names;
mod tables;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use wasm_bindgen_cli_support::Bindgen;

const MODULES: [&str; 4] = ["viewer", "images", "import", "sound"];
const TARGET: &str = "wasm32-unknown-unknown";
/// Set this to see functions' names in a browser's profiler.
const KEEP_NAMES: &str = "TOUCHLINE_KEEP_NAMES";
/// Every browser that runs module workers and WebGL 2 today has SIMD, and the code for it is the shorter.
const RUSTFLAGS: &str = "-Ctarget-feature=+simd128";
const SCRIPT: &str = "main.js";
const STYLE: &str = "viewer.css";
const FIRST_MODULE: &str = "viewer_module_bg.wasm";

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [out, toolchain @ ..] = &arguments[..] else { bail!("usage: bundle OUT [TOOLCHAIN]") };
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("../web");
    let out = std::path::absolute(out)?;
    let (map, page) = (out.join("build/viewer.map"), web.join("page"));
    let modules = build_modules(&web, &out.join("build"), &map, toolchain.first())?;
    let (bindings, app) = (out.join("bindings"), out.join("app"));
    for name in MODULES {
        let shrink = |module: &mut [u8]| match name {
            "viewer" => {
                fonts::shrink(module).and_then(|()| tables::blank_unused(module, &fs::read_to_string(&map)?))
            }
            _ => Ok(()),
        };
        bind(&modules.join(format!("{name}.wasm")), &format!("{name}_module"), &bindings, shrink)?;
    }
    let mut files = BTreeMap::new();
    let meshes = fs::read_dir(web.join("../../assets/footballer"))?;
    for entry in fs::read_dir(page)?.chain(fs::read_dir(&bindings)?).chain(meshes) {
        let path = entry?.path();
        if path
            .extension()
            .is_some_and(|ending| ["js", "css", "wasm", "mesh"].iter().any(|known| ending == *known))
        {
            files.insert(
                path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                fs::read(&path)?,
            );
        }
    }

    let preload: Vec<_> =
        names::imported_by(SCRIPT, &files).into_iter().chain([FIRST_MODULE.to_owned()]).collect();
    let hashed = names::by_hash(files)?;
    let name_of = |name: &str| &hashed[name].name;
    let preload: Vec<_> = preload.iter().map(|name| name_of(name)).collect();
    let manifest =
        serde_json::json!({ "script": name_of(SCRIPT), "style": name_of(STYLE), "preload": preload });

    fs::create_dir_all(&app)?;
    let mut kept = vec![app.join("manifest.json")];
    write_if_changed(&kept[0], manifest.to_string().as_bytes())?;
    for file in hashed.values() {
        for (ending, pack) in [("gz", gzip as fn(&[u8]) -> Result<Vec<u8>>), ("br", brotli)] {
            let path = app.join(format!("{}.{ending}", file.name));
            // The name says what is in it, and packing is slow.
            if !path.exists() {
                let draft = out.join("draft");
                fs::write(&draft, pack(&file.bytes)?)?;
                fs::rename(draft, &path)?;
            }
            kept.push(path);
        }
    }
    for entry in fs::read_dir(&app)? {
        let path = entry?.path();
        if !kept.contains(&path) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// Gives the folder that they are in. The linker's map of the viewer goes to `map`.
fn build_modules(
    package: &Path,
    target_dir: &Path,
    map: &Path,
    toolchain: Option<&PathBuf>,
) -> Result<PathBuf> {
    let run = |arguments: &[String]| {
        let mut cargo = Command::new(toolchain.map_or(env!("CARGO").into(), |folder| folder.join("cargo")));
        cargo.envs(toolchain.map(|folder| ("RUSTC", folder.join("rustc"))));
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", RUSTFLAGS)
            .current_dir(package)
            .env("CARGO_TARGET_DIR", target_dir);
        cargo
            .arg(&arguments[0])
            .args(["--locked", "--profile", "web", "--target", TARGET])
            .args(&arguments[1..]);
        ensure!(cargo.status().context("cannot run cargo")?.success(), "the modules could not be built");
        Ok(())
    };
    let [viewer, others @ ..] = MODULES.map(|name| format!("--example={name}"));
    run(&[&["build".to_owned()], &others[..]].concat())?;
    run(&["rustc".to_owned(), viewer, "--".to_owned(), format!("-Clink-arg=--Map={}", map.display())])?;
    Ok(target_dir.join(TARGET).join("web/examples"))
}

/// Does what the `wasm-bindgen` program does, at the lock file's version.
fn bind(module: &Path, name: &str, folder: &Path, shrink: impl Fn(&mut [u8]) -> Result<()>) -> Result<()> {
    let changed = |path: &Path| fs::metadata(path).and_then(|about| about.modified()).ok();
    if changed(&folder.join(format!("{name}_bg.wasm")))
        > changed(module).max(changed(&std::env::current_exe()?))
    {
        return Ok(());
    }
    let mut bytes = fs::read(module)?;
    shrink(&mut bytes)?;
    let mut bindgen = Bindgen::new();
    bindgen.input_bytes(name, bytes).web(true)?.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(std::env::var_os(KEEP_NAMES).is_none()).remove_producers_section(true);
    bindgen.generate(folder).with_context(|| format!("cannot bind {}", module.display()))
}

/// So that a binary that holds these files is not built again for nothing.
fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).ok().as_deref() != Some(bytes) {
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn brotli(mut bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut packed, settings) =
        (Vec::new(), brotli::enc::BrotliEncoderParams { quality: 11, lgwin: 23, ..Default::default() });
    brotli::BrotliCompress(&mut bytes, &mut packed, &settings)?;
    Ok(packed)
}
