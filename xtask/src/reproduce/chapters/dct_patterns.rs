//! The DCT paper's Figure 2.

use anyhow::{Context, Result};
use micropat::Describer;
use micropat_report::Plot;

use super::choices::with;
use super::dct::ORL_SETTING;
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::{Sets, Split};
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

/// The paper's ACbins.
const SELECTED: usize = 70;

const ABOUT: &str = "The AC patterns of ORL’s gallery at Nc=2 and QPAC=30, most frequent first. \
    The descriptor drops the first, keeps the next 70 and ignores the rest.";

pub fn run(Sets { orl, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("DCT paper, Figure 2: the selected AC patterns", ABOUT);
    let shares = orl.split.as_ref().map_or(Ok(Vec::new()), shares)?;
    let column = Column::new(orl, "share", "Blocks, %", Percent);
    let mut table = Table::new("dct-figure-2", "ORL: the patterns’ shares", [column]);
    for (name, skip, take) in [
        ("The most frequent", 0, 1),
        ("The next 70", 1, SELECTED),
        ("The rest", 1 + SELECTED, usize::MAX),
    ] {
        table.push(name, shares.iter().copied().skip(skip).take(take).reduce(|a, b| a + b));
    }
    if let (Some([first, _, rest]), Some(&second)) = (table.column(0), shares.get(1)) {
        let show = |share: f64| Percent.show(share) + "%";
        chapter.judge(
            "One AC pattern dominates, and most are rare",
            first > 2.0 * second && rest < first && shares.len() > 2 * SELECTED,
            format!(
                "The first has {} of ORL’s blocks and the second {}; the last {} of {} have {} together",
                show(first),
                show(second),
                shares.len() - 1 - SELECTED,
                shares.len(),
                show(rest),
            ),
        );
        chapter.illustrate(Plot::bars(
            "Figure 2: the 70 selected patterns",
            ["Pattern, by frequency", "Blocks, %"],
            (1..=SELECTED).map(|rank| rank.to_string()),
            [("", shares[1..].iter().map(|share| share * 100.0))],
        ));
    }
    chapter.table(table);
    Ok(chapter)
}

/// The share of the gallery's blocks that each pattern has, largest first.
fn shares(split: &Split) -> Result<Vec<f64>> {
    let keep_all = with(ORL_SETTING, "drop-first=false,ac-bins=65535");
    let describer = Describer::fit(keep_all.parse()?, &split.gallery)?;
    let model = describer.vocabularies().first().context("dct has no vocabulary")?;
    let counts = model.ac_vocabulary().iter().map(|bin| bin.count as f64);
    let blocks: f64 = counts.clone().sum();
    Ok(counts.map(|count| count / blocks).collect())
}
