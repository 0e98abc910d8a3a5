//! What a model learns from.

use std::iter::repeat_n;

use ndarray::{Array2, ArrayView2, Axis};

use crate::error::{Result, require};
use crate::sampling::Classes;

/// Labelled histograms, with the differences between them that should not matter.
#[derive(Clone, Debug, Default)]
pub struct Examples {
    /// The square roots of the histograms.
    pub(crate) roots: Array2<f32>,
    /// The class of each row of `roots`.
    pub(crate) classes: Vec<usize>,
    pub(crate) nuisance: Array2<f32>,
    nuisance_classes: Vec<usize>,
    numbering: Classes,
}

impl Examples {
    /// Adds the histograms of one image, a row for each of its objects. Each row of `nuisance` is a
    /// difference between the square roots of two views of that image; only whitening needs any.
    pub fn push(
        &mut self,
        label: &str,
        histograms: ArrayView2<f32>,
        nuisance: ArrayView2<f32>,
    ) -> Result<()> {
        require(!histograms.is_empty(), "the number of an example's values", 0)?;
        if self.is_empty() {
            self.roots = Array2::zeros((0, histograms.ncols()));
            self.nuisance = self.roots.clone();
        }
        for width in [histograms.ncols(), nuisance.ncols()] {
            require(width == self.roots.ncols(), "the width of an example", width)?;
        }
        self.roots.append(Axis(0), histograms.sqrt().view()).expect("the widths agree");
        self.nuisance.append(Axis(0), nuisance).expect("the widths agree");
        let class = self.numbering.of(label);
        self.classes.extend(repeat_n(class, histograms.nrows()));
        self.nuisance_classes.extend(repeat_n(class, nuisance.nrows()));
        Ok(())
    }

    /// The number of histograms.
    pub fn len(&self) -> usize {
        self.classes.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    pub(crate) fn labels(&self) -> usize {
        self.numbering.count()
    }

    pub(crate) fn of_classes(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let pick = |rows: &Array2<f32>, classes: &[usize]| {
            let (chosen, classes): (Vec<_>, _) =
                classes.iter().copied().enumerate().filter(|&(_, class)| wanted(class)).unzip();
            (rows.select(Axis(0), &chosen), classes)
        };
        let (roots, classes) = pick(&self.roots, &self.classes);
        let (nuisance, nuisance_classes) = pick(&self.nuisance, &self.nuisance_classes);
        Self { roots, classes, nuisance, nuisance_classes, numbering: self.numbering.clone() }
    }
}
