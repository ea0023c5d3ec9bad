//! Names each file by a hash of its contents, and has the scripts use those names.
//!
//! A script names another file as `"./NAME"`, and its length in bytes as `"./NAME#length"`.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};

use anyhow::{Result, bail};

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Hashed {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A file's hash takes in the names that it uses, so those files are named first.
pub fn by_hash(mut waiting: Files) -> Result<BTreeMap<String, Hashed>> {
    let mut done = BTreeMap::<String, Hashed>::new();
    while !waiting.is_empty() {
        let is_ready =
            |name: &&String| waiting.keys().all(|other| !script(name, &waiting).contains(&quoted(other)));
        let Some(name) = waiting.keys().find(is_ready).cloned() else {
            bail!("these scripts import each other in a circle: {:?}", waiting.keys());
        };
        let mut bytes = waiting.remove(&name).unwrap_or_default();
        if name.ends_with(".js") {
            let mut text = String::from_utf8(bytes)?;
            for (old, file) in &done {
                text = text.replace(&quoted(old), &quoted(&file.name));
                text = text.replace(&quoted(&format!("{old}#length")), &format!("\"{}\"", file.bytes.len()));
            }
            bytes = text.into_bytes();
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(&bytes);
        let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
        let hashed = format!("{}-{:012x}.{ending}", stem.trim_end_matches("_bg"), hasher.finish() >> 16);
        done.insert(name, Hashed { name: hashed, bytes });
    }
    Ok(done)
}

/// The scripts that must have loaded before `entry` can run.
pub fn imported_by(entry: &str, files: &Files) -> BTreeSet<String> {
    let direct = files.keys().filter(|name| script(entry, files).contains(&format!("from {}", quoted(name))));
    direct.flat_map(|name| imported_by(name, files).into_iter().chain([name.clone()])).collect()
}

/// Empty for a file that is not a script.
fn script<'a>(name: &str, files: &'a Files) -> &'a str {
    if name.ends_with(".js") { str::from_utf8(&files[name]).unwrap_or_default() } else { "" }
}

fn quoted(name: &str) -> String {
    format!("\"./{name}\"")
}
