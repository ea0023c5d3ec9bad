//! Writes the cells of a Parquet file or a sheet as text, so that tables are found in them as in any other file.

/// Adds a cell and the tab after it.
pub fn push_cell(text: &mut String, cell: &str) {
    text.extend(cell.chars().map(|c| match c {
        '"' => '\'',
        c if c.is_control() => ' ',
        c => c,
    }));
    text.push('\t');
}
