//! Local contrast: the mean distance from a centre to its neighbours, as it is or in levels.

use fearless_simd::{Select, Simd};

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::rule::{Output, Rule};

#[derive(Debug)]
pub(super) struct Deviation;

impl Rule for Deviation {
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        (centre.spread(ring) / centre.filled(ring.len() as f64)).to_bits()
    }

    #[inline(always)]
    fn output(&self) -> Output {
        Output::Measure
    }
}

#[derive(Debug)]
pub(super) struct Contrast {
    /// Where each level but the first begins.
    steps: Vec<f32>,
}

impl Contrast {
    pub fn new(levels: u32, low: f64, high: f64) -> Result<Self> {
        require((2..=64).contains(&levels), "contrast levels", "from 2 to 64", levels)?;
        let range = format_args!("{low} to {high}");
        require(
            0.0 < low && low < high && high.is_finite(),
            "the contrast range",
            "positive and rising",
            range,
        )?;
        let step = |level| low * (high / low).powf(f64::from(level) / f64::from(levels - 1));
        Ok(Self { steps: (0..levels - 1).map(|level| step(level) as f32).collect() })
    }
}

impl Rule for Contrast {
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, ring: &mut [V]) -> V::Bits {
        let deviation = centre.spread(ring) / centre.filled(ring.len() as f64);
        let mut level = centre.filled(0.0);
        for &step in &self.steps {
            level =
                deviation.simd_ge(V::Element::from(step)).select(level + centre.filled(1.0), level);
        }
        level.to_code()
    }

    #[inline(always)]
    fn output(&self) -> Output {
        Output::Levels(self.steps.len() as u32 + 1)
    }
}
