//! The one accumulator: shares an area among threads, and counts the bins of its pixels.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x16};
use fearless_simd_macros::simd;
use ndarray::{ArrayView2, aview_mut1, s};

use crate::block::Block;
use crate::groups::Groups;
use crate::mapping::to_bins;
use crate::scan::{Scan, Scanner};
use crate::scratch::{COPIES, Scratch, with_scratch};
use crate::steps::STEP;
use crate::{Grey, Pattern, Result};

/// Large cells are counted here. Any 16-bit index fits, so an increment needs no bounds check.
type Table = [[u32; COPIES]; 1 << u16::BITS];

/// The entry of the table that takes the codes of a block's margin.
const IGNORED: u16 = u16::MAX;

/// An entry of the table is worth clearing and adding up if it stands for this many pixels.
const PIXELS_PER_ENTRY: usize = 2;

/// Which histogram a pixel counts in: that of its cell, in the set that its label names.
#[derive(Clone, Copy)]
pub(crate) struct Owners<'a> {
    pub across: &'a [usize],
    pub down: &'a [usize],
    pub labels: Option<ArrayView2<'a, u32>>,
}

pub(crate) struct Counter<'j, 'p, 'a> {
    pub factors: &'j [(&'p Pattern, Grey<'a>)],
    /// The product of the factors' bins.
    pub bins: usize,
}

enum Counts<'c> {
    Table(&'c mut Table),
    InPlace(&'c mut [u32]),
}

impl<'a> Counter<'_, '_, 'a> {
    /// Halves the area until there are enough tasks, between rows of cells where it can.
    pub fn share(
        &self,
        area: Block,
        owners: Owners,
        tasks: usize,
        counts: &mut [u32],
    ) -> Result<()> {
        if tasks < 2 || area.rows.len() < 2 {
            return self.count(&area, owners, counts);
        }
        let half = |rows: Range<usize>, owners, counts: &mut [u32]| {
            self.share(Block { rows, ..area.clone() }, owners, tasks / 2, counts)
        };
        let Range { start, end } = area.rows;
        let Owners { across, down, labels } = owners;
        if labels.is_none() && down.len() > 2 {
            let middle = down.len() / 2;
            let above = Owners { down: &down[..=middle], ..owners };
            let below = Owners { down: &down[middle..], ..owners };
            let (upper, lower) = counts.split_at_mut(middle * (across.len() - 1) * self.bins);
            let (upper, lower) = rayon::join(
                || half(start..down[middle], above, upper),
                || half(down[middle]..end, below, lower),
            );
            return upper.and(lower);
        }
        // Each task now needs counters of its own, which must not outweigh its pixels.
        if counts.len() > area.rows.len() * area.columns.len() {
            return self.count(&area, owners, counts);
        }
        let (middle, mut more) = (start.midpoint(end), vec![0; counts.len()]);
        let (upper, lower) = rayon::join(
            || half(start..middle, owners, counts),
            || half(middle..end, owners, &mut more),
        );
        add(counts, &more);
        upper.and(lower)
    }

    /// Goes through the table with one row of cells at a time, or with all the cells of a mask.
    /// Small cells are counted in place.
    fn count(&self, area: &Block, owners: Owners, counts: &mut [u32]) -> Result<()> {
        let bands = if owners.labels.is_some() { 1 } else { owners.down.len() - 1 };
        let (cells, pixels) =
            (counts.len() / bands / self.bins, area.rows.len() * area.columns.len());
        let room = usize::from(IGNORED).min(pixels / bands / PIXELS_PER_ENTRY) / cells;

        // With room for them, the last factor's codes are mapped once for a cell, after counting.
        let last = self.factors[self.factors.len() - 1].0;
        let others = self.bins / last.bins()? as usize;
        let groups = last.mapper.groups().filter(|groups| groups.codes * others <= room);
        let cell_len = groups.map_or(self.bins, |groups| groups.codes * others);

        with_scratch(|Scratch { scanner, offsets, table, sums }| {
            offsets.resize(owners.across[0], 0);
            for (cell, &end) in owners.across[1..].iter().enumerate() {
                offsets.resize(end, (cell * cell_len) as u32);
            }
            offsets.extend([0; STEP]);
            let mut count = |area: &Block, owners, mut counts: Counts| {
                area.split().try_for_each(|block| {
                    let scan = self.scan(scanner, &block, groups)?;
                    let counts = &mut counts;
                    dispatch!(last.level, simd => {
                        let indices = locate(simd, &block, owners, cell_len, offsets, scan, counts);
                        counts.increment(indices);
                    });
                    Ok(())
                })
            };
            if cell_len > room {
                return count(area, owners, Counts::InPlace(counts));
            }

            if table.is_empty() {
                *table = vec![[0; COPIES]; 1 << u16::BITS];
            }
            let table: &mut Table = table.first_chunk_mut().expect("the table has its length");
            let edges = owners.down.windows(owners.down.len() + 1 - bands);
            for (down, counts) in edges.zip(counts.chunks_exact_mut(cells * self.bins)) {
                let rows = area.rows.start.max(down[0])..area.rows.end.min(down[down.len() - 1]);
                table[..cells * cell_len].fill([0; COPIES]);
                count(
                    &Block { rows, ..area.clone() },
                    Owners { down, ..owners },
                    Counts::Table(table),
                )?;
                dispatch!(last.level, _ => {
                    sums.clear();
                    sums.extend(table[..cells * cell_len].iter().map(|copies| copies.iter().sum::<u32>()));
                    match groups {
                        Some(groups) => groups.add(sums, counts),
                        None => add(counts, sums),
                    }
                });
            }
            Ok(())
        })
    }

    /// Each pixel's joint bin. With `groups`, the last factor gives its code instead.
    fn scan<'s>(
        &self,
        scanner: &'s mut Scanner,
        block: &'s Block,
        groups: Option<&Groups>,
    ) -> Result<Scan<'s, 'a>> {
        let unmapped = |factor: usize| groups.filter(|_| factor + 1 == self.factors.len());
        let (first, image) = self.factors[0];
        let mut scan = scanner.scan(first, image, block)?;
        if unmapped(0).is_none() {
            dispatch!(first.level, simd => to_bins(simd, &first.mapper, scan.codes));
        }
        for (factor, &(pattern, image)) in self.factors.iter().enumerate().skip(1) {
            let (bins, digits) = scan.beside(pattern, image)?;
            let radix = unmapped(factor).map_or(pattern.bins()? as usize, |groups| groups.codes);
            dispatch!(pattern.level, simd => {
                if unmapped(factor).is_none() {
                    to_bins(simd, &pattern.mapper, digits);
                }
                append_digits(simd, bins, radix as u32, digits);
            });
        }
        Ok(scan)
    }
}

