//! The arithmetic of full-range Rec. 601 YCbCr, as in JPEG.
//!
//! ```text
//! Y  =  0.299    R + 0.587    G + 0.114    B
//! Cb = −0.168736 R − 0.331264 G + 0.5      B + neutral
//! Cr =  0.5      R − 0.418688 G − 0.081312 B + neutral
//! ```
//!
//! The weights of a row sum to 1 or 0, so each row is G or neutral plus multiples of G − R and
//! G − B. That takes two products for three, and makes grey exact in every sample type.

use fearless_simd::{Level, dispatch, i16x32, i32x16, prelude::*, u8x16, u8x64, u16x32};
use fearless_simd_macros::simd;

/// For Y, Cb and Cr, the weights of G − R and G − B in 65536ths. Y's are those of Pillow.
const WEIGHTS: [[i16; 2]; 3] = [[-19595, -7471], [11059, -32768], [-32768, 5329]];
/// Chroma rounds halves down, so that pure blue and red stay in range.
const ROUNDING: [i32; 3] = [32768, 32767, 32767];

#[inline(always)]
pub(crate) fn fixed_point(r: i32, g: i32, b: i32, neutral: i32) -> [i32; 3] {
    let offset = |plane: usize| {
        let [red, blue] = WEIGHTS[plane];
        ((g - r) * i32::from(red) + (g - b) * i32::from(blue) + ROUNDING[plane]) >> 16
    };
    [g + offset(0), neutral + offset(1), neutral + offset(2)]
}

#[inline(always)]
pub(crate) fn floating_point(r: f32, g: f32, b: f32) -> [f32; 3] {
    let offset = |[red, blue]: [i16; 2]| {
        (g - r) * (f32::from(red) / 65536.0) + (g - b) * (f32::from(blue) / 65536.0)
    };
    [g + offset(WEIGHTS[0]), offset(WEIGHTS[1]), offset(WEIGHTS[2])]
}

/// The inverse, with chroma centred on zero.
pub(crate) fn to_rgb(y: f32, cb: f32, cr: f32) -> [f32; 3] {
    [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb]
}

/// Converts all whole groups of 64 pixels, and says how many pixels that is.
pub(crate) fn convert_bytes<const N: usize>(
    level: Level,
    rgb: &[[u8; 3]],
    planes: &mut [&mut [u8]; N],
) -> usize {
    match level {
        // Named, as the build leaves this level out of `dispatch!`, and SSE2 cannot shuffle bytes.
        #[cfg(target_arch = "x86_64")]
        Level::Sse4_2(simd) => convert_groups(simd, rgb, planes),
        _ => dispatch!(level, simd => convert_groups(simd, rgb, planes)),
    }
}

#[simd]
fn convert_groups<S: Simd, const N: usize>(
    simd: S,
    rgb: &[[u8; 3]],
    planes: &mut [&mut [u8]; N],
) -> usize {
    let groups = rgb.as_chunks::<64>().0;
    for (index, group) in groups.iter().enumerate() {
        let bytes = group.as_flattened();
        let a = convert_sixteen(simd, &bytes[..48]);
        let b = convert_sixteen(simd, &bytes[48..96]);
        let c = convert_sixteen(simd, &bytes[96..144]);
        let d = convert_sixteen(simd, &bytes[144..]);
        for (k, plane) in planes.iter_mut().enumerate() {
            let low: u16x32<S> = a[k].relaxed_narrow(b[k]).bitcast();
            let high: u16x32<S> = c[k].relaxed_narrow(d[k]).bitcast();
            low.relaxed_narrow(high).store_slice(&mut plane[index * 64..][..64]);
        }
    }
    groups.len() * 64
}

/// [`fixed_point`] on 48 bytes of RGB.
#[inline(always)]
fn convert_sixteen<S: Simd>(simd: S, rgb: &[u8]) -> [i32x16<S>; 3] {
    // Each block of 16 bytes holds four pixels, which become R, G, B, G. The last block is loaded
    // four bytes early so as not to read past the end.
    const SPREAD: [u8; 64] = {
        let mut indices = [0; 64];
        let mut i = 0;
        while i < 64 {
            indices[i] = (i % 16 / 4 * 3 + [0, 1, 2, 1][i % 4] + i / 48 * 4) as u8;
            i += 1;
        }
        indices
    };
    let low = u8x16::from_slice(simd, &rgb[..16]).combine(u8x16::from_slice(simd, &rgb[12..28]));
    let high = u8x16::from_slice(simd, &rgb[24..40]).combine(u8x16::from_slice(simd, &rgb[32..48]));
    let spread = low.combine(high).swizzle_dyn_within_blocks(u8x64::from_slice(simd, &SPREAD));
    let pairs: u16x32<S> = spread.bitcast();
    let greens = pairs >> 8;
    let differences: i16x32<S> = (greens - (pairs & 0xff)).bitcast();

    let neutral = i32x16::splat(simd, 128 << 16);
    let mut planes = [greens.bitcast::<i32x16<S>>() << 16, neutral, neutral];
    for (k, plane) in planes.iter_mut().enumerate() {
        let weights = i16x32::from_fn(simd, |lane| WEIGHTS[k][lane % 2]);
        *plane = (differences.pairwise_dot_product(weights) + (*plane + ROUNDING[k])) >> 16;
    }
    planes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_simd_level_follows_the_equations() {
        let levels = (0..=255).step_by(17).chain([1, 2, 127, 128, 254]);
        let levels: Vec<u8> = levels.collect();
        let n = levels.len();
        let rgb: Vec<_> =
            (0..n * n * n).map(|i| [levels[i % n], levels[i / n % n], levels[i / n / n]]).collect();

        let mut machines = vec![Level::new(), Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        {
            machines.extend(Level::new().as_avx2().map(Simd::level));
            machines.extend(Level::new().as_sse4_2().map(Simd::level));
        }
        for level in machines {
            let mut planes = [(); 3].map(|()| vec![0; rgb.len()]);
            let mut outputs = planes.each_mut().map(Vec::as_mut_slice);
            let done = convert_bytes(level, &rgb, &mut outputs);
            assert_eq!(done, rgb.len() / 64 * 64);
            for (i, pixel) in rgb[..done].iter().enumerate() {
                let [r, g, b] = pixel.map(i32::from);
                let expected = [
                    (19595 * r + 38470 * g + 7471 * b + 32768) >> 16,
                    128 + ((-11059 * r - 21709 * g + 32768 * b + 32767) >> 16),
                    128 + ((32768 * r - 27439 * g - 5329 * b + 32767) >> 16),
                ];
                assert_eq!(
                    planes.each_ref().map(|plane| i32::from(plane[i])),
                    expected,
                    "{level:?}"
                );
                assert_eq!(fixed_point(r, g, b, 128), expected);
            }
        }
    }
}
