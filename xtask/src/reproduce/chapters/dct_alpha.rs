//! The DCT paper's Figure 3.

use anyhow::Result;
use micropat_report::{Axis, Plot};
use rayon::prelude::*;

use super::choices::with;
use super::dct::{ORL_SETTING, scaled_eer};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Set, Sets};
use crate::reproduce::table::Unit::Fraction;
use crate::reproduce::table::{Column, Table};

/// Each AC pattern's name, its `ac` key, and the values of Nc that are tried.
const PATTERNS: [(&str, &str, &[u32]); 3] = [
    ("Proposal", "magnitudes", &[1, 2, 3]),
    ("Linear scan", "linear-scan", &[2, 3, 4, 6]),
    ("Adjacent zig-zag", "adjacent-zig-zag", &[2, 3, 4, 6]),
];
const STEPS: [u32; 5] = [10, 20, 30, 40, 60];
const BINS: [u32; 2] = [35, 70];
const ALPHAS: [f64; 11] = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

const PROTOCOL: &str = "α weighs the DC histogram, which is the same for all, against the AC \
    histogram. Linear scan is the first Nc quantised AC coefficients, row by row. Adjacent zig-zag \
    reads them in zig-zag order, and merges patterns one step apart into the more frequent. Neither \
    definition could be checked against its own paper. Each pattern has the setting that reaches \
    the lowest rate on the very probes that it is reported on, so these rates are optimistic.";

/// A setting's keys, and its scaled EER at each of [`ALPHAS`].
struct Curve {
    keys: String,
    rates: Vec<f64>,
}

impl Curve {
    fn lowest(&self) -> f64 {
        self.rates.iter().copied().fold(1.0, f64::min)
    }
}

pub fn run(Sets { orl, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("DCT paper, Figure 3: the weight α", PROTOCOL);
    let columns = ALPHAS.map(|alpha| {
        Column::new(orl, format!("eer-scaled-alpha-{alpha}"), alpha.to_string(), Fraction)
    });
    let mut table = Table::new("dct-figure-3", "ORL: scaled EER at each α", columns);
    let mut curves = Vec::new();
    for (name, pattern, sizes) in PATTERNS {
        let best = best_curve(orl, pattern, sizes)?;
        table.push(name, best.iter().flat_map(|best| best.rates.clone()));
        curves.extend(best);
    }
    chapter.table(table);

    if let [proposal, linear, zig_zag] = &curves[..] {
        chapter.text(format!(
            "Tried: QPAC in {STEPS:?}, ACbins in {BINS:?}, and Nc in {:?}, or {:?} for the scans. \
             Best: {}; {}; {}.",
            PATTERNS[0].2, PATTERNS[1].2, proposal.keys, linear.keys, zig_zag.keys,
        ));
        let [proposal, linear, zig_zag] = [proposal, linear, zig_zag].map(Curve::lowest);
        chapter.judge(
            "The proposed AC pattern beats linear scan and adjacent zig-zag",
            proposal < linear.min(zig_zag),
            format!(
                "Lowest scaled EER {proposal:.4}, against {linear:.4} and {zig_zag:.4}; one probe \
                 is worth 0.006"
            ),
        );
        let lines = (PATTERNS.iter().zip(curves))
            .map(|((name, ..), curve)| (*name, ALPHAS.into_iter().zip(curve.rates)));
        let (x, y) = (Axis::linear("α"), Axis::linear("Scaled EER"));
        chapter.illustrate(Plot::lines("Figure 3: EER against α on ORL", x, y, lines));
    }
    Ok(chapter)
}

/// The curve that comes lowest, the first of equals; `None` without ORL.
fn best_curve(orl: &Set, pattern: &str, sizes: &[u32]) -> Result<Option<Curve>> {
    let mut tried = Vec::new();
    for nc in sizes {
        for step in STEPS {
            for bins in BINS {
                let keys = format!("ac={pattern},nc={nc},qp-ac={step},ac-bins={bins}");
                tried.extend(curve(orl, keys)?);
            }
        }
    }
    Ok(tried.into_iter().min_by(|a, b| a.lowest().total_cmp(&b.lowest())))
}

fn curve(orl: &Set, keys: String) -> Result<Option<Curve>> {
    let rate =
        |alpha| orl.measure(&with(ORL_SETTING, &format!("{keys},alpha={alpha}")), scaled_eer);
    let rates: Option<_> = ALPHAS.into_par_iter().map(rate).collect::<Result<_>>()?;
    Ok(rates.map(|rates| Curve { keys, rates }))
}
