//! The rows and cells of a list.

use csv::StringRecord;

/// The rows that have anything in them.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Rows of any length from valid text in memory cannot fail.
    reader.into_records().flatten().filter(|row| cells(row).any(|cell| !cell.is_empty()))
}

pub(super) fn cells(row: &StringRecord) -> impl Iterator<Item = &str> {
    (0..row.len()).map(|column| cell(row, column))
}

pub(super) fn cell(row: &StringRecord, column: usize) -> &str {
    let padded = row.get(column).unwrap_or_default();
    let text = padded.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    // After a space, the CSV reader takes quotes for part of the text.
    let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    unquoted.filter(|_| padded.starts_with(' ')).unwrap_or(text)
}
