//! Histograms of one or more patterns, by cell or by labelled region.

use fearless_simd::dispatch;
use ndarray::{Array2, Array3, Array4, ArrayView2, Axis};

use crate::block::Block;
use crate::counter::{Counter, Owners};
use crate::error::require;
use crate::scan::PIXELS_PER_TASK;
use crate::{Cells, Error, Grey, MAX_LENGTH, Pattern, Result};

impl Pattern {
    /// The count of each bin in each cell, as cell rows × cell columns × bins: the paper's
    /// equation 7. No code image is stored.
    pub fn histograms<'a>(&self, image: impl Into<Grey<'a>>, cells: Cells) -> Result<Array3<u32>> {
        Joint::new(self, image).histograms(cells)
    }

    /// Applies this pattern's mapping, at P ≤ 8, to rows of counts by code. One pass without a
    /// mapping can thus serve several.
    pub fn map_counts(&self, by_code: ArrayView2<u32>) -> Result<Array2<u32>> {
        let Some(groups) = self.mapper.groups() else {
            return Err(self.wrong_output("one with a mapping and P up to 8"));
        };
        let (rows, codes) = by_code.dim();
        require(codes == groups.codes, "the length of a row", groups.codes, codes)?;
        let (by_code, bins) = (by_code.as_standard_layout(), self.bins()? as usize);
        let (by_code, mut counts) = (by_code.as_slice().unwrap_or_default(), vec![0; rows * bins]);
        dispatch!(self.level, _ => {
            let total: u64 = by_code.iter().map(|&count| u64::from(count)).sum();
            require(total <= u32::MAX.into(), "the sum of the counts", "under 2^32", total)?;
            groups.add(by_code, &mut counts);
            Ok(Array2::from_shape_vec((rows, bins), counts).expect("bins for each row"))
        })
    }
}

/// Patterns counted together, each on its own image: a bin for every combination of their bins,
/// with the last pattern's varying fastest.
///
/// ```
/// use micropat_patterns::{Cells, Joint, Mapping, Operator, Pattern, Ring};
///
/// let image = ndarray::Array2::from_elem((8, 8), 200u8);
/// let shape = Pattern::new(Operator::Lbp, Ring::UNIT)?.with_mapping(Mapping::Riu2)?;
/// let bright = Pattern::new(Operator::Level { levels: 2, low: 0.0, high: 256.0 }, Ring::UNIT)?;
///
/// let counts = Joint::new(&shape, image.view()).and(&bright, image.view()).histograms(Cells::WHOLE)?;
/// assert_eq!(counts[[0, 0, 8 * 2 + 1]], 64);
/// # Ok::<(), micropat_patterns::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Joint<'p, 'a> {
    factors: Vec<(&'p Pattern, Grey<'a>)>,
}

impl<'p, 'a> Joint<'p, 'a> {
    /// One pattern alone.
    pub fn new(pattern: &'p Pattern, image: impl Into<Grey<'a>>) -> Self {
        Self { factors: vec![(pattern, image.into())] }
    }

    /// Adds a pattern on an image of the same size.
    pub fn and(mut self, pattern: &'p Pattern, image: impl Into<Grey<'a>>) -> Self {
        self.factors.push((pattern, image.into()));
        self
    }

    /// The count of each bin in each cell, as cell rows × cell columns × bins.
    pub fn histograms(&self, cells: Cells) -> Result<Array3<u32>> {
        Ok(self.count(cells, None, 1)?.index_axis_move(Axis(0), 0))
    }

    /// The histograms of each of `regions` objects in one pass, as regions × cell rows × cell
    /// columns × bins. `labels` has the image's size and holds 1 to `regions` inside the objects
    /// and 0 elsewhere.
    pub fn region_histograms(
        &self,
        cells: Cells,
        labels: ArrayView2<u32>,
        regions: usize,
    ) -> Result<Array4<u32>> {
        self.require_size("mask", (labels.ncols(), labels.nrows()))?;
        let largest = labels.fold(0, |largest, &label| label.max(largest));
        require(
            largest as usize <= regions,
            "a label",
            format_args!("at most {regions}"),
            largest,
        )?;
        let with_outside = self.count(cells, Some(labels), regions.saturating_add(1))?;
        Ok(with_outside.slice_axis_move(Axis(0), (1..).into()))
    }

    fn size(&self) -> (usize, usize) {
        self.factors[0].1.size()
    }

    fn require_size(&self, what: &'static str, size: (usize, usize)) -> Result<()> {
        let image = self.size();
        if size == image { Ok(()) } else { Err(Error::SizeMismatch { what, size, image }) }
    }

    /// The pixels that every pattern codes.
    fn area(&self) -> Result<Block> {
        let size @ (width, height) = self.size();
        let fits = u32::try_from(width * height).is_ok();
        require(fits, "the image", "under 2^32 pixels", format_args!("{width}x{height}"))?;
        let (mut inset, mut margin) = (0, 0);
        for (pattern, image) in &self.factors {
            self.require_size("joined image", image.size())?;
            let area = pattern.area(size)?;
            (inset, margin) = (inset.max(area.rows.start), margin.max(area.margin));
        }
        Ok(Block { rows: inset..height - inset, columns: inset..width - inset, margin })
    }

    fn count(
        &self,
        cells: Cells,
        labels: Option<ArrayView2<u32>>,
        sets: usize,
    ) -> Result<Array4<u32>> {
        let area = self.area()?;
        let [across, down] = cells.edges(&area, self.size())?;
        let (rows, columns) = (down.len() - 1, across.len() - 1);
        let cells = sets.saturating_mul(rows * columns);
        let mut bins = 1u64;
        for (pattern, _) in &self.factors {
            bins = bins.saturating_mul(pattern.bins()?);
        }
        if bins.saturating_mul(cells as u64) > MAX_LENGTH as u64 {
            return Err(Error::TooLong { cells, bins });
        }

        let counter = Counter { factors: &self.factors, bins: bins as usize };
        let owners = Owners {
            across: &across,
            down: &down,
            labels: labels.as_ref().map(|labels| labels.view()),
        };
        let most_tasks = 4 * (rayon::current_num_threads() - 1);
        let tasks = most_tasks.min(area.rows.len() * area.columns.len() / PIXELS_PER_TASK);
        let mut counts = vec![0; cells * counter.bins];
        counter.share(area, owners, tasks, &mut counts)?;
        Ok(Array4::from_shape_vec((sets, rows, columns, counter.bins), counts)
            .expect("one histogram for each cell"))
    }
}
