//! Checks and sorts runs of distances.

use crate::{Error, Result};

pub fn check_finite(distances: &[f32]) -> Result<()> {
    // The first pass vectorises because it never stops early.
    if (distances.iter()).fold(true, |all, distance| all & distance.is_finite()) {
        return Ok(());
    }
    let bad = distances.iter().find(|distance| !distance.is_finite());
    bad.map_or(Ok(()), |&bad| Err(Error::NonFiniteDistance(bad)))
}

pub fn sort(distances: &mut [f32]) {
    /// The length from which a radix sort wins.
    const LONG: usize = 256;
    match distances.len() {
        ..LONG => distances.sort_unstable_by(f32::total_cmp),
        _ => radsort::sort(distances),
    }
}
