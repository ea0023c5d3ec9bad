//! Keeps the box that stands for a missing glyph off the screen.

use std::borrow::Cow;

use egui::Painter;

use crate::fonts::Weight;
use crate::text::MAX_CHARS;

/// Whether text reads as it should: a font has each of its letters, and something shows once symbols that none
/// has are left out.
pub fn can_set(painter: &Painter, text: &str) -> bool {
    let mut visible = text.chars().take(MAX_CHARS).filter(|&c| !is_invisible(c));
    visible.clone().all(|c| !c.is_alphanumeric() || has_glyph(painter, c))
        && visible.any(|c| has_glyph(painter, c))
}

/// Leaves out the emoji and other symbols that no font has.
pub fn without_missing_symbols<'a>(painter: &Painter, text: &'a str) -> Cow<'a, str> {
    let is_kept = |&c: &char| c.is_alphanumeric() || is_invisible(c) || has_glyph(painter, c);
    if text.chars().all(|c| is_kept(&c)) {
        return text.into();
    }
    let kept: String = text.chars().filter(is_kept).collect();
    kept.trim_matches(is_invisible).to_owned().into()
}

fn has_glyph(painter: &Painter, c: char) -> bool {
    c.is_ascii() || painter.fonts_mut(|fonts| fonts.has_glyph(&Weight::Strong.font(12.0), c))
}

/// Spaces, joiners, marks of direction and variation selectors.
fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}')
}
