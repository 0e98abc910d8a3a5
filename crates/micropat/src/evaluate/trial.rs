//! Which images are searched, and which are searched for.

use micropat_describe::Collection;

use crate::Result;

/// A gallery and its queries.
#[derive(Clone)]
pub struct Trial<'a> {
    pub(super) gallery: Collection<'a>,
    pub(super) probes: Option<Collection<'a>>,
    pub(super) rerank: bool,
}

/// How a collection becomes a [`Trial`].
pub enum Split<'a> {
    /// Every image queries all.
    None,
    /// The first so many images of each label are searched for the others.
    First(usize),
    /// The collection is searched for these images.
    Probes(Collection<'a>),
}

impl<'a> Trial<'a> {
    /// The trial that a front end's options ask for.
    pub fn new(collection: Collection<'a>, split: Split<'a>) -> Result<Self> {
        Ok(match split {
            Split::None => Self::retrieval(collection),
            Split::First(count) => {
                let (gallery, probes) = collection.split_first(count)?;
                Self::probes(gallery, probes)
            }
            Split::Probes(probes) => Self::probes(collection, probes),
        })
    }

    /// Every image queries all. No label reaches a fit, and a file that is named twice counts once.
    pub fn retrieval(collection: Collection<'a>) -> Self {
        let [gallery] = Collection::without_repeats([&collection]);
        Self { gallery, probes: None, rerank: false }
    }

    /// The probes query the gallery. Models are fitted on the gallery alone.
    ///
    /// A file that is in the gallery is no probe. Tiles of other images than the gallery's are judged
    /// by their images' labels.
    pub fn probes(mut gallery: Collection<'a>, mut probes: Collection<'a>) -> Self {
        let tiles_of_one_collection =
            gallery.tile().is_some() && std::ptr::eq(gallery.inputs(), probes.inputs());
        if !tiles_of_one_collection {
            [gallery, probes] =
                Collection::without_repeats([&gallery, &probes]).map(Collection::tiles_by_label);
        }
        Self { gallery, probes: Some(probes), rerank: false }
    }

    /// Whether rankings are improved by [diffusion](crate::matching::nearest_reranked).
    pub fn reranked(self, rerank: bool) -> Self {
        Self { rerank, ..self }
    }

    /// The images that are searched.
    pub fn gallery(&self) -> &Collection<'a> {
        &self.gallery
    }

    /// The images that are searched for.
    pub fn queries(&self) -> &Collection<'a> {
        self.probes.as_ref().unwrap_or(&self.gallery)
    }
}
