//! What a model learns from.

use std::borrow::Cow;
use std::iter::repeat_n;

use ndarray::{Array2, ArrayView2, Axis};

use crate::copies::originals;
use crate::error::{Result, require};
use crate::projection::in_own_span;
use crate::sampling::Classes;

/// A label needs this many examples before they say how widely it spreads.
pub(crate) const MIN_MEMBERS: usize = 3;

/// Labelled histograms, with the differences between them that should not matter.
#[derive(Clone, Debug, Default)]
pub struct Examples {
    /// The square roots of the histograms.
    pub(crate) roots: Array2<f32>,
    /// The class of each row of `roots`.
    pub(crate) classes: Vec<usize>,
    pub(crate) nuisance: Array2<f32>,
    /// For each row of `nuisance`, the first row of `roots` that its image has.
    owners: Vec<usize>,
    numbering: Classes,
}

impl Examples {
    /// Adds the histograms of one image, a row for each of its objects. Each row of `nuisance` is a
    /// difference between the square roots of two views of that image; not every reduction needs any.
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
        self.owners.extend(repeat_n(self.len(), nuisance.nrows()));
        self.classes.extend(repeat_n(self.numbering.of(label), histograms.nrows()));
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

    /// The label of each class.
    pub(crate) fn names(&self) -> Vec<&str> {
        self.numbering.labels()
    }

    /// The rows of each class. A class that was [selected](Self::select) away has none.
    pub(crate) fn by_class(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.labels()];
        (0..).zip(&self.classes).for_each(|(row, &class)| groups[class].push(row));
        groups
    }

    /// The wanted rows, with their nuisance.
    pub(crate) fn select(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let rows = Vec::from_iter((0..self.len()).filter(|&row| wanted(row)));
        let owned = |(at, owner)| Some((at, rows.binary_search(owner).ok()?));
        let (views, owners): (Vec<_>, _) = self.owners.iter().enumerate().filter_map(owned).unzip();
        Self {
            roots: self.roots.select(Axis(0), &rows),
            classes: rows.iter().map(|&row| self.classes[row]).collect(),
            nuisance: self.nuisance.select(Axis(0), &views),
            owners,
            numbering: self.numbering.clone(),
        }
    }

    /// The same distances in fewer columns, if that halves their number.
    pub(crate) fn narrowed(&self) -> Option<Self> {
        if 2 * (self.len() + self.nuisance.nrows()) > self.roots.ncols() {
            return None;
        }
        let mut all = &self.roots - &self.roots.mean_axis(Axis(0))?;
        all.append(Axis(0), self.nuisance.view()).ok()?;
        let all = in_own_span(all.view())?;
        let (roots, nuisance) = all.view().split_at(Axis(0), self.len());
        Some(Self {
            roots: roots.to_owned(),
            classes: self.classes.clone(),
            nuisance: nuisance.to_owned(),
            owners: self.owners.clone(),
            numbering: self.numbering.clone(),
        })
    }

    /// With only the first of those that are copies or near copies of each other under one label.
    pub(crate) fn without_copies(&self) -> Result<Cow<'_, Self>> {
        let originals = self.originals()?;
        Ok(match originals.iter().copied().eq(0..self.len()) {
            true => Cow::Borrowed(self),
            false => Cow::Owned(self.select(|row| originals[row] == row)),
        })
    }

    /// For each row, the first of its label that it is a copy or a near copy of, or else itself.
    pub(crate) fn originals(&self) -> Result<Vec<usize>> {
        let mut all = Vec::from_iter(0..self.len());
        for rows in self.by_class().into_iter().filter(|rows| rows.len() > 1) {
            let within = originals(self.roots.select(Axis(0), &rows).view())?;
            rows.iter().zip(within).for_each(|(&row, at)| all[row] = rows[at]);
        }
        Ok(all)
    }
}
