//! The images to work on, and how they are cut and chosen.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use micropat_image::{
    Entry, Exclusions, FileState, LabelPattern, Listing, Masks, ReadOptions, Remark,
};
use micropat_learn::sampling;
use rayon::prelude::*;

use crate::{Error, Input, Notice, Observer, Result, Row};

/// Images in order. Files are read when they are needed, a few at a time.
///
/// An image that cannot be read or described is skipped and reported to the [`Observer`], unless
/// the collection is [strict](Self::strict). Clones share the list of inputs.
#[derive(Clone)]
pub struct Collection<'a> {
    inputs: Arc<Vec<Input<'a>>>,
    /// What was found beside the entries, which have become the inputs.
    listing: Arc<Listing>,
    chosen: Vec<usize>,
    pub(crate) tiling: Option<Tiling>,
    pub(crate) masks: Option<Arc<Masks>>,
    strict: bool,
    observer: Arc<dyn Observer>,
}

/// Which tiles of each image take part.
#[derive(Clone, Debug)]
pub(crate) struct Tiling {
    pub side: usize,
    pub range: Range<usize>,
    /// More than this many are thinned out evenly.
    pub most: usize,
    /// Whether a tile's class is its image's label, rather than its image.
    by_label: bool,
}

impl<'a> FromIterator<Input<'a>> for Collection<'a> {
    fn from_iter<I: IntoIterator<Item = Input<'a>>>(inputs: I) -> Self {
        let inputs = Vec::from_iter(inputs);
        Self {
            chosen: (0..inputs.len()).collect(),
            inputs: Arc::new(inputs),
            listing: Arc::default(),
            tiling: None,
            masks: None,
            strict: false,
            observer: Arc::new(()),
        }
    }
}

