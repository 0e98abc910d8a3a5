//! Runs a pattern over an image block by block, reusing its buffers.

use fearless_simd::dispatch;

use crate::block::{self, Block};
use crate::lanes::Real;
use crate::sampler::{Job, Kernel};
use crate::steps::{CACHE_LINE, SLACK, STEP};
use crate::{Border, Grey, Pattern, Result};

/// Work below this many pixels is not worth handing to another thread.
pub(crate) const PIXELS_PER_TASK: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Scanner {
    pixels: Pixels,
    codes: [Vec<u32>; 2],
}

#[derive(Default)]
struct Pixels {
    narrow: Copies<f32>,
    wide: Copies<f64>,
}

#[derive(Default)]
struct Copies<F> {
    plain: Vec<F>,
    filtered: Vec<F>,
}

/// A block whose pixels are still at hand.
pub(crate) struct Scan<'s, 'a> {
    /// The raw codes, in the block's flat layout, and zeros up to a whole number of steps.
    pub codes: &'s mut [u32],
    /// As long as `codes`.
    pub spare: &'s mut [u32],
    block: &'s Block,
    pixels: &'s mut Pixels,
    loaded: Option<Load<'a>>,
}

/// What decides a block's copy.
#[derive(Clone, Copy)]
struct Load<'a> {
    image: Grey<'a>,
    border: Border,
    narrow: bool,
}

impl Scanner {
    pub fn scan<'s, 'a>(
        &'s mut self,
        pattern: &Pattern,
        image: Grey<'a>,
        block: &'s Block,
    ) -> Result<Scan<'s, 'a>> {
        let len = (block.span() + STEP).next_multiple_of(SLACK);
        let [codes, spare] = self.codes.each_mut().map(|buffer| aligned(buffer, len));
        let mut scan = Scan { codes, spare, block, pixels: &mut self.pixels, loaded: None };
        scan.beside(pattern, image)?;
        std::mem::swap(&mut scan.codes, &mut scan.spare);
        Ok(scan)
    }
}

impl<'a> Scan<'_, 'a> {
    /// The codes so far, and those of another pattern, which replace `spare`.
    pub fn beside(
        &mut self,
        pattern: &Pattern,
        image: Grey<'a>,
    ) -> Result<(&mut [u32], &mut [u32])> {
        let narrow = matches!(image, Grey::U8(_)) && pattern.kernel.exact_in_f32();
        let (block, border) = (self.block, pattern.border);
        let last = self.loaded.replace(Load { image, border, narrow });
        let is_loaded = last.is_some_and(|last| {
            last.image.is(&image) && last.border == border && last.narrow == narrow
        });
        let image = (!is_loaded).then_some(image);
        if narrow {
            self.pixels.narrow.run(pattern, image, block, self.spare, Kernel::run_f32)?;
        } else {
            self.pixels.wide.run(pattern, image, block, self.spare, Kernel::run_f64)?;
        }
        // Mappings work in whole steps too, and must not meet what an earlier pattern left.
        self.spare[block.span()..].fill(0);
        Ok((self.codes, self.spare))
    }
}

impl<F: Real> Copies<F> {
    /// Without an image, it runs on the copy that it made last.
    fn run(
        &mut self,
        pattern: &Pattern,
        image: Option<Grey>,
        block: &Block,
        codes: &mut [u32],
        kernel: fn(&(dyn Kernel + 'static), Job<F>),
    ) -> Result<()> {
        let Pattern { level, sampler, filter, .. } = pattern;
        // The sampler reads a vector past its last step.
        let mut pixels = aligned(&mut self.plain, block.padded_len() + SLACK + CACHE_LINE);
        if let Some(image) = image {
            dispatch!(*level, simd => block::load(simd, image, block, pattern.border, pixels))?;
        }
        if !filter.is_empty() {
            let (out, reach) = (aligned(&mut self.filtered, pixels.len()), pattern.filter_reach());
            dispatch!(*level, simd => block::filter(simd, filter, reach, block, pixels, out));
            pixels = out;
        }
        kernel(&*pattern.kernel, Job { level: *level, sampler, block, pixels, codes });
        Ok(())
    }
}

/// `len` elements of `buffer` that start on a cache line.
fn aligned<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    let spare = CACHE_LINE / size_of::<T>();
    if buffer.len() < len + spare {
        buffer.resize(len + spare, T::default());
    }
    let skip = buffer.as_ptr().align_offset(CACHE_LINE).min(spare);
    &mut buffer[skip..][..len]
}