#[inline(always)]
fn add(counts: &mut [u32], more: &[u32]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
}

#[simd]
fn append_digits<S: Simd>(_: S, bins: &mut [u32], radix: u32, digits: &[u32]) {
    for (bin, digit) in bins.iter_mut().zip(digits) {
        *bin = *bin * radix + digit;
    }
}

/// The index of each pixel's counter. `offsets` has that of each column's cell within a row of cells.
#[inline(always)]
fn locate<'s, S: Simd>(
    simd: S,
    block: &Block,
    owners: Owners,
    cell_len: usize,
    offsets: &[u32],
    Scan { codes: bins, spare: indices, .. }: Scan<'s, '_>,
    counts: &Counts,
) -> &'s [u32] {
    let (width, stride) = (block.columns.len(), block.stride());
    let row_len = ((owners.across.len() - 1) * cell_len) as u32;
    if let Some(labels) = owners.labels {
        let set_len = (owners.down.len() - 1) as u32 * row_len;
        let labels = labels.slice(s![block.rows.clone(), block.columns.clone()]);
        for (bins, labels) in block.code_rows(bins).zip(labels.rows()) {
            aview_mut1(bins).zip_mut_with(&labels, |bin, label| *bin += label * set_len);
        }
    }
    if let ([_, _], [_, _], Counts::Table(_)) = (owners.across, owners.down, counts) {
        let bins = &mut bins[..block.span()];
        for column in width..stride {
            bins.iter_mut().skip(column).step_by(stride).for_each(|bin| *bin = IGNORED.into());
        }
        return bins;
    }

    let offsets =
        offsets[block.columns.start..][..width.next_multiple_of(STEP)].as_chunks::<STEP>().0;
    let mut cell_row = owners.down.partition_point(|&edge| edge <= block.rows.start) - 1;
    for (y, row) in block.rows.clone().enumerate() {
        cell_row += usize::from(owners.down[cell_row + 1] == row);
        let first = u32x16::splat(simd, cell_row as u32 * row_len);
        let bins = bins[y * stride..][..STEP * offsets.len()].as_chunks::<STEP>().0;
        // What a row's last step writes past its end, the next row overwrites.
        let out = indices[y * width..][..STEP * offsets.len()].as_chunks_mut::<STEP>().0;
        for ((out, &bins), &offsets) in out.iter_mut().zip(bins).zip(offsets) {
            *out =
                (first + u32x16::simd_from(simd, bins) + u32x16::simd_from(simd, offsets)).into();
        }
    }
    &indices[..block.rows.len() * width]
}

impl Counts<'_> {
    #[inline(always)]
    fn increment(&mut self, indices: &[u32]) {
        match self {
            Self::Table(table) => unrolled(indices, |turn, index| {
                let count = &mut table[usize::from(index as u16)][turn % COPIES];
                // The ignored entry is never cleared.
                *count = count.wrapping_add(1);
            }),
            Self::InPlace(counts) => unrolled(indices, |_, index| counts[index as usize] += 1),
        }
    }
}

#[inline(always)]
fn unrolled(indices: &[u32], mut visit: impl FnMut(usize, u32)) {
    let (runs, rest) = indices.as_chunks::<STEP>();
    for run in runs {
        run.iter().enumerate().for_each(|(turn, &index)| visit(turn, index));
    }
    rest.iter().for_each(|&index| visit(0, index));
}
