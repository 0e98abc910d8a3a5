//! The pixel's own value in equal steps, for brightness and colour histograms.

use fearless_simd::Simd;

use crate::error::{Result, require};
use crate::lanes::Lanes;
use crate::rule::{Output, Rule};

#[derive(Debug)]
pub(super) struct Level {
    levels: u32,
    low: f64,
    per_value: f64,
}

impl Level {
    pub fn new(levels: u32, low: f64, high: f64) -> Result<Self> {
        require((1..=1 << 16).contains(&levels), "levels", "from 1 to 65536", levels)?;
        let per_value = f64::from(levels) / (high - low);
        let valid = per_value > 0.0 && (per_value as f32).is_normal() && (low as f32).is_finite();
        require(
            valid,
            "the range of the levels",
            "finite and rising",
            format_args!("{low} to {high}"),
        )?;
        Ok(Self { levels, low, per_value })
    }
}

impl Rule for Level {
    #[inline(always)]
    fn code<S: Simd, V: Lanes<S>>(&self, centre: V, _: &mut [V]) -> V::Bits {
        let level = (centre - centre.filled(self.low)) * centre.filled(self.per_value);
        level
            .max(centre.filled(0.0))
            .min(centre.filled(f64::from(self.levels - 1)))
            .floor()
            .to_code()
    }

    #[inline(always)]
    fn output(&self) -> Output {
        Output::Levels(self.levels)
    }
}
