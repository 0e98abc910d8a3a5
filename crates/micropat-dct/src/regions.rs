//! One descriptor for each labelled object in an image.

use ndarray::{Array2, ArrayView2, Zip};

use crate::block::BLOCK;
use crate::kernel::{self, Kind, Units};
use crate::{Error, Grey, Model, Result};

impl Model {
    /// Describes every object of a mask in one scan of the image: row `i` belongs to label `i + 1`.
    ///
    /// `labels` has the image's size, with 0 outside the objects and `1..=count` inside. Blocks lie
    /// on the image's grid. An AC pattern counts when its block is wholly inside an object, a DC
    /// pattern when all its nine blocks are, and each object is normalised by the mean of its own
    /// blocks. Pixels outside an object therefore never affect its row. A histogram is all zeros
    /// when the object is too small to have a pattern of that kind.
    pub fn describe_regions(
        &self,
        image: Grey,
        labels: ArrayView2<u32>,
        count: usize,
    ) -> Result<Array2<f32>> {
        image.validate()?;
        let owners = block_owners(&image, labels, count)?;
        let slots = self.slots();
        let mut counts = zeros::<u64>(count, slots)?;
        let mut descriptors = zeros::<f32>(count, self.dimension())?;

        let units = mean_dcs(&image, &owners, count).map(|mean| self.unit(&image, mean));
        let units = units.collect::<Result<Vec<_>>>()?;
        let units: Vec<_> =
            owners.iter().map(|&owner| object(owner).map_or(1.0, |object| units[object])).collect();

        let inner_owners = Zip::from(owners.windows((3, 3))).map_collect(sole_label);
        let mut scratch = Vec::new();
        kernel::scan(
            self.level,
            &image,
            self.params(),
            Units::PerBlock(&units),
            0..owners.nrows(),
            &mut |patterns| {
                let owners = match patterns.kind {
                    Kind::Ac => owners.row(patterns.row),
                    Kind::Dc => inner_owners.row(patterns.row - 1),
                };
                self.for_each_slot(patterns, &mut scratch, |index, slot| {
                    if let Some(object) = object(owners[index]) {
                        counts[object * slots + slot] += 1;
                    }
                });
            },
        );

        let values = counts.chunks_exact(slots).flat_map(|counts| self.weigh(counts));
        descriptors.iter_mut().zip(values).for_each(|(out, value)| *out = value);
        Ok(Array2::from_shape_vec((count, self.dimension()), descriptors)
            .expect("one row for each object"))
    }
}

/// The index of a label's object.
fn object(label: u32) -> Option<usize> {
    (label as usize).checked_sub(1)
}

/// Checks the mask, and gives each block the label that covers it, or 0.
fn block_owners(image: &Grey, labels: ArrayView2<u32>, count: usize) -> Result<Array2<u32>> {
    let (height, width) = image.dim();
    if labels.dim() != (height, width) {
        return Err(Error::MaskSize {
            mask: (labels.ncols(), labels.nrows()),
            image: (width, height),
        });
    }
    let label = labels.fold(0, |highest, &label| label.max(highest));
    if label as usize > count {
        return Err(Error::Label { label, count });
    }
    Ok(Zip::from(labels.exact_chunks((BLOCK, BLOCK))).map_collect(sole_label))
}

/// The label that fills `patch`, or 0.
fn sole_label(patch: ArrayView2<u32>) -> u32 {
    let first = patch[[0, 0]];
    if patch.iter().all(|&label| label == first) { first } else { 0 }
}

/// The mean DC of each object's blocks, or 0 when it has none.
fn mean_dcs(image: &Grey, owners: &Array2<u32>, count: usize) -> impl Iterator<Item = f64> {
    let mut totals = vec![(0.0, 0_usize); count];
    let mut line = vec![0.0; owners.ncols() * BLOCK];
    for y in 0..owners.nrows() * BLOCK {
        image.read_row(y, &mut line);
        for (pixels, &owner) in line.as_chunks::<BLOCK>().0.iter().zip(owners.row(y / BLOCK)) {
            if let Some(object) = object(owner) {
                let (sum, lines) = &mut totals[object];
                *sum += pixels.iter().copied().map(f64::from).sum::<f64>();
                *lines += 1;
            }
        }
    }
    totals.into_iter().map(|(sum, lines)| sum / (lines / BLOCK).max(1) as f64 / image.dc_unit())
}

/// `width` zeros for each object, or an error where `vec!` would abort.
fn zeros<T: Clone + Default>(count: usize, width: usize) -> Result<Vec<T>> {
    let len = count.saturating_mul(width);
    let mut values = Vec::new();
    values.try_reserve_exact(len).map_err(|_| Error::TooManyObjects(count))?;
    values.resize(len, T::default());
    Ok(values)
}
