//! Lists of images, as spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytes;

use super::columns::Columns;
use super::entry::Entry;
use super::number::Decimals;
use super::rows::{cell, cells, rows};
use crate::{Error, Result};

/// On a tie the last wins, so that names in a list of one column may hold commas and semicolons.
const DELIMITERS: [u8; 3] = *b",;\t";
/// How many rows may come above the header.
const TITLE_ROWS: usize = 100;

/// The entries of a list, and the names of the columns that had no effect on them.
type Table = (Vec<Entry>, Vec<String>);

pub(super) fn read(path: &Path) -> Result<Table> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| DecodeReaderBytes::new(file).read_to_end(&mut bytes))
        .map_err(|cause| Error::Input { path: path.to_owned(), cause })?;
    let fault = |before: &[u8], cause| {
        let line = 1 + unify_line_ends(&String::from_utf8_lossy(before)).matches('\n').count();
        Error::List { path: path.to_owned(), line, cause }
    };
    let text = str::from_utf8(&bytes).map_err(|error| {
        fault(
            &bytes[..error.valid_up_to()],
            "the text is not UTF-8; save the list as \"CSV UTF-8\"".to_owned(),
        )
    })?;
    let text = unify_line_ends(text);
    parse(&text, path.parent().unwrap_or(path)).map_err(|(start, cause)| {
        // A row's position is that of the empty lines before it.
        let rest = text[start..].trim_start_matches('\n');
        fault(&text.as_bytes()[..text.len() - rest.len()], cause)
    })
}

fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The table, or the byte at which a bad row starts and what is wrong with it.
fn parse(text: &str, folder: &Path) -> Result<Table, (usize, String)> {
    let find_header = |delimiter| {
        let mut top = rows(text, delimiter).take(TITLE_ROWS + 1).enumerate();
        let (index, row) =
            top.find(|(_, row)| cells(row).any(|cell| cell.eq_ignore_ascii_case("path")))?;
        Some((delimiter, index, row))
    };
    let (delimiter, index, header) = DELIMITERS
        .into_iter()
        .filter_map(find_header)
        .max_by_key(|(.., header)| header.len())
        .ok_or((
            0,
            "no header names the column `path`; separate columns by commas, semicolons or tabs"
                .to_owned(),
        ))?;
    let at = |row: &StringRecord, cause| {
        (row.position().map_or(0, |position| position.byte() as usize), cause)
    };
    let columns = Columns::new(&header).map_err(|cause| at(&header, cause))?;

    // Lists that were joined repeat their header.
    let body =
        || rows(text, delimiter).skip(index + 1).filter(|row| !cells(row).eq(cells(&header)));
    let mut decimals = Decimals::new(delimiter);
    for row in body() {
        columns.numeric().for_each(|column| decimals.learn(cell(&row, column)));
    }
    let entries =
        body().map(|row| columns.entry(&row, folder, &decimals).map_err(|cause| at(&row, cause)));
    Ok((entries.collect::<Result<_, _>>()?, columns.unused(&header)))
}
