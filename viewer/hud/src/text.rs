//! Sets text in reading order.
//!
//! egui shapes an Arabic or Hebrew word rightly, but lays words out, wraps and cuts from left to right. So text
//! with such words is broken into rows here, and each row handed over in the order in which it is seen.

use std::sync::Arc;

use egui::text::{ByteIndex, LayoutJob, LayoutSection, TextFormat, TextWrapping};
use egui::{Color32, FontId, Galley, Painter};
use touchline_model::printable;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

use crate::glyphs::without_missing_symbols;

/// More than any graphic shows. A stream may send a megabyte.
pub(crate) const MAX_CHARS: usize = 300;
const ELLIPSIS: char = '…';

/// Text from a stream on one line, in any script. If it is wider than `max_width`, it ends in an ellipsis.
pub fn one_line(painter: &Painter, text: &str, font: FontId, color: Color32, max_width: f32) -> Arc<Galley> {
    layout(painter, text, TextFormat::simple(font, color), max_width, 1)
}

pub(crate) fn layout(
    painter: &Painter,
    text: &str,
    format: TextFormat,
    max_width: f32,
    max_rows: usize,
) -> Arc<Galley> {
    let end = text.char_indices().nth(MAX_CHARS).map_or(text.len(), |(end, _)| end);
    let text = without_missing_symbols(painter, &text[..end]);
    let (text, max_width) = (printable(&text), max_width.max(1.0));
    if !text.chars().any(is_right_to_left) {
        let mut job = LayoutJob::single_section(text.into_owned(), format);
        job.wrap = TextWrapping {
            max_width,
            max_rows,
            break_anywhere: max_rows == 1,
            overflow_character: Some(ELLIPSIS),
        };
        return painter.layout_job(job);
    }
    // Spacing would break Arabic's joins.
    let format = TextFormat { extra_letter_spacing: 0.0, ..format };
    let direction = ParagraphBidiInfo::new(&text, None).paragraph_level;
    let set_row = |row: &str| {
        let mut job = LayoutJob::default();
        pieces_as_seen(row, direction).iter().for_each(|piece| append(&mut job, piece, 0.0, &format));
        painter.layout_job(job)
    };
    let rows = break_rows(&text, max_rows, |row| set_row(row).size().x <= max_width);
    let widths: Vec<f32> = rows.iter().map(|row| set_row(row).size().x).collect();
    let widest = widths.iter().copied().fold(0.0, f32::max);
    let mut job = LayoutJob::default();
    for (index, (row, width)) in rows.iter().zip(widths).enumerate() {
        if index > 0 {
            append(&mut job, "\n", 0.0, &format);
        }
        let mut indent = if direction.is_rtl() { widest - width } else { 0.0 };
        for piece in pieces_as_seen(row, direction) {
            append(&mut job, &piece, std::mem::take(&mut indent), &format);
        }
    }
    painter.layout_job(job)
}

/// egui shapes each section apart, and its own `append` would join them.
fn append(job: &mut LayoutJob, piece: &str, leading_space: f32, format: &TextFormat) {
    let bytes = ByteIndex(job.text.len())..ByteIndex(job.text.len() + piece.len());
    job.sections.push(LayoutSection { leading_space, ..LayoutSection::new(bytes, format.clone()) });
    job.text.push_str(piece);
}

fn is_right_to_left(c: char) -> bool {
    !c.is_ascii() && matches!(bidi_class(c), BidiClass::R | BidiClass::AL)
}

fn break_rows(mut text: &str, max_rows: usize, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut rows = Vec::new();
    while !fits(text) {
        let ends: Vec<usize> = text.char_indices().map(|(end, _)| end).collect();
        let cut = |end: usize| format!("{}{ELLIPSIS}", text[..end].trim_end());
        let end = ends[ends.partition_point(|&end| fits(&cut(end))).saturating_sub(1)];
        let Some(space) = text[..end].rfind(' ').filter(|_| rows.len() + 1 < max_rows) else {
            rows.push(cut(end));
            return rows;
        };
        rows.push(text[..space].to_owned());
        text = text[space..].trim_start();
    }
    rows.push(text.to_owned());
    rows
}

/// From left to right. A piece is a right-to-left word, which the shaper turns round, or reads from the left.
fn pieces_as_seen(row: &str, direction: Level) -> Vec<String> {
    if row.is_empty() {
        return Vec::new();
    }
    let (levels, runs) = ParagraphBidiInfo::new(row, Some(direction)).visual_runs(0..row.len());
    let in_word = |c: char| is_right_to_left(c) || matches!(bidi_class(c), BidiClass::NSM | BidiClass::BN);
    // The shaper would turn these round too.
    let is_arabic_digit = |c: char| !c.is_ascii() && c.is_numeric();
    let mut pieces = Vec::new();
    for run in runs {
        let chars: Vec<char> = row[run.clone()].chars().collect();
        if levels[run.start].is_rtl() {
            let words = chars.chunk_by(|&a, &b| in_word(a) && in_word(b));
            pieces.extend(words.rev().map(|word| word.iter().map(|&c| mirrored(c)).collect()));
        } else {
            pieces.extend(
                chars.chunk_by(|&a, &b| !is_arabic_digit(a) && !is_arabic_digit(b)).map(String::from_iter),
            );
        }
    }
    pieces
}

fn mirrored(c: char) -> char {
    const PAIRS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
    PAIRS.iter().position(|&other| other == c).map_or(c, |index| PAIRS[index ^ 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Capitals stand for Hebrew letters, as in the Unicode standard's examples.
    fn seen(text: &str) -> String {
        let shifted =
            |c: char, from: char, to: char| char::from_u32(c as u32 - from as u32 + to as u32).unwrap();
        let text: String = text
            .chars()
            .map(|c| if c.is_ascii_uppercase() { shifted(c, 'A', '\u{5d0}') } else { c })
            .collect();
        let pieces = pieces_as_seen(&text, ParagraphBidiInfo::new(&text, None).paragraph_level);
        let shaped = |piece: &String| match piece.starts_with(is_right_to_left) {
            true => piece.chars().rev().map(|c| shifted(c, '\u{5d0}', 'A')).collect(),
            false => piece.clone(),
        };
        pieces.iter().map(shaped).collect()
    }

    #[test]
    fn right_to_left_text_reads_from_the_right_with_its_numbers_and_latin_words_from_the_left() {
        assert_eq!(seen("GAL BEN-AMI"), "IMA-NEB LAG");
        assert_eq!(seen("G. COHEN"), "NEHOC .G");
        assert_eq!(seen("assist: GAL COHEN"), "assist: NEHOC LAG");
        assert_eq!(seen("GOAL BY van dijk (MINUTE 67)!"), "!(67 ETUNIM) van dijk YB LAOG");
        assert_eq!(seen("AT \u{661}\u{662}"), "\u{661}\u{662} TA");
    }

    #[test]
    fn rows_break_between_words_and_lose_the_end_of_the_text() {
        let rows = |max_rows, width| {
            break_rows("one two three four five", max_rows, |row| row.chars().count() <= width)
        };
        assert_eq!(rows(1, 23), ["one two three four five"]);
        assert_eq!(rows(1, 10), ["one two t…"]);
        assert_eq!(rows(2, 12), ["one two", "three four…"]);
        assert_eq!(rows(2, 0), ["…"]);
    }
}
