//! A mask before its objects are numbered.

use std::collections::BTreeSet;

use ndarray::Array2;

use crate::ycbcr;

/// The key of pixels that belong to no object. Zero will not do: it can be an object's index.
pub(super) const OUTSIDE: u32 = u32::MAX;

/// A key for each pixel, which pixels of one object share.
pub(super) struct Levels {
    pub keys: Array2<u32>,
    pub kind: Kind,
    /// Whether the file held shares between 0 and 1, which are now grey levels up to 255.
    pub fractional: bool,
}

/// What the keys are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Grey,
    Colour,
    Index,
}

impl Levels {
    /// How bright a key is.
    pub(super) fn brightness(&self, key: u32) -> u32 {
        let [_, r, g, b] = key.to_be_bytes();
        match self.kind {
            _ if key == OUTSIDE => 0,
            Kind::Colour => ycbcr::fixed_point(r.into(), g.into(), b.into(), 0)[0].unsigned_abs(),
            Kind::Grey | Kind::Index => key,
        }
    }
}

/// The keys of all objects, in ascending order.
pub(super) fn distinct(keys: &Array2<u32>) -> Vec<u32> {
    let mut previous = OUTSIDE;
    let run_starts =
        keys.iter().copied().filter(|&key| std::mem::replace(&mut previous, key) != key);
    let mut found = BTreeSet::new();
    found.extend(run_starts.filter(|&key| key != OUTSIDE));
    found.into_iter().collect()
}
