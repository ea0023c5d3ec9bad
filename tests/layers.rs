//! No crate listed here has top-level modules that import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const LAYERED_CRATES: &[&str] = &["producer/import", "producer/serve"];

/// Each top-level module, and the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn top_level_modules_form_no_import_cycle() {
    for name in LAYERED_CRATES {
        let cycle = find_cycle(&imports_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name).join("src")));
        assert_eq!(cycle.map(|cycle| cycle.join(" -> ")), None, "in {name}");
    }
}

#[test]
fn the_servers_sources_and_deliveries_meet_only_in_the_log() {
    let imports = imports_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("producer/serve/src"));
    for delivery in ["viewers", "publish"] {
        assert!(!imports["sources"].contains(delivery) && !imports[delivery].contains("sources"));
        assert!(imports["sources"].contains("matches") && imports[delivery].contains("matches"));
    }
}

#[test]
fn a_cycle_is_found_however_its_paths_are_written() {
    for back_to_a in [
        "use crate::a::Thing;",
        "use crate::{\n    c::{One, Two},\n    a,\n};",
        "fn f() { crate::a::g(); }",
        "use crate::Exported;",
        "use super::super::a::Thing;",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        fs::create_dir(folder.path().join("b")).unwrap();
        write("lib.rs", "mod a;\nmod b;\nmod c;\npub use a::{Exported, Thing};");
        write("a.rs", "use crate::b::Other;");
        write("b/mod.rs", "// Not crate::a.\nuse crate::c::a;\n#[cfg(test)]\nmod tests { use crate::a; }");
        write("c.rs", "");
        assert_eq!(find_cycle(&imports_of(folder.path())), None);
        write("b/inner.rs", back_to_a);
        assert_eq!(find_cycle(&imports_of(folder.path())).unwrap(), ["a", "b", "a"], "{back_to_a}");
    }
}

fn imports_of(src: &Path) -> Imports {
    let mut imports = Imports::new();
    for path in fs::read_dir(src).unwrap().map(|entry| entry.unwrap().path()) {
        let module = path.file_stem().unwrap().to_string_lossy().into_owned();
        collect_names(&path, 1, imports.entry(module).or_default());
    }
    imports.retain(|module, _| !matches!(&**module, "lib" | "main" | "tests"));
    // `crate::Thing` is an import of whichever module the root takes `Thing` from.
    let root = code_of(&src.join(if src.join("lib.rs").exists() { "lib.rs" } else { "main.rs" }));
    let mut owners: BTreeMap<String, String> =
        imports.keys().map(|name| (name.clone(), name.clone())).collect();
    for statement in root.split(';') {
        let mut path =
            words(statement).skip_while(|&word| word != "use").skip(1).filter(|&word| word != "crate");
        if let Some(module) = path.next().filter(|&module| imports.contains_key(module)) {
            path.for_each(|name| _ = owners.entry(name.to_owned()).or_insert(module.to_owned()));
        }
    }
    for (module, names) in &mut imports {
        *names = names
            .iter()
            .filter_map(|name| owners.get(name))
            .filter(|&owner| owner != module)
            .cloned()
            .collect();
    }
    imports
}

/// Adds the first name of each path from the crate's root. `depth` is how many `super`s reach that from `path`.
fn collect_names(path: &Path, depth: usize, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        for inner in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            if inner.file_stem().is_some_and(|stem| stem != "tests") {
                collect_names(&inner, depth + usize::from(!inner.ends_with("mod.rs")), names);
            }
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let code = code_of(path).replace(&"super::".repeat(depth), "crate::");
        names.extend(code.split("crate::").skip(1).flat_map(first_names).map(str::to_owned));
    }
}

/// `a` of `a::B`, and `a` and `c` of `{a::{B, C}, c}`.
fn first_names(path: &str) -> Vec<&str> {
    let Some(group) = path.strip_prefix('{') else { return words(path).take(1).collect() };
    let (mut starts, mut depth) = (vec![0], 0);
    for (index, character) in group.char_indices() {
        match character {
            '}' if depth == 0 => {
                return starts.iter().filter_map(|&at| words(&group[at..index]).next()).collect();
            }
            ',' if depth == 0 => starts.push(index),
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
    }
    Vec::new()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// A file without its comments and its inline tests.
fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.take_while(|line| !line.starts_with("mod tests {")).collect::<Vec<_>>().join("\n")
}

fn find_cycle(imports: &Imports) -> Option<Vec<String>> {
    // Peel off modules that import nothing still left. Each that remains then leads into a cycle.
    let mut left: BTreeSet<&String> = imports.keys().collect();
    while let Some(&bottom) =
        left.iter().find(|&&module| imports[module].iter().all(|used| !left.contains(used)))
    {
        left.remove(bottom);
    }
    let mut path = vec![*left.first()?];
    loop {
        let next = imports[*path.last()?].iter().find(|used| left.contains(used))?;
        if let Some(start) = path.iter().position(|&module| module == next) {
            return Some(path[start..].iter().copied().chain([next]).cloned().collect());
        }
        path.push(next);
    }
}
