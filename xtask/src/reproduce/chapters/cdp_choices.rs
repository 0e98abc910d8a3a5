//! How much the face results rest on what the CDP paper leaves open.

use anyhow::Result;

use super::cdp::{OPERATORS, on_faces, pooled_rank1};
use super::choices::{Choice, tabulate};
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::Sets;
use crate::reproduce::table::Column;
use crate::reproduce::table::Unit::Percent;

const CHOICES: [Choice; 3] = [
    Choice {
        table: "sensitivity-cdp-sampling",
        title: "Neighbours between pixels: bilinear interpolation",
        changes: &["sampling=nearest"],
    },
    Choice {
        table: "sensitivity-cdp-border",
        title: "Neighbours outside the image: the edge is replicated",
        changes: &["border=zero", "border=valid"],
    },
    Choice {
        table: "sensitivity-cdp-bins",
        title: "“32 equally quantized bins”: the code divided by 8",
        changes: &["bins=256", "bins=u2", "bins=riu2", "bins=ri"],
    },
];

const ABOUT: &str = "Rank-1 in % over all probes of Yale B, at R=1. Each table names the reading \
    that is used above, and each further row changes one key of the descriptor string. The \
    gain of CDP2 over LBP is not robust: it needs interpolated neighbours, and bins that suit it.";

pub fn run(Sets { yale, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("CDP paper: sensitivity to our readings", ABOUT);
    let columns = OPERATORS.map(|(name, _)| {
        Column::new(yale, format!("rank1-{}", name.to_lowercase()), name, Percent)
    });
    tabulate(&mut chapter, &CHOICES, &columns, |change| {
        let rate = |(_, operator)| Ok(pooled_rank1(&yale.evaluate(&on_faces(operator, change))?));
        OPERATORS.into_iter().map(rate).collect()
    })?;
    Ok(chapter)
}
