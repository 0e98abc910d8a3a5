//! Groups the 2ᴾ codes of a ring into fewer labels.

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::error::{Result, require};
use crate::groups::Groups;
use crate::steps::SLACK;

/// Which codes share a label, and so a histogram bin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mapping {
    /// Each code is its own label.
    #[default]
    Codes,
    /// This many equal ranges of codes: the label is code × n / 2ᴾ.
    Equal(u32),
    /// A label for each code with at most two transitions, and one for the rest: P(P − 1) + 3 in
    /// all, numbered as scikit-image's `nri_uniform`. It does not suit CDP, whose smooth rings
    /// have four transitions.
    U2,
    /// The number of ones in a code with at most two transitions, and P + 1 for the rest:
    /// scikit-image's `uniform`.
    Riu2,
    /// The smallest rotation of the code: scikit-image's `ror`. Histograms have a bin for each
    /// such value, in rising order, and need P ≤ 24.
    Ri,
    /// CDP's compact mapping, in which a zero bit marks an extremum: a label for each code with 0,
    /// 2 or 4 of them, in rising order, and one for the rest. That is 100 at P=8. It needs P ≤ 16.
    Extrema,
}

/// Up to this P, a table with an entry for each code stays in cache.
const MAX_TABLE_POINTS: u32 = 16;
const MAX_RI_POINTS: u32 = 24;

/// A mapping for one P.
#[derive(Debug)]
pub(crate) struct Mapper {
    mapping: Mapping,
    points: u32,
    ranks: OnceLock<Ranks>,
    groups: OnceLock<Groups>,
}

/// The bins of a mapping that has no formula.
#[derive(Debug)]
struct Ranks {
    /// The codes that stand for the bins, in rising order.
    members: Vec<u32>,
    /// The bin of each code; empty when P is large.
    table: Vec<u32>,
}

impl Mapper {
    pub fn new(mapping: Mapping, points: u32) -> Result<Self> {
        match mapping {
            Mapping::Equal(bins) => {
                let codes = 1u64 << points;
                require(
                    (1..=codes).contains(&bins.into()),
                    "bins",
                    format_args!("from 1 to {codes} at P={points}"),
                    bins,
                )?;
            }
            Mapping::Extrema => require(
                points <= MAX_TABLE_POINTS,
                "P",
                "at most 16 for the extrema mapping",
                points,
            )?,
            _ => {}
        }
        Ok(Self { mapping, points, ranks: OnceLock::new(), groups: OnceLock::new() })
    }

    /// One more than the largest label.
    pub fn labels(&self) -> u64 {
        let points = u64::from(self.points);
        match self.mapping {
            Mapping::Codes | Mapping::Ri => 1 << points,
            Mapping::Equal(bins) => bins.into(),
            Mapping::U2 => points * (points - 1) + 3,
            Mapping::Riu2 => points + 2,
            Mapping::Extrema => self.ranks().members.len() as u64 + 1,
        }
    }

    pub fn bins(&self) -> Result<u64> {
        if self.mapping != Mapping::Ri {
            return Ok(self.labels());
        }
        require(
            self.points <= MAX_RI_POINTS,
            "P",
            "at most 24 for a histogram of ri labels",
            self.points,
        )?;
        Ok(self.ranks().members.len() as u64)
    }

    /// The mapping for counts, if there is one and the codes fit a byte.
    pub fn groups(&self) -> Option<&Groups> {
        let tabulate = || {
            let mut table: Vec<u32> = (0..1 << self.points).collect();
            dispatch!(Level::baseline(), simd => to_bins(simd, self, &mut table));
            Groups::new(&table, self.bins().unwrap_or(1) as u32 - 1)
        };
        (self.mapping != Mapping::Codes && self.points <= u8::BITS)
            .then(|| self.groups.get_or_init(tabulate))
    }

