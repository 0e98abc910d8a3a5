//! The Local Derivative Pattern (Zhang, Gao, Zhao and Liu, 2010).

use fearless_simd::Simd;

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::ring::Tap;
use crate::rule::Rule;

/// A direction on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// 0°, to the right.
    East,
    /// 45°.
    NorthEast,
    /// 90°, upwards.
    North,
    /// 135°.
    NorthWest,
}

impl Direction {
    /// The row and column offset of the next pixel.
    pub(super) fn step(self) -> (isize, isize) {
        match self {
            Self::East => (0, 1),
            Self::NorthEast => (-1, 1),
            Self::North => (-1, 0),
            Self::NorthWest => (-1, -1),
        }
    }
}

#[derive(Debug)]
pub(super) struct Ldp {
    order: u32,
    direction: Direction,
}

impl Ldp {
    pub fn new(order: u32, direction: Direction) -> Result<Self> {
        require((2..=8).contains(&order), "order", "from 2 to 8", order)?;
        Ok(Self { order, direction })
    }
}

impl Rule for Ldp {
    const BITWISE: bool = true;

    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        centre.pack(
            ring.len(),
            #[inline(always)]
            |p| (ring[p] * centre).simd_le(centre.filled(0.0)),
        )
    }

    fn exact_in_f32(&self) -> bool {
        false
    }

    /// Repeated differences weigh the pixels by binomial coefficients of alternating sign.
    fn filter(&self) -> Vec<Tap> {
        let ((row, column), differences) = (self.direction.step(), self.order as isize - 1);
        let mut weight = 1.0;
        (0..=differences)
            .map(|k| {
                let tap = Tap { row: k * row, column: k * column, weight };
                weight = weight * (k - differences) as f64 / (k + 1) as f64;
                tap
            })
            .collect()
    }
}
