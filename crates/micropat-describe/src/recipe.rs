//! Every choice that affects a result.

use micropat_image::{Depth, ReadOptions};

use crate::descriptor::Part;
use crate::{Collection, CollectionWhite, Descriptor, Picture, Result};

/// A descriptor, and what it leaves to the collection. Models and indexes store it, so the same
/// image always gets the same histograms from them.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    descriptor: Descriptor,
    pub(crate) white: CollectionWhite,
}

impl Recipe {
    /// A recipe whose white is still open.
    pub fn new(descriptor: Descriptor) -> Self {
        Self { descriptor, white: CollectionWhite::default() }
    }

    /// Its terms.
    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    /// The white of deep images, for the terms that need one and do not state it.
    pub fn white(&self) -> &CollectionWhite {
        &self.white
    }

    /// The least that a decoder must deliver.
    pub fn read_options(&self) -> ReadOptions {
        self.descriptor.read_options()
    }

    /// The recipe for these images, with one white for them all.
    pub fn settled(&self, collections: &[&Collection]) -> Result<Self> {
        Ok(Self { descriptor: self.descriptor.clone(), white: self.white_for(collections)? })
    }

    /// Whether a descriptor says the same, perhaps by stating the white that was settled.
    pub fn agrees_with(&self, descriptor: &Descriptor) -> bool {
        let (ours, theirs) = (self.descriptor.recipe(), descriptor.recipe());
        let mut whites = [Depth::U16, Depth::F32].into_iter().filter_map(|it| self.white.of(it));
        ours == theirs || whites.any(|white| ours == theirs.replace(&format!("white={white},"), ""))
    }

    pub(crate) fn white_for(&self, collections: &[&Collection]) -> Result<CollectionWhite> {
        if self.needs_white() { self.white.survey(collections) } else { Ok(self.white.clone()) }
    }

    /// The picture with the collection's white.
    pub(crate) fn expose<'p>(&self, picture: &'p Picture) -> Result<Picture<'p>> {
        let mut image = picture.image.view();
        if let Some(guess) = image.guess().filter(|_| self.needs_white()) {
            image = image.with_white(self.white.for_image(guess)?)?;
        }
        Ok(Picture { image, ..*picture })
    }

    fn needs_white(&self) -> bool {
        self.descriptor.parts.iter().any(Part::needs_shared_white)
    }
}
