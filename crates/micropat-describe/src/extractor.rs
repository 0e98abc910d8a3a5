//! From one picture to its histograms. Nothing here knows of files, threads or collections.

use std::collections::BTreeMap;

use micropat_dct as dct;
use micropat_image::{Image, Mask, Plane, Size, Warning};
use micropat_patterns::{self as patterns, Cells};
use ndarray::{Array1, Array2, Array4, Axis};

use crate::channel::Channel;
use crate::descriptor::{Feature, Part};
use crate::energy::Energy;
use crate::frame::{Component, Frame, Frames, for_dct};
use crate::objects;
use crate::pairs::Pairs;
use crate::{
    CodeImage, Descriptor, Error, Footprint, Layout, MAX_DIMENSION, Picture, Recipe, Result,
    require_memory,
};

/// A recipe that is ready to be applied to pictures.
#[derive(Clone, Debug)]
pub struct Extractor {
    pub(crate) recipe: Recipe,
    /// One for each `dct` term, once they are fitted.
    pub(crate) vocabularies: Vec<dct::Model>,
    pairs: Pairs,
}

/// The plain histograms of a picture.
#[derive(Clone, Debug)]
pub struct Histograms {
    /// One row, or one for each object of the picture's mask.
    pub values: Array2<f32>,
    /// Differences that should not matter, between the square roots of other views of the picture.
    /// Only a fit asks for any.
    pub nuisance: Array2<f32>,
    /// What the columns mean.
    pub layout: Layout,
    /// Whether the picture is one colour all over.
    pub flat: bool,
    /// What the user should know about these histograms.
    pub warning: Option<Warning>,
}

impl Footprint for Histograms {
    fn bytes(&self) -> usize {
        size_of::<Self>() + (self.values.len() + self.nuisance.len()) * size_of::<f32>()
    }
}

impl Extractor {
    /// An extractor with a vocabulary for each `dct` term, or with none until it is fitted.
    pub fn new(recipe: Recipe, vocabularies: Vec<dct::Model>) -> Self {
        Self { pairs: Pairs::new(&recipe.descriptor().parts), recipe, vocabularies }
    }

    /// What it computes.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The plain histograms of a picture, or of each object of its mask.
    pub fn histograms(&self, picture: &Picture) -> Result<Histograms> {
        let picture = &self.recipe.expose(picture)?;
        let (values, layout) = match (picture.mask, self.recipe.largest_object()) {
            (Some(mask), Some(side)) if mask.size().width.min(mask.size().height) > side => {
                self.count_by_extent(picture, mask, side)?
            }
            _ => self.count(picture)?,
        };
        let warning =
            (self.recipe.needs_white() && is_negative(&picture.image)).then_some(Warning::Negative);
        let (nuisance, flat) = (Array2::zeros((0, values.ncols())), picture.image.is_flat());
        Ok(Histograms { values, nuisance, layout, flat, warning })
    }

