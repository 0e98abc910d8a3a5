//! What the columns of a list mean.

use std::path::{Component, Path, PathBuf};

use csv::StringRecord;

use super::entry::{Entry, composed, label_of};
use super::number::Decimals;
use super::rows::{cell, cells};
use crate::{Point, Region};

const BOX: [&str; 4] = ["x", "y", "width", "height"];
const CORNERS: [&str; 4] = ["xmin", "ymin", "xmax", "ymax"];
const POINTS: [&str; 4] = ["x1", "y1", "x2", "y2"];

/// A column whose name begins or ends so is not meant for a program.
const BOOKKEEPING: [&str; 14] = [
    "author",
    "comment",
    "comments",
    "date",
    "description",
    "index",
    "licence",
    "license",
    "note",
    "notes",
    "remarks",
    "source",
    "unnamed",
    "url",
];

/// Where the header puts each column.
pub(super) struct Columns {
    count: usize,
    path: usize,
    label: Option<usize>,
    mask: Option<usize>,
    region: Option<[usize; 4]>,
    corners: Option<[usize; 4]>,
    points: Option<[usize; 4]>,
}

impl Columns {
    pub fn new(header: &StringRecord) -> Result<Self, String> {
        let find = |name: &str| {
            // Annotation tools also write `x_min` and `X Min`.
            let is_named = |&column: &usize| {
                let written = cell(header, column);
                written.eq_ignore_ascii_case(name)
                    || CORNERS.contains(&name)
                        && written.replace(['_', '-', ' '], "").eq_ignore_ascii_case(name)
            };
            let mut found = (0..header.len()).filter(is_named);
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
        let corners = group(CORNERS)?;
        Ok(Self {
            count: header.len(),
            path: find("path")?.unwrap_or_default(),
            label: find("label")?,
            mask: find("mask")?,
            // Beside corners, a width and a height alone are those of the image.
            region: group(BOX).or_else(|cause| corners.map(|_| None).ok_or(cause))?,
            corners,
            points: group(POINTS)?,
        })
    }

    /// The columns that hold coordinates.
    pub fn numeric(&self) -> impl Iterator<Item = usize> {
        [self.region, self.corners, self.points].into_iter().flatten().flatten()
    }

    /// The names of the columns that have no effect, though the user may expect one.
    pub fn unused(&self, header: &StringRecord) -> Vec<String> {
        let used =
            Vec::from_iter(self.numeric().chain([self.path]).chain(self.label).chain(self.mask));
        let looks_meaningful = |name: &str| {
            let name = name.to_lowercase();
            let words = Vec::from_iter(
                name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()),
            );
            let mut ends = words.first().into_iter().chain(words.last());
            !words.is_empty() && words != ["id"] && !ends.any(|word| BOOKKEEPING.contains(word))
        };
        let unused = cells(header)
            .enumerate()
            .filter(|(at, name)| !used.contains(at) && looks_meaningful(name));
        unused.map(|(_, name)| name.into()).collect()
    }

    pub fn entry(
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
        let texts =
            [Some(self.path), self.label, self.mask].map(|at| at.map_or("", |at| cell(row, at)));
        let [written, label, mask] = texts;
        if written.is_empty() {
            return Err("the path is empty".to_owned());
        }
        if texts.iter().any(|text| text.contains('\n')) {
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
        let sized = numbers(self.region, BOX)?.map(region).transpose()?;
        let cornered = numbers(self.corners, CORNERS)?.map(|[x, y, right, bottom]| {
            region([x, y, right - x, bottom - y]).map_err(|_| {
                format!("the corners {x},{y},{right},{bottom} must be in pixels, from 0, and at least one apart")
            })
        });
        let region = match (sized, cornered.transpose()?) {
            (Some(first), Some(second)) if first != second => {
                return Err("its two boxes differ".to_owned());
            }
            (first, second) => first.or(second),
        };
        let points = numbers(self.points, POINTS)?
            .map(|[x1, y1, x2, y2]| [Point { x: x1, y: y1 }, Point { x: x2, y: y2 }]);
        if region.is_some() && points.is_some() {
            return Err("give a box or two points, not both".to_owned());
        }
        let written = written.replace('\\', "/");
        let (path, name) = (folder.join(&written), relative_name(Path::new(&written), folder));
        let mask = (!mask.is_empty()).then(|| folder.join(mask.replace('\\', "/")));
        let labelled = !label.is_empty();
        let label = if labelled { composed(label) } else { label_of(&path) };
        Ok(Entry { name, path, label, labelled, region, points, mask })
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
