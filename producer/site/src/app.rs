//! The files under `app/`: the built viewer, and the pages' own style, script and icon.
//!
//! Each is named by a hash of its contents, so it can be cached for ever.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::LazyLock;

use bytes::Bytes;
use flate2::read::{GzDecoder, GzEncoder};
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};

use crate::art;

pub const APP_FOLDER: &str = "app";
/// The one file of a built viewer that is neither compressed nor served.
const MANIFEST: &str = "manifest.json";
/// For whoever meets a binary that has no viewer in it.
pub const NO_VIEWER: &str = "This copy of Touchline was built without its browser viewer. \
    To get it, run scripts/build in Touchline's source folder, and use the program that it builds.";

/// What a page must load to start the viewer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub(crate) script: String,
    pub(crate) style: String,
    #[serde(default)]
    pub(crate) preload: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Encoding {
    Brotli,
    Gzip,
    Plain,
}

impl Encoding {
    /// The smallest first.
    pub const ALL: [Self; 3] = [Self::Brotli, Self::Gzip, Self::Plain];

    /// What a file's name gains.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Brotli => ".br",
            Self::Gzip => ".gz",
            Self::Plain => "",
        }
    }

    /// Its name in `Content-Encoding`.
    pub fn token(self) -> Option<&'static str> {
        match self {
            Self::Brotli => Some("br"),
            Self::Gzip => Some("gzip"),
            Self::Plain => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AppError {
    #[error("its {MANIFEST} cannot be read: {0}")]
    Manifest(#[from] serde_json::Error),
    #[error("it has no {0}")]
    Missing(String),
    #[error("{0:?} is not a name that can be served")]
    BadName(String),
}

/// The default has the pages' own files, and no viewer.
#[derive(Clone)]
pub struct App {
    manifest: Option<Manifest>,
    files: BTreeMap<String, Packed>,
}

#[derive(Clone)]
struct Packed {
    gzip: Bytes,
    brotli: Option<Bytes>,
}

impl Default for App {
    fn default() -> Self {
        let own = [&*STYLE, &*SCRIPT, &*ICON];
        let files = own.map(|file| (file.name.clone(), Packed { gzip: file.gzip.clone(), brotli: None }));
        Self { manifest: None, files: files.into() }
    }
}

impl App {
    /// From a built viewer's folder: `manifest.json`, and each file as `NAME.gz` and perhaps `NAME.br`.
    pub fn with_viewer<B: Into<Bytes>>(
        folder: impl IntoIterator<Item = (String, B)>,
    ) -> Result<Self, AppError> {
        let folder: BTreeMap<String, Bytes> =
            folder.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        let manifest = folder.get(MANIFEST).ok_or_else(|| AppError::Missing(MANIFEST.to_owned()))?;
        let manifest: Manifest = serde_json::from_slice(manifest)?;
        let mut files = Self::default().files;
        for (name, gzip) in &folder {
            let Some(name) = name.strip_suffix(".gz") else { continue };
            if !is_plain_name(name) {
                return Err(AppError::BadName(name.to_owned()));
            }
            let brotli = folder.get(&format!("{name}.br")).cloned();
            files.insert(name.to_owned(), Packed { gzip: gzip.clone(), brotli });
        }
        for name in [&manifest.script, &manifest.style].into_iter().chain(&manifest.preload) {
            if !files.contains_key(name) {
                return Err(AppError::Missing(format!("{name}.gz")));
            }
        }
        Ok(Self { manifest: Some(manifest), files })
    }

    /// `None` without a viewer.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_ref()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// `None` if there is no such file, or not in this encoding. A plain one is unpacked each time.
    pub fn file(&self, name: &str, encoding: Encoding) -> Option<io::Result<Bytes>> {
        let packed = self.files.get(name)?;
        match encoding {
            Encoding::Brotli => packed.brotli.clone().map(Ok),
            Encoding::Gzip => Some(Ok(packed.gzip.clone())),
            Encoding::Plain => Some(read_all(GzDecoder::new(&packed.gzip[..]))),
        }
    }
}

/// The `Content-Type` of a page, a card or a file under `app/`.
pub fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("json" | "map") => "application/json",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("ttf") => "font/ttf",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}

/// Whether `name` is one segment of a path or URL, with nothing in it to escape.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with('.')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

pub(crate) struct OwnFile {
    pub name: String,
    gzip: Bytes,
}

pub(crate) static STYLE: LazyLock<OwnFile> = LazyLock::new(|| {
    let parts = [
        include_str!("assets/match.css"),
        include_str!("assets/front.css"),
        include_str!("assets/poster.css"),
    ];
    OwnFile::new("site", "css", &parts.concat())
});
pub(crate) static SCRIPT: LazyLock<OwnFile> =
    LazyLock::new(|| OwnFile::new("front", "js", include_str!("assets/front.js")));
pub(crate) static ICON: LazyLock<OwnFile> = LazyLock::new(|| OwnFile::new("icon", "svg", &art::icon_file()));

impl OwnFile {
    fn new(stem: &str, extension: &str, text: &str) -> Self {
        let gzip = read_all(GzEncoder::new(text.as_bytes(), Compression::best()));
        Self {
            name: format!("{stem}-{:08x}.{extension}", checksum(text.as_bytes())),
            gzip: gzip.expect("packing bytes in memory cannot fail"),
        }
    }
}

pub(crate) fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn read_all(mut source: impl Read) -> io::Result<Bytes> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(bytes.into())
}
