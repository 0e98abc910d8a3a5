//! One pattern of a channel, with its thresholds scaled to the image.

use std::borrow::Cow;

use fearless_simd::{Level, dispatch};
use ndarray::ArrayView2;

use crate::Result;
use crate::frame::{Component, for_patterns};
use micropat_image::Plane;
use micropat_patterns::{Border, Mapping, Operator, Pattern, Ring};

/// An operator whose thresholds may depend on the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// Thresholds are in 8-bit grey levels; chroma has its neutral at 128.
    Fixed(Operator),
    /// CLBP's magnitudes, against their mean over the image.
    MeanMagnitude,
    /// CLBP's centre, against its mean over the image.
    MeanCentre,
}

/// One pattern of a channel.
#[derive(Clone, Debug)]
pub(crate) struct Factor {
    /// Set where the factor has a plane of its own, whatever its channel's.
    pub component: Option<Component>,
    pub rule: Rule,
    pub ring: Ring,
    pub border: Border,
    pub pattern: Pattern,
    /// The pattern without its mapping, if it is the same for every image and the mapping can be
    /// applied after counting.
    pub unmapped: Option<Pattern>,
    deviation: Pattern,
}

impl Rule {
    pub(super) fn needs_white(self) -> bool {
        matches!(self, Self::Fixed(operator) if operator.rescaled(2.0, 0.0) != operator)
    }
}

impl Factor {
    pub fn new(rule: Rule, ring: Ring, mapping: Mapping, border: Border) -> Result<Self> {
        let operator = match rule {
            Rule::Fixed(operator) => operator,
            Rule::MeanMagnitude => Operator::Magnitude { threshold: None },
            Rule::MeanCentre => Operator::Level { levels: 2, low: 0.0, high: 256.0 },
        };
        let unmapped = Pattern::new(operator, ring)?.with_border(border);
        let pattern = unmapped.clone().with_mapping(mapping)?;
        let is_constant = matches!(rule, Rule::Fixed(_)) && !rule.needs_white();
        let unmapped =
            (is_constant && mapping != Mapping::Codes && ring.points() <= 8).then_some(unmapped);
        let deviation = Pattern::new(Operator::Deviation, ring)?;
        Ok(Self { component: None, rule, ring, border, pattern, unmapped, deviation })
    }

    pub(super) fn pattern_for(
        &self,
        plane: &Plane,
        component: Component,
        white: f32,
    ) -> Result<Cow<'_, Pattern>> {
        let scale = f64::from(white) / 255.0;
        let zero = if component == Component::Y {
            0.0
        } else {
            f64::from(plane.neutral()) - 128.0 * scale
        };
        let operator = match self.rule {
            Rule::Fixed(operator) if operator.rescaled(scale, zero) == operator => {
                return Ok(Cow::Borrowed(&self.pattern));
            }
            Rule::Fixed(operator) => operator.rescaled(scale, zero),
            Rule::MeanMagnitude => {
                let deviations = self.deviation.measures(for_patterns(plane))?;
                Operator::Magnitude { threshold: Some(mean(deviations.view())) }
            }
            Rule::MeanCentre => {
                let mean = match plane {
                    Plane::U8(samples) => mean(samples.view()),
                    Plane::U16(samples) => mean(samples.view()),
                    Plane::F32(samples) => mean(samples.view()),
                };
                Operator::Level { levels: 2, low: mean - scale, high: mean + scale }
            }
        };
        Ok(Cow::Owned(self.pattern.with_operator(operator)?))
    }
}

/// Summed in lanes, in an order that does not depend on the strides.
fn mean<T: Copy + Into<f64>>(values: ArrayView2<T>) -> f64 {
    let (values, mut sums) = (values.as_standard_layout(), [0.0; 8]);
    let (chunks, rest) = values.as_slice().unwrap_or_default().as_chunks::<8>();
    dispatch!(Level::new(), _ => for chunk in chunks {
        sums = std::array::from_fn(|lane| sums[lane] + chunk[lane].into());
    });
    sums.into_iter().chain(rest.iter().map(|&value| value.into())).sum::<f64>()
        / values.len().max(1) as f64
}
