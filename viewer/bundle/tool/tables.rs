//! Blanks the East Asian tables of encoding_rs in the viewer's module, where they are a twentieth of the download.
//!
//! The model's `text` decodes only UTF-8, UTF-16 and Windows-1252, but the library picks its decoder at run time,
//! so the linker has to keep them all.

use anyhow::{Context, Result, ensure};

const ENCODINGS: [&str; 8] = ["BIG5", "CP949", "GB18030", "GB2312", "GBK", "IBM_KANJI", "JIS02", "KSX1001"];

/// `map` is the linker's: a line for each table, with its address, its place in the file and its size.
pub fn blank_unused(module: &mut [u8], map: &str) -> Result<()> {
    let is_table = |line: &&str| {
        line.contains("(.rodata.")
            && line.contains("encoding_rs")
            && ENCODINGS.iter().any(|name| line.contains(name))
    };
    let tables: Vec<_> = map.lines().filter(is_table).collect();
    ensure!(!tables.is_empty(), "the linker's map lists none of encoding_rs's tables");
    for line in tables {
        let numbers: Vec<_> =
            line.split_whitespace().map_while(|word| usize::from_str_radix(word, 16).ok()).collect();
        let table =
            if let [_, start, size] = numbers[..] { module.get_mut(start..start + size) } else { None };
        table.with_context(|| format!("this line of the linker's map is not understood: {line}"))?.fill(0);
    }
    Ok(())
}
