//! What a delivery may not exceed, so that no file exhausts time or memory. Real ones stay far below.

use std::io;

/// Metadata and event files are held in memory. The largest real ones are a few megabytes.
pub const MAX_DOCUMENT_BYTES: u64 = 32 << 20;
/// Parsed, a value takes a few hundred bytes however short it is.
pub const MAX_DOCUMENT_VALUES: u64 = 1_000_000;
/// A match has up to 5,000, and each is compared with its neighbours.
pub const MAX_EVENTS: usize = 20_000;
/// Tracking packs to between a fifth and a fiftieth.
pub const MAX_EXPANSION: u64 = 250;
/// Any file may unpack to this much, however small it was.
pub const FREE_UNPACKED_BYTES: u64 = 128 << 20;
/// serde_json's own limit.
pub const MAX_NESTING: usize = 128;
pub const MAX_COLUMNS: usize = 2000;
/// Line breaks inside quotes. Past this, the quote is taken for a stray one.
pub const MAX_BREAKS_IN_ROW: usize = 100;
pub const MAX_FILES: usize = 1000;
/// Hawk-Eye's live feeds are three files a frame: a million for a match.
pub const MAX_SERIES_FILES: usize = 2_000_000;
/// In a file that is read whole. A minute of Hawk-Eye's centroids has 450,000.
pub const MAX_HELD_OBJECTS: usize = 2_000_000;
pub const MAX_USELESS_LINES: u32 = 1_000_000;
/// A match has 150,000 at 25 Hz.
pub const MAX_FRAMES: u64 = 2_000_000;
/// A match has 4 million at 25 Hz.
pub const MAX_POSITIONS: usize = 50_000_000;
pub const MAX_POSITIONS_AT_ONCE: usize = 1_000_000;
pub const MAX_SPREAD_MS: i64 = 7 * 24 * 3_600_000;
/// A video tracker makes a few thousand in a match.
pub const MAX_TRACKS: usize = 100_000;
/// Writers aim at 1 MiB a page. Also bounds the footer.
pub const MAX_PAGE_BYTES: usize = 64 << 20;
pub const MAX_PAGES_HELD_BYTES: usize = 256 << 20;
/// A sheet's text, and a Parquet file or workbook from a zip, are held in memory.
pub const MAX_HELD_BYTES: u64 = 512 << 20;
/// A workbook's strings and styles, which are held in memory.
pub const MAX_WORKBOOK_PART_BYTES: u64 = 32 << 20;
pub const MAX_SHEETS: usize = 64;
/// Longer names, ids and words are cut.
pub const MAX_TEXT_BYTES: usize = 200;

/// Whether a file is named as Hawk-Eye names its feeds, of which a match has too many to look into each.
pub(crate) fn is_feed_name(name: &str) -> bool {
    let feed = name.trim_end_matches(".gz").trim_end_matches(".json").rsplit_once(".football.samples.");
    matches!(feed, Some((_, "ball" | "centroids" | "joints")))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("the limit of 1 MiB a line, record or tag")]
    LineBytes,
    #[error("the limit of 8 GiB unpacked")]
    UnpackedBytes,
    #[error("the limit of unpacking to 250 times its size")]
    Expansion,
    #[error("the limit of 32 MiB for metadata and events")]
    DocumentBytes,
    #[error("the limit of 1 million values for metadata and events")]
    DocumentValues,
    #[error("the limit of 20,000 events")]
    Events,
    #[error("the limit of 128 levels of nesting")]
    Nesting,
    #[error("the limit of no XML entity declarations")]
    Entities,
    #[error("the limit of 2,000 columns")]
    Columns,
    #[error("the limit of 1,000 files; name the files of one match")]
    Files,
    #[error("the limit of 1 million empty or damaged lines in a row")]
    UselessLines,
    #[error("the limit of 256 people; check which column names the player")]
    People,
    #[error("the limit of 2 million frames")]
    Frames,
    #[error("the limit of 50 million positions")]
    Positions,
    #[error("the limit of 1 million positions in 16 seconds; check the times, frame numbers and rate")]
    PositionsAtOnce,
    #[error("the limit of times spread over 7 days; check the times, frame numbers and rate")]
    Spread,
    #[error("the limit of 100,000 ids; check which column names the player")]
    Tracks,
    #[error("the limit of 50 million rows")]
    Rows,
    #[error("the limit of 64 MiB a Parquet page or footer")]
    PageBytes,
    #[error("the limit of 256 MiB of Parquet pages at once")]
    PagesHeld,
    #[error("the limit of 512 MiB for a sheet, or for a Parquet file or workbook in a zip")]
    HeldBytes,
    #[error("the limit of 512 MiB and 2 million objects for a file of Hawk-Eye's")]
    LargeRecord,
    #[error("the limit of 32 MiB for a workbook's strings or styles; save it as CSV")]
    WorkbookPart,
    #[error("the limit of 64 sheets")]
    Sheets,
}

impl Limit {
    /// The limit that made a read fail, if one did.
    pub fn behind(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }
}

/// The start of `text`, short enough to keep.
pub fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
}
