//! Every choice that affects a result.

use micropat_image::{Depth, ReadOptions};

use crate::descriptor::Part;
use crate::frame::{Preparation, Scale};
use crate::{Collection, CollectionWhite, Descriptor, Picture, Result};

/// A descriptor, and what it leaves to the collection. Models and indexes store it, so the same
/// image always gets the same histograms from them.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    descriptor: Descriptor,
    pub(crate) white: CollectionWhite,
    /// Whether a JPEG is decoded at the least size that will do, and nothing under a mask is
    /// shrunk, as some stored recipes require.
    pub(crate) rough_scaling: bool,
}

impl Recipe {
    /// A recipe whose white is still open.
    pub fn new(descriptor: Descriptor) -> Self {
        Self { descriptor, white: CollectionWhite::default(), rough_scaling: false }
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
        match self.rough_scaling {
            true => self.descriptor.read_options_by(Preparation::least_side),
            false => self.descriptor.read_options(),
        }
    }

    /// The same recipe with its white open again.
    pub fn unsettled(&self) -> Self {
        Self { white: CollectionWhite::default(), ..self.clone() }
    }

    /// The shorter side up to which an object of a mask is not shrunk, if there is a limit.
    pub(crate) fn largest_object(&self) -> Option<usize> {
        let limits = self.descriptor.parts.iter().filter_map(|part| match part.preparation.scale {
            Scale::Within { side, .. } => Some(side),
            _ => None,
        });
        limits.min().filter(|_| !self.rough_scaling)
    }

    /// The recipe for these images, with one white for them all.
    pub fn settled(&self, collections: &[&Collection]) -> Result<Self> {
        Ok(Self { white: self.white_for(collections)?, ..self.clone() })
    }

    /// Whether a descriptor names it. A stored recipe keeps the name of a preset that has changed since.
    pub fn answers_to(&self, descriptor: &Descriptor) -> bool {
        self.agrees_with(descriptor)
            || today(&self.descriptor).is_some_and(|ours| Some(ours) == today(descriptor))
    }

    /// The recipe that its name stands for today, with the same white, if a preset has changed.
    pub fn renewed(&self) -> Option<Self> {
        let descriptor = today(&self.descriptor).filter(|today| *today != self.descriptor)?;
        Some(Self { white: self.white.clone(), ..Self::new(descriptor) })
    }

    /// Whether a descriptor says the same, perhaps by stating the white that was settled.
    pub(crate) fn agrees_with(&self, descriptor: &Descriptor) -> bool {
        let (ours, theirs) = (self.descriptor.recipe(), descriptor.recipe());
        let mut whites = [Depth::U16, Depth::F32].into_iter().filter_map(|it| self.white.of(it));
        // Where no term looks at the white, stating one changes nothing.
        let keys = theirs.split(',').filter(|key| !key.starts_with("white="));
        let is_idle = !self.needs_white() && ours.split(',').eq(keys);
        ours == theirs
            || is_idle
            || whites.any(|white| ours == theirs.replace(&format!("white={white},"), ""))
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

    pub(crate) fn trims(&self) -> bool {
        self.descriptor.parts.iter().any(|part| part.preparation.trims())
    }

    pub(crate) fn needs_white(&self) -> bool {
        self.descriptor.parts.iter().any(Part::needs_shared_white)
    }
}

fn today(descriptor: &Descriptor) -> Option<Descriptor> {
    descriptor.to_string().parse().ok()
}
