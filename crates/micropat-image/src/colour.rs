//! Interleaved channels to planes of luma and chroma.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use ndarray::{Array2, ArrayView3};

use crate::limits::zeros;
use crate::plane::shaped;
use crate::{Result, Sample, Size};

/// The first `N` of Y, Cb and Cr, from three channels of RGB.
pub(crate) fn convert<T: Sample, const N: usize>(rgb: ArrayView3<T>) -> Result<[Array2<T>; N]> {
    by_runs(rgb, |rgb, mut planes| {
        let done = T::ycbcr_prefix(rgb, &mut planes);
        let rest = planes.map(|plane| &mut plane[done..]);
        dispatch!(Level::new(), simd => scatter(simd, &rgb[done..], rest, T::ycbcr));
    })
}

/// The first `N` of three channels, unchanged.
pub(crate) fn split<T: Sample, const N: usize>(pixels: ArrayView3<T>) -> Result<[Array2<T>; N]> {
    by_runs(pixels, |pixels, planes| {
        dispatch!(Level::new(), simd => scatter(simd, pixels, planes, |pixel| pixel));
    })
}

/// Fills planes from runs of adjacent pixels: the whole image if it is in one piece, else rows.
fn by_runs<T: Sample, const N: usize>(
    pixels: ArrayView3<T>,
    fill: impl Fn(&[[T; 3]], [&mut [T]; N]),
) -> Result<[Array2<T>; N]> {
    let size = Size::of(pixels.shape());
    let mut planes = [const { Vec::new() }; N];
    for plane in &mut planes {
        *plane = zeros(size.pixels())?;
    }
    if let Some(all) = pixels.as_slice() {
        fill(all.as_chunks().0, planes.each_mut().map(Vec::as_mut_slice));
    } else {
        let mut gathered = vec![[T::zeroed(); 3]; size.width];
        for (y, row) in pixels.outer_iter().enumerate() {
            let outputs = planes.each_mut().map(|plane| &mut plane[y * size.width..][..size.width]);
            if let Some(run) = row.as_slice() {
                fill(run.as_chunks().0, outputs);
                continue;
            }
            for (x, pixel) in gathered.iter_mut().enumerate() {
                *pixel = [row[(x, 0)], row[(x, 1)], row[(x, 2)]];
            }
            fill(&gathered, outputs);
        }
    }
    Ok(planes.map(|plane| shaped(size, plane)))
}

#[simd]
fn scatter<S: Simd, T: Copy, const N: usize>(
    _: S,
    pixels: &[[T; 3]],
    planes: [&mut [T]; N],
    convert: impl Fn([T; 3]) -> [T; 3],
) {
    // Blocks keep the pixels in the cache from one plane to the next.
    const BLOCK: usize = 4096;
    let mut planes = planes.map(|plane| plane.chunks_mut(BLOCK));
    for block in pixels.chunks(BLOCK) {
        for (channel, plane) in planes.iter_mut().enumerate() {
            for (output, &pixel) in plane.next().unwrap_or_default().iter_mut().zip(block) {
                *output = convert(pixel)[channel];
            }
        }
    }
}
