//! How much the DCT results rest on each reconstructed choice.

use anyhow::Result;

use super::choices::{Choice, tabulate, with};
use super::dct::{ORL_SETTING, arr, scaled_eer, score};
use crate::baselines::{CWT_LEVELS, PTR_LEVELS, cwt, ptr, rcwf};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Set, Sets, pixels};
use crate::reproduce::table::Unit::{Fraction, Percent};
use crate::reproduce::table::{Column, Table};

const CHOICES: [Choice; 7] = [
    Choice {
        table: "sensitivity-dct-groups",
        title: "A group’s value: the sum of its magnitudes, where the paper says only “sum”",
        changes: &["ac=signed", "nc=1", "nc=2", "nc=3"],
    },
    Choice {
        table: "sensitivity-dct-luminance",
        title: "Luminance: each image is scaled to the collection’s mean",
        changes: &["normalize=false"],
    },
    Choice {
        table: "sensitivity-dct-rounding",
        title: "Quantisation: sums are rounded to the nearest step",
        changes: &["rounding=truncate", "quantize=coefficients"],
    },
    Choice {
        table: "sensitivity-dct-steps",
        title: "Steps: QPAC=60 and QPDC=100 for VisTex, 30 and 26 for ORL",
        changes: &["qp-ac=15", "qp-ac=45", "qp-ac=90", "qp-dc=10", "qp-dc=50", "qp-dc=200"],
    },
    Choice {
        table: "sensitivity-dct-directions",
        title: "The DC pattern: the γ largest of nine absolute differences, the earlier of equals \
                first; γ=2 for VisTex and 3 for ORL",
        changes: &["gamma=1", "gamma=4", "dc-mean=false", "dc-difference=signed", "dc-ties=later"],
    },
    Choice {
        table: "sensitivity-dct-vocabulary",
        title: "The vocabulary: without the most frequent pattern; 70 DC bins for VisTex and 400 \
                for ORL",
        changes: &["drop-first=false", "dc-bins=35", "dc-bins=150", "dc-bins=800"],
    },
    Choice {
        table: "sensitivity-dct-histograms",
        title: "The histograms: divided by the number of blocks, and weighted by α=0.5",
        changes: &["divisor=kept", "alpha=0.25", "alpha=0.75"],
    },
];

const ABOUT: &str = "Each table names the reading that is used above. Each further row sets one \
    key, in plain dct for VisTex and in the setting of Table 1 for ORL. ORL has only 160 genuine \
    trials, so one probe can move its EER by 0.006. Many small changes lose the paper’s figures, \
    and the reading that is used is not the best one: signed DC differences do better on both sets.";

pub fn run(Sets { vistex, orl, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("DCT paper: sensitivity to our reconstruction", ABOUT);
    let columns = [
        Column::new(vistex, "arr", "VisTex ARR, %", Percent),
        Column::new(orl, "eer-scaled", "ORL EER scaled", Fraction),
    ];
    tabulate(&mut chapter, &CHOICES, &columns, |change| {
        Ok(vec![
            vistex.measure(&with("dct", change), arr)?,
            orl.measure(&with(ORL_SETTING, change), scaled_eer)?,
        ])
    })?;
    chapter.table(wavelet_levels(vistex)?);
    Ok(chapter)
}

fn wavelet_levels(vistex: &Set) -> Result<Table> {
    let levels = [2, 3, 4, 5];
    let columns = levels.map(|levels| {
        Column::new(vistex, format!("arr-levels-{levels}"), format!("{levels} levels"), Percent)
    });
    let title = format!(
        "The baselines’ depth: {CWT_LEVELS} levels for RCWF and CWT, {PTR_LEVELS} for PTR. \
         VisTex ARR, %"
    );
    let mut table = Table::new("sensitivity-wavelet-levels", title, columns);
    for (name, method) in ["RCWF", "CWT", "PTR"].into_iter().zip([rcwf, cwt, ptr]) {
        let mut rates = Vec::new();
        if let Some(split) = &vistex.split {
            for levels in levels {
                rates.push(score(split, &method(&pixels(&split.gallery)?, levels)?)?.arr);
            }
        }
        table.push(name, rates);
    }
    Ok(table)
}
