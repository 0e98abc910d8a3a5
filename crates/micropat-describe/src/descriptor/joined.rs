//! A parsed descriptor string.

use std::fmt;

use micropat_image::ReadOptions;
use micropat_learn::Reduction;
use micropat_match::Metric;

use super::part::{Feature, Part};
use super::reduction::LearnedTerm;
use crate::channel::Channel;
use crate::frame::Preparation;

/// A parsed and validated descriptor string. It prints back with every default filled in.
///
/// ```
/// let lbp: micropat_describe::Descriptor = "lbp:bins=riu2,grid=4x4".parse()?;
/// assert_eq!(
///     lbp.to_string(),
///     "lbp:p=8,r=1,bins=riu2,sampling=bilinear,border=replicate,grid=4x4,channel=y,pyramid=0,\
///      light=none,weight=1,metric=intersection",
/// );
/// # Ok::<(), micropat_describe::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Descriptor {
    pub(crate) parts: Vec<Part>,
    pub(crate) learned: Option<LearnedTerm>,
    pub(super) metric: Metric,
    pub(super) terms: Vec<Term>,
}

/// How a term that the user typed prints back.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Part(usize),
    Whole(String),
}

/// Descriptors are equal when their recipes are.
impl PartialEq for Descriptor {
    fn eq(&self, other: &Self) -> bool {
        self.recipe() == other.recipe()
    }
}

impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let terms = self.terms.iter().map(|term| match term {
            Term::Part(index) => self.print(&self.parts[*index]),
            Term::Whole(printed) => printed.clone(),
        });
        f.write_str(&terms.collect::<Vec<_>>().join("+"))
    }
}

impl Descriptor {
    /// The string that every front end uses unless it is given another.
    pub const DEFAULT: &str = "texture";

    /// The descriptor with its presets spelled out. A preset may change between versions of
    /// micropat; what this string means does not.
    pub fn recipe(&self) -> String {
        let parts = self.parts.iter().map(|part| self.print(part));
        parts
            .chain(self.learned.iter().map(|term| term.printed.clone()))
            .collect::<Vec<_>>()
            .join("+")
    }

    fn print(&self, part: &Part) -> String {
        format!("{},weight={},metric={}", part.printed, part.weight, self.metric)
    }

    /// What its `pca`, `lda` or `whiten` learns.
    pub fn reduction(&self) -> Option<Reduction> {
        self.learned.as_ref().map(|term| term.reduction)
    }

    /// Whether it learns from labels.
    pub fn is_supervised(&self) -> bool {
        self.reduction().is_some_and(Reduction::is_supervised)
    }

    /// Whether a fit learns a reduction or a `dct` vocabulary.
    pub fn learns(&self) -> bool {
        self.learned.is_some() || self.dct_parts().next().is_some()
    }

    /// The distance between two vectors of plain histograms.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The least that a decoder must deliver, for histograms that are nearly those of the full image.
    pub fn read_options(&self) -> ReadOptions {
        self.read_options_by(Preparation::faithful_side)
    }

    /// The same terms, printing as `name` does.
    pub(crate) fn named(self, name: String) -> Self {
        Self { terms: vec![Term::Whole(name)], ..self }
    }

    pub(crate) fn read_options_by(&self, side: fn(&Preparation) -> Option<usize>) -> ReadOptions {
        let sides: Option<Vec<_>> = self.parts.iter().map(|part| side(&part.preparation)).collect();
        ReadOptions {
            colour: self.parts.iter().any(Part::needs_colour),
            shrink_to: sides.and_then(|sides| sides.into_iter().max()),
        }
    }

    pub(crate) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.parts.iter().flat_map(Part::channels)
    }

    pub(crate) fn dct_parts(&self) -> impl Iterator<Item = (&Preparation, micropat_dct::Params)> {
        self.parts.iter().filter_map(|part| match part.feature {
            Feature::Dct(params) => Some((&part.preparation, params)),
            Feature::Patterns(_) | Feature::Energy(_) => None,
        })
    }
}