    fn ranks(&self) -> &Ranks {
        self.ranks.get_or_init(|| {
            let (points, by_rotation) = (self.points, self.mapping == Mapping::Ri);
            let is_member = |&code: &u32| match by_rotation {
                true => (1..points).all(|by| rotate(code, by, points) >= code),
                false => matches!(points - code.count_ones(), 0 | 2 | 4),
            };
            let members: Vec<u32> = (0..1 << points).filter(is_member).collect();
            let member = |code| {
                if by_rotation { smallest_rotation(code, points) } else { code }
            };
            let tabled = if points <= MAX_TABLE_POINTS { 1 << points } else { 0 };
            let table = (0..tabled).map(|code| rank(&members, member(code))).collect();
            Ranks { members, table }
        })
    }
}

/// Replaces codes by their labels.
#[simd]
pub(crate) fn to_labels<S: Simd>(_: S, mapper: &Mapper, codes: &mut [u32]) {
    let points = mapper.points;
    match mapper.mapping {
        Mapping::Codes => {}
        Mapping::Equal(bins) if bins.is_power_of_two() && bins > 1 => {
            replace(codes, |code| code >> (points - bins.ilog2()))
        }
        Mapping::Equal(bins) => {
            replace(codes, |code| ((u64::from(code) * u64::from(bins)) >> points) as u32)
        }
        Mapping::U2 => replace(
            codes,
            #[inline(always)]
            |code| u2(code, points),
        ),
        Mapping::Riu2 => replace(
            codes,
            #[inline(always)]
            |code| riu2(code, points),
        ),
        Mapping::Ri => {
            // Rotating a whole chunk at a time is what lets this loop vectorise.
            for chunk in codes.as_chunks_mut::<SLACK>().0 {
                let original = *chunk;
                for by in 1..points {
                    for (least, &code) in chunk.iter_mut().zip(&original) {
                        *least = rotate(code, by, points).min(*least);
                    }
                }
            }
        }
        Mapping::Extrema => look_up(codes, &mapper.ranks().table),
    }
}

/// Replaces codes by their histogram bins, which differ from the labels only for `ri`.
#[simd]
pub(crate) fn to_bins<S: Simd>(simd: S, mapper: &Mapper, codes: &mut [u32]) {
    if mapper.mapping != Mapping::Ri {
        return to_labels(simd, mapper, codes);
    }
    let Ranks { members, table } = mapper.ranks();
    if table.is_empty() {
        to_labels(simd, mapper, codes);
        replace(codes, |label| rank(members, label));
    } else {
        look_up(codes, table);
    }
}

#[inline(always)]
fn replace(codes: &mut [u32], map: impl Fn(u32) -> u32) {
    for code in codes {
        *code = map(*code);
    }
}

#[inline(always)]
fn look_up(codes: &mut [u32], table: &[u32]) {
    let last = table.len() - 1;
    replace(codes, |code| table[last.min(code as usize)]);
}

/// The position of `code` among `members`, or the one after the last.
fn rank(members: &[u32], code: u32) -> u32 {
    members.binary_search(&code).unwrap_or(members.len()) as u32
}

#[inline(always)]
fn rotate(code: u32, by: u32, points: u32) -> u32 {
    (code << by | code >> (points - by)) & (u32::MAX >> (32 - points))
}

fn smallest_rotation(code: u32, points: u32) -> u32 {
    (1..points).map(|by| rotate(code, by, points)).fold(code, u32::min)
}

/// The lowest bit of each circular run of ones.
#[inline(always)]
fn run_starts(code: u32, points: u32) -> u32 {
    code & !(code << 1 | code >> (points - 1))
}

#[inline(always)]
fn riu2(code: u32, points: u32) -> u32 {
    let starts = run_starts(code, points);
    if starts & starts.wrapping_sub(1) == 0 { code.count_ones() } else { points + 1 }
}

#[inline(always)]
fn u2(code: u32, points: u32) -> u32 {
    let (starts, ones) = (run_starts(code, points), code.count_ones());
    let below_start = starts.wrapping_sub(1);
    let turns = if starts <= 1 { 0 } else { points - below_start.count_ones() };
    if code == 0 {
        0
    } else if starts & below_start == 0 {
        1 + (ones - 1) * points + turns
    } else {
        points * (points - 1) + 2
    }
}
