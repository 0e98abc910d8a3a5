//! From a chunk's decompressed rows to samples in this machine's byte order.

use super::layout::{Layout, Number, unsupported};
use crate::Result;
use crate::formats::directory::Directory;
use crate::formats::tag::Tag;
use crate::limits::zeros;

#[derive(Clone, Copy)]
pub(super) enum Predictor {
    None,
    /// Each sample is the difference from the pixel to its left.
    Horizontal,
    /// A row holds the first bytes of all its samples, then their second bytes and so on, highest
    /// first, and each byte is such a difference.
    FloatingPoint,
}

impl Predictor {
    pub(super) fn read(directory: &mut Directory, layout: &Layout) -> Result<Self> {
        match directory.number(Tag::Predictor)?.unwrap_or(1) {
            1 => Ok(Self::None),
            2 if layout.bits.is_multiple_of(8) => Ok(Self::Horizontal),
            3 if layout.number == Number::Float => Ok(Self::FloatingPoint),
            other => Err(unsupported(format_args!("predictor {other} for these samples"))),
        }
    }

    pub(super) fn undo(self, rows: &mut [u8], chunk: &Layout, big_endian: bool) -> Result<()> {
        match chunk.bits {
            8 => self.undo_for::<1>(rows, chunk, big_endian),
            16 => self.undo_for::<2>(rows, chunk, big_endian),
            32 => self.undo_for::<4>(rows, chunk, big_endian),
            64 => self.undo_for::<8>(rows, chunk, big_endian),
            // Packed samples have no byte order.
            _ => Ok(()),
        }
    }

    /// For samples of `N` bytes.
    fn undo_for<const N: usize>(
        self,
        rows: &mut [u8],
        chunk: &Layout,
        big_endian: bool,
    ) -> Result<()> {
        let samples = rows.as_chunks_mut::<N>().0;
        match self {
            Self::None => to_native(samples, big_endian),
            Self::Horizontal => {
                to_native(samples, big_endian);
                for row in samples.chunks_exact_mut(chunk.row_samples()) {
                    accumulate(row, chunk.interleaved);
                }
            }
            Self::FloatingPoint => {
                let mut bytes = zeros(chunk.row_length())?;
                for row in samples.chunks_exact_mut(chunk.row_samples()) {
                    bytes.copy_from_slice(row.as_flattened());
                    accumulate::<1>(bytes.as_chunks_mut().0, chunk.interleaved);
                    gather(&bytes, row);
                    to_native(row, true);
                }
            }
        }
        Ok(())
    }
}

fn to_native<const N: usize>(samples: &mut [[u8; N]], big_endian: bool) {
    if big_endian != cfg!(target_endian = "big") {
        samples.iter_mut().for_each(|sample| sample.reverse());
    }
}

/// Turns the differences between samples that are `step` apart into the samples.
fn accumulate<const N: usize>(row: &mut [[u8; N]], step: usize) {
    // Where the low `N` bytes of a `u64` are.
    let low = if cfg!(target_endian = "big") { 8 - N } else { 0 };
    for channel in 0..step {
        let mut sum = 0_u64;
        for sample in row[channel..].iter_mut().step_by(step) {
            let mut wide = [0; 8];
            wide[low..][..N].copy_from_slice(sample);
            sum = sum.wrapping_add(u64::from_ne_bytes(wide));
            sample.copy_from_slice(&sum.to_ne_bytes()[low..][..N]);
        }
    }
}

/// Gives each sample one byte from each of the `N` parts of `bytes`.
fn gather<const N: usize>(bytes: &[u8], row: &mut [[u8; N]]) {
    let parts: [&[u8]; N] = std::array::from_fn(|part| &bytes[part * row.len()..][..row.len()]);
    for (index, sample) in row.iter_mut().enumerate() {
        *sample = parts.map(|part| part[index]);
    }
}
