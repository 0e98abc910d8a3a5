//! Feature tables: the columns that say what a row is, then its vector. Rows are written as they
//! come, so memory does not grow with the collection.

use std::io::{Seek, Write};

use anyhow::{Result, ensure};
use micropat::table::{inert_label, inert_path};
use micropat::{Collection, Described, Describer, Input, Row};
use serde::ser::{SerializeSeq, Serializer};
use serde_json::{Map, Value, json};

use crate::npy::Npy;

/// Rows longer than this are written as text only while they have this many values in all.
const LONG_ROW: usize = 1 << 20;
const MAX_TEXT_VALUES: usize = 1 << 27;

/// The numbers of rows and of features.
pub type Shape = (usize, usize);

/// Which of the optional columns a table has is settled before any image is read.
pub struct Table<'a> {
    describer: &'a Describer,
    collection: &'a Collection<'a>,
    regions: bool,
    objects: bool,
}

impl<'a> Table<'a> {
    pub fn new(describer: &'a Describer, collection: &'a Collection<'a>) -> Self {
        let boxed =
            collection.inputs().iter().filter_map(Input::entry).any(|it| it.region.is_some());
        let (regions, objects) = (collection.tile().is_some() || boxed, collection.has_masks());
        Self { describer, collection, regions, objects }
    }

    /// How many columns come before the features.
    pub fn leading_columns(&self) -> usize {
        2 + 4 * usize::from(self.regions) + 2 * usize::from(self.objects)
    }

    pub fn write_csv(&self, out: impl Write) -> Result<Shape> {
        let mut csv = csv::Writer::from_writer(out);
        let shape = self.describe(|described, is_first| {
            self.require_short(described)?;
            if is_first {
                self.write_header(
                    &mut csv,
                    described,
                    self.describer.column_names(&described.layout)?,
                )?;
            }
            described.rows.iter().zip(described.vectors.rows()).try_for_each(|(row, vector)| {
                self.write_names(&mut csv, row)?;
                Ok(csv.serialize(vector.to_vec())?)
            })
        })?;
        csv.flush()?;
        Ok(shape)
    }

    /// The vectors go to `array`, and the other columns to `rows`.
    pub fn write_npy(&self, array: impl Write + Seek, rows: impl Write) -> Result<Shape> {
        let (mut npy, mut csv) = (Npy::new(array)?, csv::Writer::from_writer(rows));
        let shape = self.describe(|described, is_first| {
            if is_first {
                self.write_header(&mut csv, described, Vec::new())?;
            }
            npy.append(described.vectors.view())?;
            described.rows.iter().try_for_each(|row| {
                self.write_names(&mut csv, row)?;
                Ok(csv.write_record(None::<&str>)?)
            })
        })?;
        npy.finish()?;
        csv.flush()?;
        Ok(shape)
    }

    pub fn write_json(&self, mut out: impl Write) -> Result<()> {
        #[derive(serde::Serialize)]
        struct Record {
            #[serde(flatten)]
            names: Map<String, Value>,
            vector: Vec<f32>,
        }
        let mut json = serde_json::Serializer::pretty(&mut out);
        let mut list = json.serialize_seq(None)?;
        self.describe(|described, _| {
            self.require_short(described)?;
            described.rows.iter().zip(described.vectors.rows()).try_for_each(|(row, vector)| {
                let names = self.names(row).into_iter().map(|(name, value)| (name.into(), value));
                Ok(list.serialize_element(&Record {
                    names: names.collect(),
                    vector: vector.to_vec(),
                })?)
            })
        })?;
        list.end()?;
        writeln!(out)?;
        Ok(out.flush()?)
    }

    fn describe(&self, mut write: impl FnMut(&Described, bool) -> Result<()>) -> Result<Shape> {
        let mut shape = (0, 0);
        self.describer.describe_each(self.collection, |described| {
            write(&described, shape.0 == 0)?;
            shape = (shape.0 + described.rows.len(), described.vectors.ncols());
            anyhow::Ok(())
        })?;
        Ok(shape)
    }

    fn require_short(&self, described: &Described) -> Result<()> {
        let (images, width) = (self.collection.chosen().len(), described.vectors.ncols());
        ensure!(
            width <= LONG_ROW || images.saturating_mul(width) <= MAX_TEXT_VALUES,
            "{images} rows of {width} features are too many for text; write a .npy file with -o, \
             or use fewer bins, as with bins=u2"
        );
        Ok(())
    }

    /// The cells that say what a row is.
    fn names(&self, row: &Row) -> Vec<(&'static str, Value)> {
        let label = &self.collection.inputs()[row.input].label;
        let mut cells =
            vec![("path", json!(self.collection.name(row.input))), ("label", json!(label))];
        if self.regions {
            let sides = row.region.map(|at| [at.x, at.y, at.width, at.height].map(Some));
            let sides = sides.unwrap_or_default().map(|side| json!(side));
            cells.extend(["x", "y", "width", "height"].into_iter().zip(sides));
        }
        if self.objects {
            let (value, pixels) = row.object.map(|object| (object.value, object.pixels)).unzip();
            cells.extend([("object", json!(value)), ("pixels", json!(pixels))]);
        }
        cells
    }

    fn write_header(
        &self,
        csv: &mut csv::Writer<impl Write>,
        first: &Described,
        features: Vec<String>,
    ) -> Result<()> {
        let names = self.names(&first.rows[0]).into_iter().map(|(name, _)| name.into());
        Ok(csv.write_record(names.chain(features))?)
    }

    fn write_names(&self, csv: &mut csv::Writer<impl Write>, row: &Row) -> Result<()> {
        for (name, value) in self.names(row) {
            csv.write_field(match value {
                Value::String(path) if name == "path" => inert_path(&path),
                Value::String(label) => inert_label(&label),
                Value::Null => String::new(),
                number => number.to_string(),
            })?;
        }
        Ok(())
    }
}
