//! Binary masks whose edges were smoothed or compressed.
//!
//! Such a mask has many levels, like a label image. They differ in shape: a label fills an area or
//! stands alone, while the levels of a soft edge are slivers that lie against other levels.

use std::collections::HashMap;

use super::levels::{Kind, Levels, OUTSIDE, distinct};
use crate::{Error, Result};

/// A few small numbers are classes, even if one of them is a thin outline.
const FEW_LEVELS: usize = 16;
const SMALL_LEVEL: u32 = 128;

/// Whether most levels, apart from the brightest, consist mostly of slivers.
pub(super) fn is_soft(levels: &Levels) -> bool {
    let values = distinct(&levels.keys);
    let Some(top) = values.iter().copied().max_by_key(|&key| levels.brightness(key)) else {
        return false;
    };
    let are_classes =
        values.len() < FEW_LEVELS && (top < SMALL_LEVEL || levels.kind == Kind::Index);
    if values.len() < 2 || are_classes {
        return false;
    }
    // For each level, its slivers less its other pixels.
    let mut balance = HashMap::<u32, isize>::new();
    for (y, row) in levels.keys.outer_iter().enumerate() {
        let mut run = 0;
        for (x, &key) in row.iter().enumerate().filter(|&(_, &key)| key != OUTSIDE && key != top) {
            run += if is_sliver(levels, y, x) { 1 } else { -1 };
            if row.get(x + 1) != Some(&key) {
                *balance.entry(key).or_default() += std::mem::take(&mut run);
            }
        }
    }
    2 * balance.values().filter(|&&balance| balance > 0).count() > balance.len()
}

/// Whether a pixel touches another level and is in no 2×2 block of its own.
fn is_sliver(levels: &Levels, y: usize, x: usize) -> bool {
    let key = levels.keys[(y, x)];
    let (up, left) = (y.wrapping_sub(1), x.wrapping_sub(1));
    let is_other = |at| levels.keys.get(at).is_some_and(|&other| other != key && other != OUTSIDE);
    [(up, x), (y + 1, x), (y, left), (y, x + 1)].into_iter().any(is_other)
        && ![(up, left), (up, x), (y, left), (y, x)].into_iter().any(|(y, x)| is_flat(levels, y, x))
}

/// Whether there is a 2×2 block of one level with this top left corner.
fn is_flat(levels: &Levels, y: usize, x: usize) -> bool {
    levels.keys.get((y, x)).is_some_and(|key| {
        [(y, x + 1), (y + 1, x), (y + 1, x + 1)]
            .into_iter()
            .all(|at| levels.keys.get(at) == Some(key))
    })
}

/// Cuts the mask at half of the object's level, and says whether that changed it.
///
/// Fails if it is not one object on black: if there are plateaus at other levels, as blurred labels
/// have, or if much of it is neither, as in a photograph.
pub(super) fn harden(levels: &mut Levels) -> Result<bool> {
    let values = distinct(&levels.keys);
    if values.len() < 2 && !levels.fractional {
        return Ok(false);
    }
    let top = if levels.fractional { 255 } else { object_key(levels) };
    let full = u64::from(levels.brightness(top));
    let brightness = levels.keys.mapv(|key| levels.brightness(key));
    let is_inside = |level: u32| 2 * u64::from(level) > full;

    let (mut inside, mut between, mut plateau) = (0_usize, 0, 0);
    for ((y, x), &level) in brightness.indexed_iter() {
        inside += usize::from(is_inside(level));
        if 8 * u64::from(level).min(full.abs_diff(level.into())) > full {
            between += 1;
            plateau += usize::from(is_flat(levels, y, x));
        }
    }
    if 20 * plateau > inside || 4 * between > brightness.len() {
        return Err(Error::BlendedMask);
    }
    levels.keys = brightness.mapv(|level| if is_inside(level) { top } else { OUTSIDE });
    Ok(true)
}

/// The commonest key in the brighter half of the range. Ringing overshoots the object's own level.
fn object_key(levels: &Levels) -> u32 {
    let brightest = levels.keys.fold(0, |most, &key| most.max(levels.brightness(key)));
    let mut counts = HashMap::<u32, usize>::new();
    for &key in levels.keys.iter().filter(|&&key| levels.brightness(key) > brightest / 2) {
        *counts.entry(key).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(key, count)| (count, key)).map_or(OUTSIDE, |(key, _)| key)
}