    /// Counts the objects that are over `side` across each at its own scale, and the rest together.
    fn count_by_extent(
        &self,
        picture: &Picture,
        mask: &Mask,
        side: usize,
    ) -> Result<(Array2<f32>, Layout)> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (object, extent) in objects::extents(mask).into_iter().enumerate() {
            groups.entry((extent > side).then_some(extent)).or_default().push(object);
        }
        if groups.keys().all(Option::is_none) {
            return self.count(picture);
        }
        let mut all: Option<(Array2<f32>, Layout)> = None;
        for (extent, members) in groups {
            let own = objects::select(mask, &members);
            let (values, layout) =
                self.count(&Picture { mask: Some(&own), extent, ..picture.clone() })?;
            let (rows, expected) = all.get_or_insert_with(|| {
                (Array2::zeros((mask.values.len(), values.ncols())), layout.clone())
            });
            expected.require(&layout, || format!("object {}", own.values[0]))?;
            members
                .iter()
                .zip(values.rows())
                .for_each(|(&object, row)| rows.row_mut(object).assign(&row));
        }
        all.ok_or(Error::EmptyMask)
    }

    fn count(&self, picture: &Picture) -> Result<(Array2<f32>, Layout)> {
        let parts = &self.recipe.descriptor().parts;
        let frames = Frames::new(picture, parts.iter().map(|part| part.preparation))?;
        let channels = parts.iter().flat_map(|part| {
            let frame = frames.get(&part.preparation);
            part.channels().iter().map(|channel| (channel, frame.size(channel.level)))
        });
        let capacity = self.length(channels)?;
        let objects = picture.mask.map_or(1, |mask| mask.values.len());
        if objects.saturating_mul(capacity) > patterns::MAX_LENGTH {
            return Err(patterns::Error::TooLong { cells: objects, bins: capacity as u64 }.into());
        }

        require_memory(2 * objects * capacity * size_of::<f32>())?;
        let mut rows: Vec<Vec<f32>> = (0..objects).map(|_| Vec::with_capacity(capacity)).collect();
        let (mut vocabularies, mut layout) = (self.vocabularies.iter(), Layout::default());
        let total_weight: f32 = parts.iter().map(|part| part.weight).sum();
        let mut all_counts = self.pairs.count(parts, &frames)?.into_iter();
        for part in parts {
            let (frame, share) = (frames.get(&part.preparation), part.weight / total_weight);
            match &part.feature {
                Feature::Dct(_) => {
                    append_dct(
                        &mut rows,
                        vocabularies.next().ok_or(Error::NotFitted)?,
                        frame,
                        share,
                    )?;
                }
                Feature::Energy(energy) => energy.append(&mut rows, frame, share)?,
                Feature::Patterns(_) => {}
            }
            for counts in all_counts.by_ref().take(part.channels().len()) {
                layout.cells.push((counts.dim().2, counts.dim().1));
                append_counts(&mut rows, &counts, share / part.channels().len() as f32);
            }
        }
        let shape = (rows.len(), rows.first().map_or(0, Vec::len));
        let values = if let [only] = &mut rows[..] { std::mem::take(only) } else { rows.concat() };
        Ok((Array2::from_shape_vec(shape, values).expect("rows of one length"), layout))
    }

    /// The length of its shortest histograms, or why no image could have any.
    pub fn least_width(&self) -> Result<usize> {
        let descriptor = self.recipe.descriptor();
        if descriptor.dct_parts().count() != self.vocabularies.len() {
            return Err(Error::NotFitted);
        }
        self.length(descriptor.channels().map(|channel| (channel, Size { width: 1, height: 1 })))
    }

    /// The layout of every image's histograms, unless `cell=` makes it depend on their size.
    pub(crate) fn fixed_layout(&self) -> Option<Layout> {
        let cells = self.recipe.descriptor().channels().map(|channel| match channel.cells {
            Cells::Grid { columns, rows } => Some((columns, rows)),
            Cells::Size { .. } => None,
        });
        Some(Layout { cells: cells.collect::<Option<_>>()? })
    }

    /// A name for each column of histograms with this layout.
    pub(crate) fn column_names(&self, layout: &Layout) -> Result<Vec<String>> {
        let parts = &self.recipe.descriptor().parts;
        let (mut cells, mut vocabularies) = (layout.cells.iter(), self.vocabularies.iter());
        require_memory(64 * self.least_width()?)?;
        let mut names = Vec::new();
        for (number, part) in (1..).zip(parts) {
            let prefix = if parts.len() > 1 { format!("t{number}_") } else { String::new() };
            let Feature::Patterns(channels) = &part.feature else {
                let own = match part.energy() {
                    Some(energy) => energy.column_names(),
                    None => {
                        vocabularies.next().into_iter().flat_map(dct::Model::column_names).collect()
                    }
                };
                names.extend(own.into_iter().map(|name| format!("{prefix}{name}")));
                continue;
            };
            for (channel, &(across, down)) in channels.iter().zip(&mut cells) {
                for (row, column) in ndarray::indices((down, across)) {
                    let cell =
                        if across * down > 1 { format!("_r{row}c{column}") } else { String::new() };
                    let name = |bin| format!("{prefix}{}{cell}_{bin}", channel.name);
                    names.extend((0..channel.bins()?).map(name));
                }
            }
        }
        Ok(names)
    }

    /// The most values that it gives with channels on planes of these sizes, if that is within the limit.
    fn length<'c>(&self, channels: impl Iterator<Item = (&'c Channel, Size)>) -> Result<usize> {
        let mut length = 0u64;
        for (channel, size) in channels {
            length =
                length.saturating_add(channel.bins()?.saturating_mul(channel.cells(size) as u64));
        }
        if length > MAX_DIMENSION as u64 {
            return Err(Error::TooLong(length));
        }
        let energies = self.recipe.descriptor().parts.iter().filter_map(Part::energy);
        let others =
            energies.map(Energy::width).chain(self.vocabularies.iter().map(dct::Model::dimension));
        Ok(length as usize + others.sum::<usize>())
    }
}

impl Descriptor {
    /// The code image of each pattern, in the order of their histograms.
    pub fn code_images(&self, image: &Image) -> Result<Vec<CodeImage>> {
        let (picture, mut images) = (Picture::from(image), Vec::new());
        for part in self.parts.iter().filter(|part| part.energy().is_none()) {
            let Feature::Patterns(channels) = &part.feature else { return Err(Error::NoCodeImage) };
            let frame = part.preparation.apply(&picture)?;
            for channel in channels {
                images.extend(channel.code_images(&frame)?);
            }
        }
        if images.is_empty() { Err(Error::NoCodeImage) } else { Ok(images) }
    }
}

/// Whether over 1% of the pixels lie further below 0 than a filter's overshoot would put them.
fn is_negative(image: &Image) -> bool {
    let Plane::F32(luma) = image.luma() else { return false };
    let floor = -0.05 * luma.fold(0f32, |most, &value| most.max(value));
    100 * luma.fold(0, |count, &value| count + usize::from(value < floor)) > luma.len()
}

fn append_counts(rows: &mut [Vec<f32>], counts: &Array4<u32>, share: f32) {
    for (row, counts) in rows.iter_mut().zip(counts.outer_iter()) {
        let counts = counts.to_slice().expect("each object's counts are contiguous");
        let pixels = counts.iter().sum::<u32>().max(1) as f32;
        // Counts are below 2³¹, and the signed conversion is the one that vectorises.
        row.extend(counts.iter().map(|&count| count as i32 as f32 / pixels * share));
    }
}

fn append_dct(rows: &mut [Vec<f32>], model: &dct::Model, frame: &Frame, share: f32) -> Result<()> {
    let luma = frame.plane(Component::Y, 0);
    let grey = for_dct(&luma, frame.white(Component::Y));
    let values = match frame.labels(luma.size()) {
        Some((labels, objects)) => model.describe_regions(grey, labels.view(), objects)?,
        None => Array1::from(model.describe(grey)?).insert_axis(Axis(0)),
    };
    for (row, values) in rows.iter_mut().zip(values.rows()) {
        row.extend(values.iter().map(|value| value * share));
    }
    Ok(())
}
