//! Reads the indexes of format 1.
//!
//! Those have one table, `records (id, checksum, data)`. An id is a [`Kind`] × 2³² + the number of
//! a block, and a checksum the CRC-32 of the id (8 bytes, low one first) and the data. Structured
//! data is in postcard encoding, so the order of the fields below is the format.

use bstr::ByteSlice;
use micropat_describe::Describer;
use micropat_describe::format1::Layout;
use micropat_learn::Calibration;
use micropat_store::{self as store, Error, Record, Result, Rows, Stamp, Writer};
use ndarray::Array2;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_bytes::ByteBuf;

use crate::histograms::StoredHistograms;
use crate::paths::{Cut, is_given};
use crate::settings::{Census, Settings};

#[derive(Clone, Copy)]
enum Kind {
    Blocks,
    Model,
    State,
    Entries,
    Vectors,
    Histograms,
}

/// Its number, and its counts of images and of vectors.
type Block = (u32, usize, usize);

#[derive(Deserialize)]
struct State {
    tile: Option<usize>,
    layout: Option<Layout>,
    dimension: usize,
    numbered: u64,
    written: usize,
    /// Images, labels and writes.
    fitted: (usize, usize, usize),
    calibrated: usize,
    calibration: Option<Threshold>,
}

#[derive(Deserialize)]
enum Threshold {
    LogNormal(f64, f64, usize, usize, f64),
    OneLabel(f32),
}

#[derive(Deserialize)]
struct Entry {
    origin: Origin,
    label: String,
    /// The file's length and time.
    stamp: Option<(u64, u64)>,
    /// Their x, y, width and height.
    tiles: Vec<[u32; 4]>,
}

#[derive(Deserialize)]
enum Origin {
    File(ByteBuf, Option<Part>),
    Memory(u64),
}

/// A box, and the bits of two points.
type Part = (Option<[usize; 4]>, Option<[[u64; 2]; 2]>);

/// Moves everything into the tables of the present format.
pub(crate) fn upgrade(file: &mut Writer) -> Result<()> {
    let (state, model): (State, _) =
        (decode(&load(file, Kind::State, 0)?)?, load(file, Kind::Model, 0)?);
    let mut describer = Describer::from_bytes(&model).map_err(Error::damaged)?;
    let blocks: Vec<Block> = decode(&load(file, Kind::Blocks, 0)?)?;
    if blocks.is_empty() {
        describer = Describer::new(describer.descriptor().clone());
    } else if let Some(layout) = state.layout {
        describer = layout.added_to(&describer).map_err(Error::damaged)?;
    }
    file.set_model(&describer.to_bytes())?;

    let State {
        tile,
        dimension,
        numbered,
        written,
        calibrated,
        fitted: (images, labels, then),
        ..
    } = state;
    let fitted = Census { images, labels: (labels != usize::MAX).then_some(labels), written: then };
    let calibration = state.calibration.map(|threshold| match threshold {
        Threshold::LogNormal(mean, deviation, count, labels, gallery) => {
            Calibration::LogNormal { mean, deviation, count, labels, gallery }
        }
        Threshold::OneLabel(distance) => Calibration::OneLabel(distance),
    });
    file.set_settings(&Settings {
        tile,
        dimension,
        numbered,
        written,
        fitted,
        calibrated,
        calibration,
        ..Settings::default()
    })?;

    for block in blocks {
        file.put(records(file, block)?)?;
    }
    Ok(file.connection().execute_batch("DROP TABLE records")?)
}

fn records(file: &Writer, (block, images, rows): Block) -> Result<Vec<Record>> {
    let entries: Vec<Entry> = decode(&load(file, Kind::Entries, block)?)?;
    let histograms: Vec<ByteBuf> = decode(&load(file, Kind::Histograms, block)?)?;
    let vectors = load(file, Kind::Vectors, block)?;
    if entries.len() != images || histograms.len() != images {
        return Err(Error::damaged("an entry is missing"));
    }
    let (mut rest, width) = (&vectors[..], vectors.len() / rows.max(1));
    let record = |(entry, histograms): (Entry, ByteBuf)| {
        let tiles = Vec::from_iter(entry.tiles.iter().map(|&[x, y, ..]| [x, y]));
        let data = rest.split_off(..tiles.len().max(1) * width);
        let data = data.ok_or_else(|| Error::damaged("an entry has no vector"))?.into();
        let histograms =
            (!histograms.is_empty()).then(|| recode(&histograms, &tiles)).transpose()?;
        Ok(Record { id: None, entry: entry.into(), rows: Rows { tiles, data }, histograms })
    };
    entries.into_iter().zip(histograms).map(record).collect()
}

fn recode(histograms: &[u8], tiles: &[[u32; 2]]) -> Result<Vec<u8>> {
    let rows: Vec<(Array2<f32>, Array2<f32>)> = decode(histograms)?;
    let rows = rows.iter().enumerate().map(|(at, (values, nuisance))| {
        StoredHistograms::new(tiles.get(at).copied(), values.view(), nuisance.view())
    });
    Ok(StoredHistograms::encode(&Vec::from_iter(rows)))
}

impl From<Entry> for store::Entry {
    fn from(Entry { origin, label, stamp, .. }: Entry) -> Self {
        let (labelled, origin) = match origin {
            Origin::Memory(number) => (true, store::Origin::Memory(number)),
            Origin::File(path, part) => {
                let (region, points) = part.unwrap_or_default();
                let points = points.map(|both| both.map(|at| at.map(f64::from_bits)));
                let cut = Cut { region, points }.to_json();
                (
                    is_given(&label, &path.to_path_lossy()),
                    store::Origin::File { path: path.into_vec(), cut },
                )
            }
        };
        let stamp = stamp.map(|(bytes, time)| Stamp {
            bytes,
            modified: time as i64,
            changed: None,
            hash: None,
        });
        Self { origin, label, labelled, stamp }
    }
}

fn load(file: &Writer, kind: Kind, block: u32) -> Result<Vec<u8>> {
    let id = (kind as i64) << 32 | i64::from(block);
    let query = "SELECT checksum, data FROM records WHERE id = ?";
    let (checksum, data): (u32, Vec<u8>) =
        file.connection().query_row(query, [id], |row| row.try_into())?;
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&id.to_le_bytes());
    hasher.update(&data);
    if hasher.finalize() == checksum {
        Ok(data)
    } else {
        Err(Error::damaged("a checksum is wrong"))
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| Error::damaged("a record is malformed"))
}
