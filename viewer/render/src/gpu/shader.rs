//! Shaders are files, each assembled after the shared frame bindings and lighting.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

/// Set in a debug build, this reads shaders from the source tree, so a change needs no rebuild.
/// If it names a folder, files there come first.
const LIVE_SHADERS: &str = "TOUCHLINE_LIVE_SHADERS";

/// A WGSL file under `src/`.
#[derive(Clone, Copy)]
pub struct ShaderFile {
    pub path: &'static str,
    pub text: &'static str,
}

/// The [`ShaderFile`] at a path relative to `src/`.
macro_rules! wgsl {
    ($path:literal) => {
        $crate::gpu::shader::ShaderFile {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $path)),
        }
    };
}
pub(crate) use wgsl;

const SHARED: [ShaderFile; 3] = [
    wgsl!("frame/common_bindings.wgsl"),
    wgsl!("frame/common_target.wgsl"),
    wgsl!("light/common_lighting.wgsl"),
];

impl ShaderFile {
    fn current_text(self) -> Cow<'static, str> {
        if cfg!(debug_assertions)
            && let Some(folder) = std::env::var_os(LIVE_SHADERS)
        {
            let folders = [PathBuf::from(folder), Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
            if let Some(text) =
                folders.iter().find_map(|folder| std::fs::read_to_string(folder.join(self.path)).ok())
            {
                return text.into();
            }
        }
        self.text.into()
    }
}

/// The whole source of a module made of `files`.
pub fn assemble(files: &[ShaderFile]) -> String {
    SHARED.iter().chain(files).map(|file| file.current_text()).collect::<Vec<_>>().join("\n")
}
