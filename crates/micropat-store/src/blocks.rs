//! The table `vectors`. A row packs the vectors of a run of images, so that a million of them load
//! at the speed of the disk.

use std::collections::BTreeMap;

use rusqlite::Connection;
use rusqlite::types::ValueRef::{self, Blob, Integer};

use crate::tables::{load_one, save};
use crate::{Id, Result};

/// A block is closed once its vectors have this many bytes.
const BLOCK_BYTES: usize = 1 << 16;

/// The vectors of one image. All vectors of a file have one length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    /// The x and y of each vector's tile; empty for an image that has one vector and no tiles.
    pub tiles: Vec<[u32; 2]>,
    /// One vector after the other.
    pub data: Vec<u8>,
}

impl Rows {
    /// The number of vectors.
    pub fn count(&self) -> usize {
        self.tiles.len().max(1)
    }
}

/// The vectors of some images, in the order of their ids.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    images: &'a [[u8; 8]],
    tiles: &'a [[u8; 8]],
    /// One vector after the other.
    pub data: &'a [u8],
}

impl<'a> Block<'a> {
    /// The image of each vector.
    pub fn images(&self) -> impl ExactSizeIterator<Item = Id> + use<'a> {
        self.images.iter().map(|&id| Id::from_le_bytes(id))
    }

    /// The x and y of each vector's tile, or nothing.
    pub fn tiles(&self) -> impl Iterator<Item = [u32; 2]> + use<'a> {
        let both = self.tiles.iter().map(|&corner| u64::from_le_bytes(corner));
        both.map(|both| [both as u32, (both >> 32) as u32])
    }

    /// The vectors of each image.
    pub fn by_image(&self) -> BTreeMap<Id, Rows> {
        let (mut all, mut tiles) = (BTreeMap::<Id, Rows>::new(), self.tiles());
        for (id, vector) in self.images().zip(self.data.chunks(self.data.len() / self.images.len()))
        {
            let rows = all.entry(id).or_default();
            rows.data.extend(vector);
            rows.tiles.extend(tiles.next());
        }
        all
    }

    pub(crate) fn from_columns([_, images, tiles, data]: [ValueRef<'a>; 4]) -> Option<Self> {
        let [images, tiles, data] = [images, tiles, data].map(|column| match column {
            Blob(bytes) => bytes,
            _ => &[],
        });
        let (images, tiles) = (images.as_chunks().0, tiles.as_chunks().0);
        let is_whole = !data.is_empty() && data.len().is_multiple_of(images.len());
        is_whole.then_some(Self { images, tiles, data })
    }
}

/// The vectors of the block that has this image, or would have it.
pub(crate) fn around(connection: &Connection, id: Id) -> Result<BTreeMap<Id, Rows>> {
    let query = "SELECT * FROM vectors WHERE first_image <= ? ORDER BY first_image DESC LIMIT 1";
    let decode = |columns: [ValueRef; 4]| Some(Block::from_columns(columns)?.by_image());
    Ok(load_one(connection, query, [id], decode)?.unwrap_or_default())
}

/// Gives images new vectors, or none. Tells how many vectors they had before.
pub(crate) fn splice(
    connection: &Connection,
    mut changes: BTreeMap<Id, Option<Rows>>,
) -> Result<usize> {
    let mut replaced = 0;
    while let Some(&first) = changes.keys().next() {
        let next_block = "SELECT min(first_image) FROM vectors WHERE first_image > ?";
        let end: Option<Id> = connection.query_row(next_block, [first], |row| row.get(0))?;
        let mut block = around(connection, first)?;
        connection.execute("DELETE FROM vectors WHERE first_image = ?", [block.keys().next()])?;
        let later = end.map(|end| changes.split_off(&end.max(first + 1))).unwrap_or_default();
        for (id, rows) in std::mem::replace(&mut changes, later) {
            replaced += block.remove(&id).map_or(0, |old| old.count());
            block.extend(rows.map(|rows| (id, rows)));
        }
        pack(connection, block)?;
    }
    Ok(replaced)
}

fn pack(connection: &Connection, vectors: BTreeMap<Id, Rows>) -> Result<()> {
    let mut vectors = vectors.into_iter().peekable();
    while let Some(&(first, _)) = vectors.peek() {
        let [mut images, mut tiles, mut data] = [const { Vec::new() }; 3];
        while let Some((id, rows)) = vectors.next_if(|_| data.len() < BLOCK_BYTES) {
            images.extend(std::iter::repeat_n(id.to_le_bytes(), rows.count()).flatten());
            tiles.extend(rows.tiles.iter().flatten().flat_map(|at| at.to_le_bytes()));
            data.extend(rows.data);
        }
        let columns = [Integer(first), Blob(&images), Blob(&tiles), Blob(&data)];
        save(connection, "INSERT INTO vectors VALUES (?, ?, ?, ?, ?)", &columns)?;
    }
    Ok(())
}
