//! Cuts the typefaces in the viewer's module down to what a match needs.
//!
//! Each is overwritten where it lies with its subset and then zeros, which cost nothing once packed. So the
//! crates that use them need no setting for the browser.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow};
use skera::{DEFAULT_DROP_TABLES, Plan, SubsetFlags, subset_font};
use skrifa::raw::collections::IntSet;
use skrifa::{FontRef, Tag};

/// With Romanian's commas, punctuation, arrows, the minus sign and Shift.
const LATIN: [RangeInclusive<u32>; 7] = [
    0x20..=0x17f,
    0x218..=0x21b,
    0x2010..=0x2026,
    0x20ac..=0x20ac,
    0x2190..=0x2193,
    0x2212..=0x2212,
    0x21e7..=0x21e7,
];
/// The rest of Latin, Vietnamese, Greek and Cyrillic.
const OTHER_ALPHABETS: [RangeInclusive<u32>; 4] =
    [0x180..=0x259, 0x1ea0..=0x1ef9, 0x386..=0x3ce, 0x400..=0x49f];

pub fn shrink(module: &mut [u8]) -> Result<()> {
    // The graphics have the browser draw what they lack. Shirts and boards cannot, so they keep more.
    replace(
        module,
        "Inter",
        damascene_fonts_inter::INTER_VARIABLE,
        &LATIN,
        &[b"kern", b"calt", b"ccmp", b"tnum"],
    )?;
    let wide = [&LATIN[..], &OTHER_ALPHABETS].concat();
    replace(module, "DejaVu bold", dejavu::sans_condensed::bold(), &wide, &[])?;
    replace(module, "DejaVu oblique", dejavu::sans_condensed::bold_oblique(), &LATIN, &[])
}

fn replace(
    module: &mut [u8],
    name: &str,
    font: &[u8],
    ranges: &[RangeInclusive<u32>],
    features: &[&[u8; 4]],
) -> Result<()> {
    let start = memchr::memmem::find(module, font)
        .with_context(|| format!("{name} is not in the viewer's module"))?;
    let whole = FontRef::new(font)?;
    let plan = Plan::new(
        &IntSet::empty(),
        &ranges.iter().cloned().flatten().collect(),
        &whole,
        SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE,
        &DEFAULT_DROP_TABLES.iter().copied().collect(),
        &IntSet::all(),
        &features.iter().map(|tag| Tag::new(tag)).collect(),
        // The names hold the copyright and the licence.
        &IntSet::all(),
        &IntSet::all(),
    );
    let mut subset = subset_font(&whole, &plan).map_err(|error| anyhow!("cannot subset {name}: {error}"))?;
    subset.resize(font.len(), 0);
    module[start..start + font.len()].copy_from_slice(&subset);
    Ok(())
}
