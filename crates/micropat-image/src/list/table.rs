//! Lists of images, as spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytes;

use super::entry::{Entry, composed, label_of};
use super::number::Decimals;
use crate::{Error, Point, Region, Result};

const BOX: [&str; 4] = ["x", "y", "width", "height"];
const POINTS: [&str; 4] = ["x1", "y1", "x2", "y2"];
/// On a tie the last wins, so that names in a list of one column may hold commas and semicolons.
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// How many rows may come above the header.
const TITLE_ROWS: usize = 100;

pub(super) fn read(path: &Path) -> Result<Vec<Entry>> {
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

/// The entries, or the byte at which a bad row starts and what is wrong with it.
fn parse(text: &str, folder: &Path) -> Result<Vec<Entry>, (usize, String)> {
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
        let numeric = columns.region.iter().chain(&columns.points).flatten();
        numeric.for_each(|&column| decimals.learn(cell(&row, column)));
    }
    body()
        .map(|row| columns.entry(&row, folder, &decimals).map_err(|cause| at(&row, cause)))
        .collect()
}

/// The rows that have anything in them.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Rows of any length from valid text in memory cannot fail.
    reader.into_records().flatten().filter(|row| cells(row).any(|cell| !cell.is_empty()))
}

fn cells(row: &StringRecord) -> impl Iterator<Item = &str> {
    (0..row.len()).map(|column| cell(row, column))
}

fn cell(row: &StringRecord, column: usize) -> &str {
    let padded = row.get(column).unwrap_or_default();
    let text = padded.trim_matches(|c: char| c.is_whitespace() || c == '\0');
    // After a space, the CSV reader takes quotes for part of the text.
    let unquoted = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
    unquoted.filter(|_| padded.starts_with(' ')).unwrap_or(text)
}

/// Where the header puts each column.
struct Columns {
    count: usize,
    path: usize,
    label: Option<usize>,
    region: Option<[usize; 4]>,
    points: Option<[usize; 4]>,
}

impl Columns {
    fn new(header: &StringRecord) -> Result<Self, String> {
        let find = |name: &str| {
            let mut found =
                (0..header.len()).filter(|&column| cell(header, column).eq_ignore_ascii_case(name));
            match (found.next(), found.next()) {
                (column, None) => Ok(column),
                _ => Err(format!("there are two columns named `{name}`")),
            }
        };
        let group = |names: [&str; 4]| match [
            find(names[0])?,
            find(names[1])?,
            find(names[2])?,
            find(names[3])?,
        ] {
            [Some(a), Some(b), Some(c), Some(d)] => Ok(Some([a, b, c, d])),
            [None, None, None, None] => Ok(None),
            _ => Err(format!(
                "the columns {} go together; add the missing ones or rename the others",
                names.join(", ")
            )),
        };
        Ok(Self {
            count: header.len(),
            path: find("path")?.unwrap_or_default(),
            label: find("label")?,
            region: group(BOX)?,
            points: group(POINTS)?,
        })
    }

    fn entry(
        &self,
        row: &StringRecord,
        folder: &Path,
        decimals: &Decimals,
    ) -> Result<Entry, String> {
        if let Some(extra) = cells(row).skip(self.count).find(|cell| !cell.is_empty()) {
            return Err(format!(
                "`{extra}` has no column; put quotes around cells that hold the separator"
            ));
        }
        let written = cell(row, self.path).replace('\\', "/");
        let label = self.label.map_or("", |column| cell(row, column));
        if written.is_empty() {
            return Err("the path is empty".to_owned());
        }
        if written.contains('\n') || label.contains('\n') {
            return Err("a path or label runs over several lines; is a quote left open?".to_owned());
        }
        let numbers = |columns: Option<[usize; 4]>, names: [&str; 4]| {
            let cells = columns.map(|columns| columns.map(|column| cell(row, column)));
            let Some(cells) = cells.filter(|cells| *cells != [""; 4]) else {
                return Ok(None);
            };
            let [a, b, c, d] = std::array::from_fn(|i| match cells[i] {
                "" => Err(format!("{} is empty", names[i])),
                text => {
                    decimals.parse(text).map_err(|cause| format!("{} `{text}` {cause}", names[i]))
                }
            });
            Ok::<_, String>(Some([a?, b?, c?, d?]))
        };
        let region = numbers(self.region, BOX)?.map(region).transpose()?;
        let points = numbers(self.points, POINTS)?
            .map(|[x1, y1, x2, y2]| [Point { x: x1, y: y1 }, Point { x: x2, y: y2 }]);
        if region.is_some() && points.is_some() {
            return Err("give a box or two points, not both".to_owned());
        }
        let path = folder.join(&written);
        let labelled = !label.is_empty();
        let label = if labelled { composed(label) } else { label_of(&path) };
        let name = relative_name(Path::new(&written), folder);
        Ok(Entry { name, path, label, labelled, region, points })
    }
}

/// A box with its edges moved to the nearest pixel boundaries.
fn region([x, y, width, height]: [f64; 4]) -> Result<Region, String> {
    if x <= -0.5 || y <= -0.5 || width < 1.0 || height < 1.0 {
        return Err(format!(
            "the box {x},{y},{width},{height} must start inside the image and span at least a pixel"
        ));
    }
    let [x, y, right, bottom] = [x, y, x + width, y + height].map(|edge| edge.round() as usize);
    Ok(Region { x, y, width: right - x, height: bottom - y })
}

/// The part of a path below the list's folder; of an absolute path elsewhere, the file name.
fn relative_name(written: &Path, folder: &Path) -> PathBuf {
    if written.is_relative() {
        return written.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    }
    let below = std::path::absolute(folder.join("."))
        .ok()
        .and_then(|folder| written.strip_prefix(folder).ok());
    below.unwrap_or(Path::new(written.file_name().unwrap_or_default())).to_owned()
}
