//! One spatial histogram of a descriptor: the joint counts of some patterns on a level of the pyramid.

mod factor;

use std::borrow::Cow;

use ndarray::{Array2, Array4, Axis};

pub(crate) use self::factor::{Factor, Rule};
use crate::frame::{Component, Frame, areas, for_patterns};
use crate::{Error, Result};
use micropat_image::{Plane, Size};
use micropat_patterns::{Cells, Joint, Pattern};

/// The joint histogram of some factors, on one level of the pyramid.
#[derive(Clone, Debug)]
pub(crate) struct Channel {
    pub name: String,
    pub factors: Vec<Factor>,
    pub component: Component,
    pub level: usize,
    pub cells: Cells,
}

/// The label of each pixel under one pattern.
#[derive(Clone, Debug)]
pub struct CodeImage {
    /// The pattern, as the columns of its histogram are named.
    pub name: String,
    /// The labels.
    pub codes: Array2<u32>,
    /// One more than the largest label that the pattern can give.
    pub labels: u64,
}

pub(crate) fn join<'b>(bound: &'b [(Cow<Pattern>, Plane)]) -> Joint<'b, 'b> {
    let first = Joint::new(&bound[0].0, for_patterns(&bound[0].1));
    bound[1..].iter().fold(first, |joint, (pattern, plane)| joint.and(pattern, for_patterns(plane)))
}

impl Channel {
    pub fn needs_colour(&self) -> bool {
        self.factors.iter().any(|factor| factor.component.unwrap_or(self.component) != Component::Y)
    }

    pub fn needs_white(&self) -> bool {
        self.factors.iter().any(|factor| factor.rule.needs_white())
    }

    /// The length of one cell's histogram.
    pub fn bins(&self) -> Result<u64> {
        self.factors
            .iter()
            .try_fold(1u64, |product, factor| Ok(product.saturating_mul(factor.pattern.bins()?)))
    }

    pub fn bind<'f>(
        &self,
        frame: &'f Frame,
        level: usize,
    ) -> Result<Vec<(Cow<'_, Pattern>, Plane<'f>)>> {
        let bound = self.factors.iter().map(|factor| {
            let component = factor.component.unwrap_or(self.component);
            let plane = frame.plane(component, level);
            Ok((factor.pattern_for(&plane, component, frame.white(component))?, plane))
        });
        bound.collect()
    }

    /// Objects × cell rows × cell columns × bins. Without a mask the picture is one object.
    ///
    /// An object too small for the level is counted at the last level that has a pixel of it.
    pub fn count(&self, frame: &Frame) -> Result<Array4<u32>> {
        let mut counts = self.count_at(frame, self.level)?;
        let Some(mask) = frame.mask else { return Ok(counts) };
        let is_empty = |counts: &Array4<u32>, object| counts.index_axis(Axis(0), object).sum() == 0;
        let mut lost: Vec<usize> =
            (0..mask.values.len()).filter(|&object| is_empty(&counts, object)).collect();
        if !lost.is_empty() {
            let areas = areas(mask);
            lost.retain(|&object| areas[object] > 0);
        }
        for level in (0..self.level).rev() {
            if lost.is_empty() || !matches!(self.cells, Cells::Grid { .. }) {
                break;
            }
            let finer = self.count_at(frame, level)?;
            for &object in &lost {
                counts.index_axis_mut(Axis(0), object).assign(&finer.index_axis(Axis(0), object));
            }
            lost.retain(|&object| is_empty(&counts, object));
        }
        lost.first().map_or(Ok(counts), |&object| Err(Error::EmptyObject(mask.values[object])))
    }

    fn count_at(&self, frame: &Frame, level: usize) -> Result<Array4<u32>> {
        let bound = self.bind(frame, level)?;
        let joint = join(&bound);
        Ok(match frame.labels(frame.size(level)) {
            Some((labels, objects)) => {
                joint.region_histograms(self.cells, labels.view(), objects)?
            }
            None => joint.histograms(self.cells)?.insert_axis(Axis(0)),
        })
    }

    /// How many cells it has on a plane of this size, at most.
    pub fn cells(&self, size: Size) -> usize {
        match self.cells {
            Cells::Grid { columns, rows } => columns.saturating_mul(rows),
            Cells::Size { width, height } => {
                size.width.div_ceil(width) * size.height.div_ceil(height)
            }
        }
    }

    /// One code image for each factor.
    pub fn code_images(&self, frame: &Frame) -> Result<Vec<CodeImage>> {
        let images =
            self.bind(frame, self.level)?.into_iter().zip(1..).map(|((pattern, plane), number)| {
                let name = if self.factors.len() > 1 {
                    format!("{}_{number}", self.name)
                } else {
                    self.name.clone()
                };
                let codes = pattern.codes(for_patterns(&plane))?;
                Ok(CodeImage { name, codes, labels: pattern.labels()? })
            });
        images.collect()
    }
}