impl<'a> Collection<'a> {
    /// The images in these files, folders and CSV lists.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        Self::open_excluding(paths, &Exclusions::default())
    }

    /// The same, without the files and folders that are excluded.
    pub fn open_excluding(paths: &[PathBuf], exclusions: &Exclusions) -> Result<Self> {
        let mut listing = micropat_image::list_excluding(paths, exclusions)?;
        let inputs = std::mem::take(&mut listing.entries).into_iter().map(Input::from);
        Ok(Self { listing: Arc::new(listing), ..inputs.collect() })
    }

    /// Gives each input the label that `label` finds for its position. One for which that fails is
    /// skipped, so make the collection [strict](Self::strict) or [observed](Self::observed) first.
    pub fn labelled(mut self, label: impl Fn(&Self, usize) -> Result<String>) -> Result<Self> {
        for input in std::mem::take(&mut self.chosen) {
            match label(&self, input) {
                Ok(label) => {
                    Arc::make_mut(&mut self.inputs)[input].set_label(label);
                    self.chosen.push(input);
                }
                Err(cause) => self.skip(input, cause)?,
            }
        }
        Arc::make_mut(&mut self.listing)
            .remarks
            .retain(|it| !matches!(it, Remark::MergedLabels(..)));
        Ok(self)
    }

    /// The same, with the label that a pattern finds in each file's path.
    pub fn labelled_by(self, pattern: &LabelPattern) -> Result<Self> {
        self.labelled(|all, input| Ok(pattern.label(all.name(input).as_ref())?))
    }

    /// Cuts each image into whole `side` × `side` tiles, each with a row of its own.
    pub fn tiled(self, side: Option<usize>) -> Self {
        let all = |side| Tiling { side, range: 0..usize::MAX, most: usize::MAX, by_label: false };
        Self { tiling: side.map(all), ..self }
    }

    /// Counts only the pixels inside each file's mask, with a row for each object. A file that is
    /// the mask of another is no image.
    pub fn masked(mut self, masks: Masks) -> Self {
        let file = |&input: &usize| self.inputs[input].entry();
        let found = self.chosen.iter().filter_map(|input| masks.find(file(input)?).ok());
        let found: HashSet<_> = found.filter_map(|mask| FileState::of(&mask).ok()).collect();
        let state = |input: &usize| FileState::of(&file(input)?.path).ok();
        self.chosen.retain(|input| state(input).is_none_or(|state| !found.contains(&state)));
        Self { masks: Some(Arc::new(masks)), ..self }
    }

    /// Whether the first image that fails ends the call.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Reports progress and skipped images.
    pub fn observed(self, observer: Arc<dyn Observer>) -> Self {
        Self { observer, ..self }
    }

    /// Makes a tile's [class](Self::class) the label of its image.
    pub fn tiles_by_label(self) -> Self {
        Self { tiling: self.tiling.map(|tiling| Tiling { by_label: true, ..tiling }), ..self }
    }

    /// All inputs, also those that a split gave to the other side. A [`Row`] points into them.
    pub fn inputs(&self) -> &[Input<'a>] {
        &self.inputs
    }

    /// The positions of the inputs that take part, in rising order.
    pub fn chosen(&self) -> &[usize] {
        &self.chosen
    }

    /// How many files in the folders were no images.
    pub fn passed_over(&self) -> usize {
        self.listing.passed_over
    }

    /// The folders that were opened.
    pub fn folders(&self) -> &[PathBuf] {
        &self.listing.folders
    }

    /// What the user should know about those, and about the lists.
    pub fn remarks(&self) -> &[Remark] {
        &self.listing.remarks
    }

    /// The side of its tiles.
    pub fn tile(&self) -> Option<usize> {
        self.tiling.as_ref().map(|tiling| tiling.side)
    }

    /// Whether any of its images has a mask.
    pub fn has_masks(&self) -> bool {
        self.masks.is_some()
            || self.inputs.iter().filter_map(Input::entry).any(|it| it.mask.is_some())
    }

    /// Who hears of its progress.
    pub fn observer(&self) -> &Arc<dyn Observer> {
        &self.observer
    }

    /// The path of an input, or its position if it has none.
    pub fn name(&self, input: usize) -> String {
        match self.inputs.get(input).and_then(Input::entry) {
            Some(entry) => entry.path.display().to_string(),
            None => format!("image {input}"),
        }
    }

    /// What a row is judged by in an evaluation: its image's label, or for a tile the image itself.
    pub fn class(&self, row: &Row) -> String {
        match self.inputs.get(row.input) {
            Some(input) if self.tiling.as_ref().is_none_or(|tiling| tiling.by_label) => {
                input.label.clone()
            }
            _ => self.name(row.input),
        }
    }

    /// Reports that an input is left out. In a strict collection that is an error.
    pub fn skip(&self, input: usize, cause: Error) -> Result<()> {
        if self.strict || cause.ends_the_run() {
            return Err(self.blame(input, cause));
        }
        self.observer.notice(input, &self.name(input), Notice::Skipped(&cause));
        Ok(())
    }

    /// Only the inputs at these positions take part.
    pub fn only(&self, mut chosen: Vec<usize>) -> Self {
        chosen.retain(|&input| input < self.inputs.len());
        chosen.sort_unstable();
        chosen.dedup();
        Self { chosen, ..self.clone() }
    }

    /// About `rows` images or tiles at most, always the same ones.
    pub fn sample(&self, rows: usize) -> Self {
        let chosen = sampling::shuffled(self.chosen.clone(), rows);
        let most = rows / chosen.len().max(1);
        let tiling = self.tiling.clone().map(|tiling| Tiling { most, ..tiling });
        Self { tiling, ..self.only(chosen) }
    }

    /// The first `count` readable images of each label, or tiles of each image, and the rest.
    pub fn split_first(&self, count: usize) -> Result<(Self, Self)> {
        let [all] = Self::without_repeats([self]);
        if let Some(tiling) = &self.tiling {
            let part =
                |range| Self { tiling: Some(Tiling { range, ..tiling.clone() }), ..all.clone() };
            return Ok((part(0..count), part(count..usize::MAX)));
        }
        let quick = ReadOptions { colour: false, shrink_to: Some(1) };
        let is_readable = |input: usize| {
            let whole = self.inputs[input].source.read(quick);
            whole.is_ok_and(|whole| self.is_cut(input) || whole.require_finite(None, None).is_ok())
        };
        let split = |mut members: Vec<usize>| {
            let ends = (1..=members.len()).filter(|&end| is_readable(members[end - 1]));
            let end = [0].into_iter().chain(ends).nth(count);
            let rest = members.split_off(end.unwrap_or(members.len()));
            (members, rest)
        };
        let (first, rest): (Vec<_>, Vec<_>) = all.by_label().into_par_iter().map(split).unzip();
        let (first, rest) = (self.only(first.concat()), self.only(rest.concat()));
        if rest.chosen.is_empty() && !first.chosen.is_empty() {
            return Err(Error::NoProbes);
        }
        Ok((first, rest))
    }

    /// Leaves out, with a notice, each file that has come before in any of the collections, with
    /// the same box, points and mask and by whatever path. Within one, a link gives way to its file.
    pub fn without_repeats<const N: usize>(collections: [&Self; N]) -> [Self; N] {
        let mut seen = HashSet::new();
        collections.map(|collection| {
            let is_new = |&input: &usize| {
                let Some(entry) = collection.inputs[input].entry() else { return true };
                let Ok(file) = FileState::of(&entry.path) else { return true };
                let points = entry.points.map(|both| both.map(|at| [at.x, at.y].map(f64::to_bits)));
                let is_new = seen.insert((file, entry.region, points, entry.mask.clone()));
                if !is_new {
                    let repeated = Notice::Skipped(&Error::Repeated);
                    collection.observer.notice(input, &collection.name(input), repeated);
                }
                is_new
            };
            let is_alias =
                |&input: &usize| collection.inputs[input].entry().is_some_and(Entry::is_alias);
            let (aliases, others): (Vec<_>, Vec<_>) =
                collection.chosen.iter().copied().partition(is_alias);
            collection.only(others.into_iter().chain(aliases).filter(is_new).collect())
        })
    }

    /// As [`sample`](Self::sample), but of whole labels, so that each keeps several images.
    pub(crate) fn sample_labels(&self, rows: usize) -> Self {
        self.only(sampling::draw_groups(self.by_label(), rows)).sample(rows)
    }

    /// Whether an input's pictures are anything but the whole image.
    pub(crate) fn is_cut(&self, input: usize) -> bool {
        self.tiling.is_some() || self.masks.is_some() || self.inputs[input].part_of().is_some()
    }

    pub(crate) fn is_strict(&self) -> bool {
        self.strict
    }

    pub(crate) fn blame(&self, input: usize, cause: Error) -> Error {
        Error::Input { name: self.name(input), cause: Box::new(cause) }
    }

    fn by_label(&self) -> Vec<Vec<usize>> {
        sampling::by_label(self.chosen.iter().map(|&input| (input, &*self.inputs[input].label)))
    }
}
