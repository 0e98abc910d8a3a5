//! Images with a code or a measure for each pixel.

use fearless_simd::dispatch;
use ndarray::Array2;
use rayon::prelude::*;

use crate::block::Block;
use crate::error::require;
use crate::mapping::to_labels;
use crate::rule::Output;
use crate::scan::PIXELS_PER_TASK;
use crate::scratch::{Scratch, with_scratch};
use crate::steps::map_row;
use crate::{Border, Grey, Pattern, Result};

/// An element of a code image: `u8`, `u16` or `u32`.
pub trait Code: Copy + Default + Send + Into<u32> {
    /// The low bits of `label`.
    fn from_label(label: u32) -> Self;

    /// Not generic, so that the loops are compiled once, in this crate.
    #[doc(hidden)]
    fn image(pattern: &Pattern, image: Grey) -> Result<Array2<Self>>;
}

macro_rules! impl_code {
    ($($code:ty),*) => {$(
        impl Code for $code {
            #[inline(always)]
            fn from_label(label: u32) -> Self {
                label as Self
            }

            #[inline(never)]
            fn image(pattern: &Pattern, image: Grey) -> Result<Array2<Self>> {
                pattern.map_image(image, Self::from_label)
            }
        }
    )*};
}
impl_code!(u8, u16, u32);

impl Pattern {
    /// The label of each pixel, in any type that holds them all.
    ///
    /// The result has the image's size, less the ring's reach on each side with [`Border::Valid`].
    /// The image must hold one whole ring, except with [`Border::Zero`].
    pub fn codes<'a, C: Code>(&self, image: impl Into<Grey<'a>>) -> Result<Array2<C>> {
        let largest = self.labels()? - 1;
        let fits = largest <= u64::from(C::from_label(u32::MAX).into());
        require(
            fits,
            "the code type",
            format_args!("wide enough for {largest}"),
            std::any::type_name::<C>(),
        )?;
        C::image(self, image.into())
    }

    /// The value at each pixel of an operator that gives real numbers, laid out as the codes are.
    pub fn measures<'a>(&self, image: impl Into<Grey<'a>>) -> Result<Array2<f32>> {
        if self.kernel.output() != Output::Measure {
            return Err(self.wrong_output("Deviation or Variance"));
        }
        self.measure_image(image.into())
    }

    #[inline(never)]
    fn measure_image(&self, image: Grey) -> Result<Array2<f32>> {
        self.map_image(image, f32::from_bits)
    }

    fn map_image<C: Copy + Default + Send>(
        &self,
        image: Grey,
        convert: impl Fn(u32) -> C + Sync,
    ) -> Result<Array2<C>> {
        let area = match image.size() {
            (width @ 1.., height @ 1..) if self.border == Border::Zero => {
                Block { rows: 0..height, columns: 0..width, margin: self.reach() }
            }
            size => self.area(size)?,
        };
        let (height, width) = (area.rows.len(), area.columns.len());
        let fill = |first_row: usize, out: &mut [C]| {
            let band = Block { rows: first_row..first_row + out.len() / width, ..area.clone() };
            with_scratch(|Scratch { scanner, .. }| {
                for block in band.split() {
                    let codes = scanner.scan(self, image, &block)?.codes;
                    let out = &mut out[(block.rows.start - first_row) * width..];
                    let left = block.columns.start - area.columns.start;
                    dispatch!(self.level, simd => {
                        to_labels(simd, &self.mapper, codes);
                        for (labels, row) in block.code_rows(codes).zip(out.chunks_mut(width)) {
                            map_row(labels, &mut row[left..][..labels.len()], &convert);
                        }
                    });
                }
                Ok(())
            })
        };

        let mut out = vec![C::default(); height * width];
        if out.len() < 2 * PIXELS_PER_TASK || rayon::current_num_threads() == 1 {
            fill(area.rows.start, &mut out)?;
        } else {
            let rows = (PIXELS_PER_TASK / width).max(16 * area.margin);
            out.par_chunks_mut(rows * width)
                .enumerate()
                .try_for_each(|(band, out)| fill(area.rows.start + band * rows, out))?;
        }
        Ok(Array2::from_shape_vec((height, width), out).expect("one code for each pixel"))
    }
}
