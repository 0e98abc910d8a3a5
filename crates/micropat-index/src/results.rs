//! What the calls of an index give back.

use std::collections::BTreeMap;
use std::path::PathBuf;

use micropat_describe::Descriptor;
use micropat_image::Region;
use micropat_learn::Threshold;
use serde_json::{Value, json};

/// A query, or an entry of the index.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// Its file, as it can be opened from the current folder. `None` for an image in memory.
    pub path: Option<PathBuf>,
    /// A query's position among its collection's inputs. For an entry that was added from memory,
    /// its position among all that were. `None` for an entry with a file.
    pub number: Option<usize>,
    /// Its class or person.
    pub label: String,
    /// Its tile or box, in the pixels of the whole image.
    pub region: Option<Region>,
    /// For a query under a mask, the value of its object there.
    pub object: Option<u32>,
}

impl Item {
    /// Its path, or its number if it has none.
    pub fn name(&self) -> String {
        match &self.path {
            Some(path) => path.display().to_string(),
            None => format!("image {}", self.number.unwrap_or_default()),
        }
    }
}

/// An entry that is near a query.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// The entry.
    pub item: Item,
    /// How far it is; smaller is closer.
    pub distance: f32,
}

/// The result of one query of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    /// What was searched for.
    pub query: Item,
    /// Nearest first unless they were re-ranked, and at equal distances in the order of adding.
    pub hits: Vec<Hit>,
}

/// Who or what one query is.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// What was asked about.
    pub query: Item,
    /// The nearest entry, also for a stranger.
    pub nearest: Hit,
    /// The distance up to which that entry's label is given; `None` for a closed set.
    pub threshold: Option<f32>,
    /// Whether that is near enough to be believed.
    pub accepted: bool,
}

impl Answer {
    /// The query's label, or `None` if it is unknown.
    pub fn label(&self) -> Option<&str> {
        self.accepted.then_some(&self.nearest.item.label)
    }
}

/// The result of [`Index::identify`](crate::Index::identify).
#[derive(Clone, Debug, PartialEq)]
pub struct Identified {
    /// One for each query that could be read.
    pub answers: Vec<Answer>,
    /// What they were judged by; `None` for a closed set.
    pub threshold: Option<Threshold>,
}

/// What [`Index::add`](crate::Index::add) did, counted in images.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Added {
    /// New to the index.
    pub added: usize,
    /// Had changed: their content, their label or their place.
    pub updated: usize,
    /// In the index already.
    pub unchanged: usize,
    /// Could not be read or described.
    pub skipped: usize,
    /// Kept, although their files are gone.
    pub vanished: usize,
    /// Removed, since their files are gone.
    pub pruned: usize,
    /// What became of the model.
    pub refit: Refit,
}

/// Whether the model of the entries that an index had was fitted anew.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Refit {
    /// It still suits the collection.
    #[default]
    NotNeeded,
    /// The model and all vectors were replaced.
    Done,
    /// It was due or asked for, but for this reason the index keeps what it had.
    Postponed(String),
}

/// What an index holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Info {
    /// The number of images.
    pub images: usize,
    /// The number of vectors: one for each image, or for each tile.
    pub entries: usize,
    /// The number of images of each label.
    pub labels: BTreeMap<String, usize>,
    /// What the images are described by.
    pub descriptor: Descriptor,
    /// The number of values in a vector; 0 while there is none.
    pub dimension: usize,
    /// The side of the tiles that images are cut into.
    pub tile: Option<usize>,
    /// The share of strangers that `identify` accepts by default. Unknown with a single label, or
    /// with no threshold.
    pub far: Option<f64>,
    /// The pixel value of white that its deep images share, once it has any that need one.
    pub white: Option<f32>,
    /// The white of its float images, if it also has 16-bit ones.
    pub float_white: Option<f32>,
    /// The version of the file's format.
    pub format_version: i32,
}

impl Info {
    /// As the command line and Python give it.
    pub fn to_json(&self) -> Value {
        json!({
            "images": self.images,
            "entries": self.entries,
            "labels": self.labels.len(),
            "images_by_label": self.labels,
            "descriptor": self.descriptor.to_string(),
            "recipe": self.descriptor.recipe(),
            "dimension": self.dimension,
            "tile": self.tile,
            "far": self.far,
            "white": self.white,
            "float_white": self.float_white,
            "format_version": self.format_version,
        })
    }
}
