//! One image of a collection, and where its pixels come from.

use std::fmt::Debug;
use std::sync::Arc;

use micropat_image::{self as image, Depth, Entry, Image, ReadOptions, Warning};

use crate::Result;

/// Where an image's pixels come from.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// A file, with its box or alignment points.
    File(Entry),
    /// The content of an image file.
    Bytes(&'a [u8]),
    /// Pixels in memory.
    Image(Box<Image<'a>>),
    /// Pixels in memory that are converted only when they are needed.
    Pixels(Arc<dyn Pixels + 'a>),
}

/// An array that can become an image. A large collection of these is never converted all at once.
pub trait Pixels: Debug + Send + Sync {
    /// The image, with its chroma if `colour` is set.
    fn image(&self, colour: bool) -> Result<Image<'_>>;

    /// The type of its samples. Answering without a conversion saves one.
    fn depth(&self) -> Option<Depth> {
        self.image(false).ok().as_ref().map(depth_of)
    }
}

impl Source<'_> {
    /// Lends the whole image to `work`, with what the user should know about its file.
    pub fn read<T>(
        &self,
        options: ReadOptions,
        work: impl FnOnce(&Image, &[Warning]) -> T,
    ) -> Result<T> {
        let decoded = match self {
            Self::File(entry) => image::read(&entry.path, options)?,
            Self::Bytes(bytes) => image::decode(bytes, options)?,
            Self::Image(image) => return Ok(work(image, &[])),
            Self::Pixels(pixels) => return Ok(work(&pixels.image(options.colour)?, &[])),
        };
        Ok(work(&decoded.image, &decoded.warnings))
    }

    pub(crate) fn depth(&self) -> Option<Depth> {
        match self {
            Self::File(entry) => Depth::of_file(&entry.path),
            Self::Bytes(bytes) => Depth::of_bytes(bytes),
            Self::Image(image) => Some(depth_of(image)),
            Self::Pixels(pixels) => pixels.depth(),
        }
    }
}

/// An image that is sure of its white passes for one of 8 bits.
fn depth_of(image: &Image) -> Depth {
    image.evidence().map_or(Depth::U8, |guess| if guess.float { Depth::F32 } else { Depth::U16 })
}

/// One image of a collection.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    /// Its pixels.
    pub source: Source<'a>,
    /// Its class or person.
    pub label: String,
}

impl From<Entry> for Input<'_> {
    fn from(entry: Entry) -> Self {
        Self { label: entry.label.clone(), source: Source::File(entry) }
    }
}

impl<'a> Input<'a> {
    /// Pixels in memory, with a label.
    pub fn image(image: Image<'a>, label: impl Into<String>) -> Self {
        Self { source: Source::Image(Box::new(image)), label: label.into() }
    }

    /// Gives it a label, which in an index replaces the one that it had.
    pub fn set_label(&mut self, label: impl Into<String>) {
        self.label = label.into();
        if let Source::File(entry) = &mut self.source {
            entry.labelled = true;
        }
    }

    /// Whether its label was given, rather than taken from the name of its folder.
    pub fn is_labelled(&self) -> bool {
        self.entry().is_none_or(|entry| entry.labelled || entry.label != self.label)
    }

    /// The file that it names, if any.
    pub fn entry(&self) -> Option<&Entry> {
        match &self.source {
            Source::File(entry) => Some(entry),
            _ => None,
        }
    }

    /// Its file, if a box or alignment points select a part of it.
    pub(crate) fn part_of(&self) -> Option<&Entry> {
        self.entry().filter(|entry| entry.region.is_some() || entry.points.is_some())
    }
}
