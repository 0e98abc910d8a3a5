//! Telling a channel of data that was tagged as alpha from a cut-out.

use ndarray::{ArrayView3, Axis, Slice};

use crate::formats::{Model, Samples};
use crate::{Sample, depth};

/// At most this many rows, and as many columns, are looked at.
const LINES: usize = 64;

/// Whether there is alpha, and it hides nearly all of the detail in the other channels.
///
/// Detail is a change of colour from one pixel to the next. A cut-out has little where it is clear.
pub(crate) fn hides_picture(samples: &Samples, model: &Model, white: Option<u16>) -> bool {
    let inks = if *model == Model::Cmyk { 4 } else { 3 };
    match samples {
        Samples::U8(samples) => hides_detail(samples.view(), inks, white),
        Samples::U16(samples) => hides_detail(samples.view(), inks, white),
        Samples::F32(samples) => hides_detail(samples.view(), inks, white),
    }
}

/// `inks` is the number of channels that an opaque colour has.
fn hides_detail<T: Sample>(samples: ArrayView3<T>, inks: usize, white: Option<u16>) -> bool {
    let (height, width, channels) = samples.dim();
    if channels == 1 || channels == inks {
        return false;
    }
    let spread =
        |first: isize, length: usize| Slice::new(first, None, length.div_ceil(LINES) as isize);
    let rows = samples.slice_axis(Axis(0), spread(0, height));
    let [left, right] = [0, 1].map(|first| rows.slice_axis(Axis(1), spread(first, width)));
    let (colours, alpha) = left.split_at(Axis(2), channels - 1);
    let opaque = match (depth::white(alpha, white), depth::white(colours, white)) {
        // Float alpha may run to 1, whatever the colours do.
        (Ok(1.0), _) => 1.0,
        (Ok(opaque), Ok(paper)) => opaque.max(paper),
        _ => return false,
    };

    let (mut detail, mut hidden) = (0, 0);
    for (y, x) in ndarray::indices((right.dim().0, right.dim().1)) {
        if (0..channels - 1).any(|channel| left[(y, x, channel)] != right[(y, x, channel)]) {
            detail += 1;
            hidden += usize::from(alpha[(y, x, 0)].into() < opaque / 2.0);
        }
    }
    5 * hidden > 4 * detail && 10 * hidden > alpha.len()
}
