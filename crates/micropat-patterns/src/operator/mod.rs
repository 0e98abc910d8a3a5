//! The operators. Each is a [`Rule`](crate::rule::Rule) in a file of its own, named once in
//! [`Operator::kernel`].

mod cdp;
mod contrast;
mod lbp;
mod ldp;
mod level;
mod ltp;
mod magnitude;
mod sobel_lbp;
mod variance;

use std::sync::Arc;

use crate::Result;
use crate::sampler::Kernel;

pub use ldp::Direction;
pub use ltp::Side;

/// How a centre pixel c and its neighbours gₚ become a code. Thresholds are in pixel values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operator {
    /// The Local Binary Pattern: bit p is set when gₚ ≥ c.
    Lbp,
    /// The Circular Derivative Pattern of Zhao, Gao and Caelli.
    ///
    /// The ring is differenced `order` − 1 times, dₚ ← dₚ₊₁ − dₚ, wrapping round (their equations 1
    /// to 3). Bit p is set when dₚ₊₁ × dₚ ≥ 0 (equations 4 and 5). The centre plays no part.
    Cdp {
        /// From 2 to 8.
        order: u32,
    },
    /// One direction of the Local Derivative Pattern.
    ///
    /// The image is differenced `order` − 1 times: each pixel minus the next in `direction`. Bit p
    /// is set when the results at the centre and at neighbour p have a product ≤ 0.
    Ldp {
        /// From 2 to 8.
        order: u32,
        /// Where the next pixel lies.
        direction: Direction,
    },
    /// One half of Sobel-LBP: the LBP of the image's signed 3×3 Sobel response.
    SobelLbp {
        /// The direction in which a rise in brightness is positive.
        direction: Direction,
    },
    /// One half of the Local Ternary Pattern: bit p is set when gₚ is at least `threshold` above
    /// c, or below it.
    Ltp {
        /// The smallest difference that counts.
        threshold: f64,
        /// Which half.
        side: Side,
    },
    /// The magnitude pattern of the Completed LBP: bit p is set when |gₚ − c| ≥ `threshold`.
    Magnitude {
        /// CLBP takes the image's mean [`Deviation`](Self::Deviation). `None` takes each pixel's
        /// own, which makes a code depend on its neighbourhood alone.
        threshold: Option<f64>,
    },
    /// The pixel's [`Deviation`](Self::Deviation) in `levels` steps, equal on a log scale.
    Contrast {
        /// From 2 to 64.
        levels: u32,
        /// The deviation at which level 1 begins.
        low: f64,
        /// The deviation at which the last level would end if it were not open.
        high: f64,
    },
    /// The centre's own value in `levels` equal steps. Values outside join the nearest step.
    Level {
        /// From 1 to 65,536.
        levels: u32,
        /// Where the first step begins.
        low: f64,
        /// Where the last step ends.
        high: f64,
    },
    /// The mean of |gₚ − c|: a real number, for [`Pattern::measures`](crate::Pattern::measures).
    Deviation,
    /// The variance of the gₚ: a real number, for [`Pattern::measures`](crate::Pattern::measures).
    Variance,
}

impl Operator {
    /// The same operator for an image in which each value v has become `scale` × v + `offset`.
    pub fn rescaled(mut self, scale: f64, offset: f64) -> Self {
        match &mut self {
            Self::Ltp { threshold, .. } | Self::Magnitude { threshold: Some(threshold) } => {
                *threshold *= scale
            }
            Self::Contrast { low, high, .. } => (*low, *high) = (*low * scale, *high * scale),
            Self::Level { low, high, .. } => {
                (*low, *high) = (*low * scale + offset, *high * scale + offset)
            }
            _ => {}
        }
        self
    }

    pub(crate) fn kernel(self) -> Result<Arc<dyn Kernel>> {
        Ok(match self {
            Self::Lbp => Arc::new(lbp::Lbp),
            Self::Cdp { order } => Arc::new(cdp::Cdp::new(order)?),
            Self::Ldp { order, direction } => Arc::new(ldp::Ldp::new(order, direction)?),
            Self::SobelLbp { direction } => Arc::new(sobel_lbp::SobelLbp(direction)),
            Self::Ltp { threshold, side } => Arc::new(ltp::Ltp::new(threshold, side)?),
            Self::Magnitude { threshold: Some(threshold) } => {
                Arc::new(magnitude::Magnitude::new(threshold)?)
            }
            Self::Magnitude { threshold: None } => Arc::new(magnitude::LocalMagnitude),
            Self::Contrast { levels, low, high } => {
                Arc::new(contrast::Contrast::new(levels, low, high)?)
            }
            Self::Level { levels, low, high } => Arc::new(level::Level::new(levels, low, high)?),
            Self::Deviation => Arc::new(contrast::Deviation),
            Self::Variance => Arc::new(variance::Variance),
        })
    }
}
