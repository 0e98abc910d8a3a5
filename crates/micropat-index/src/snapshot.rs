//! The vectors of one committed state of an index, in memory.

use micropat_describe::{Describer, Vectors};
use micropat_image::Region;
use micropat_match::QuantisedRows;
use micropat_store::{Id, Origin, Reader, Store};
use ndarray::Array2;
use rustc_hash::FxHashMap;

use crate::histograms::floats;
use crate::paths::Base;
use crate::settings::Settings;
use crate::{Error, Hit, Item, Result};

/// A snapshot remembers this many entries that were hit, at most.
const MAX_ITEMS: usize = 1 << 18;

#[derive(Debug)]
pub(crate) struct Snapshot {
    pub generation: i64,
    pub describer: Describer,
    pub settings: Settings,
    pub stored: Stored,
    /// Entries are read when they are first hit.
    items: FxHashMap<Id, Item>,
}

/// All vectors of a file, in the order of adding.
#[derive(Debug)]
pub(crate) struct Stored {
    pub vectors: Vectors,
    /// The image of each vector.
    pub images: Vec<Id>,
    /// The x and y of each vector's tile, in a tiled index.
    tiles: Vec<[u32; 2]>,
}

impl Stored {
    pub fn read(file: &Reader, describer: &Describer, dimension: usize) -> Result<Self> {
        let shape = (file.contents().vectors, dimension);
        if shape.0 == 0 {
            return Err(Error::Empty);
        }
        let (mut images, mut tiles) = (room(shape.0, 1)?, Vec::new());
        let mut read = |append: &mut dyn FnMut(&[u8])| {
            file.for_each_block(|block| {
                images.extend(block.images());
                tiles.extend(block.tiles());
                append(block.data);
            })
        };
        let uneven = |_| Error::damaged("vectors differ in length");
        let vectors = if describer.embedding.is_some() {
            let mut values = room(shape.0, shape.1)?;
            read(&mut |bytes| values.extend(bytes.iter().map(|&byte| byte as i8)))?;
            Vectors::Quantised(QuantisedRows::new(
                Array2::from_shape_vec(shape, values).map_err(uneven)?,
            ))
        } else {
            let mut values = room(shape.0, shape.1)?;
            read(&mut |bytes| values.extend(floats(bytes)))?;
            Vectors::Plain(
                Array2::from_shape_vec(shape, values).map_err(uneven)?,
                describer.metric(),
            )
        };
        Ok(Self { vectors, images, tiles })
    }
}

impl Snapshot {
    pub fn load(store: &mut Store) -> Result<Self> {
        // Asked first: a commit in between then costs one more load, and is not missed.
        let generation = store.generation()?;
        let file = store.read()?;
        let (describer, settings): (_, Settings) =
            (Describer::from_bytes(&file.model()?)?, file.settings()?);
        let stored = Stored::read(&file, &describer, settings.dimension)?;
        Ok(Self { generation, describer, settings, stored, items: FxHashMap::default() })
    }

    /// Each query's nearest vectors, by position and distance.
    pub fn nearest(
        &self,
        queries: &Vectors,
        k: usize,
        rerank: bool,
    ) -> Result<Vec<Vec<(usize, f32)>>> {
        let found = queries.nearest(&self.stored.vectors, k, rerank)?;
        let rows = found.indices.rows().into_iter().zip(found.distances.rows());
        Ok(rows
            .map(|(rows, distances)| rows.iter().copied().zip(distances.iter().copied()).collect())
            .collect())
    }

    /// The entries of some vectors. `None` if the file no longer has one of them.
    pub fn hits(
        &mut self,
        store: &mut Store,
        base: &Base,
        found: &[Vec<(usize, f32)>],
    ) -> Result<Option<Vec<Vec<Hit>>>> {
        if self.items.len() > MAX_ITEMS {
            self.items.clear();
        }
        let ids = found.iter().flatten().map(|&(row, _)| self.stored.images[row]);
        let mut unknown = Vec::from_iter(ids.filter(|id| !self.items.contains_key(id)));
        if !unknown.is_empty() {
            unknown.sort_unstable();
            unknown.dedup();
            let file = store.read()?;
            for id in unknown {
                let Some(item) = item(&file, base, id)? else { return Ok(None) };
                self.items.insert(id, item);
            }
        }
        let here = std::env::current_dir().unwrap_or_default();
        let hit = |&(row, distance): &(usize, f32)| {
            let Item { path, number, label, region, .. } = &self.items[&self.stored.images[row]];
            let tile = self.stored.tiles.get(row).zip(self.settings.tile).map(|(&[x, y], side)| {
                Region { x: x as usize, y: y as usize, width: side, height: side }
            });
            let path = path.as_ref().map(|path| path.strip_prefix(&here).unwrap_or(path).into());
            Hit {
                item: Item {
                    path,
                    number: *number,
                    label: label.clone(),
                    region: tile.or(*region),
                    object: None,
                },
                distance,
            }
        };
        Ok(Some(found.iter().map(|rows| rows.iter().map(hit).collect()).collect()))
    }
}

fn item(file: &Reader, base: &Base, id: Id) -> Result<Option<Item>> {
    Ok(file.entry(id)?.map(|entry| {
        let (path, region) = base.file(&entry).map(|file| (file.path, file.region)).unzip();
        let number =
            if let Origin::Memory(number) = entry.origin { Some(number as usize) } else { None };
        Item { path, number, label: entry.label, region: region.flatten(), object: None }
    }))
}

fn room<T>(rows: usize, width: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(rows.saturating_mul(width)).map_err(|_| Error::OutOfMemory)?;
    Ok(values)
}
