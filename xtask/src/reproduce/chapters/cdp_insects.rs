//! The CDP paper's Table II.

use anyhow::Result;

use super::cdp::{OPERATORS, pooled_rank1};
use super::choices::with;
use crate::reproduce::chapter::Chapter;
use crate::reproduce::sets::Sets;
use crate::reproduce::table::Unit::Percent;
use crate::reproduce::table::{Column, Table};

const PAPER: [f64; 3] = [0.4852, 0.5063, 0.5190];

const PROTOCOL: &str = "Specimens are aligned on head and abdomen, cropped to 200×60 and described \
    by one histogram of 32 bins, with P=8 and R=1. Each one’s first image is the gallery and the \
    rest are probes. The paper’s beetles were never published, so a measured figure comes from the \
    user’s own specimens and cannot be compared with the quoted one. This path has only met \
    generated stand-ins.";

pub fn run(Sets { insects, .. }: &Sets) -> Result<Chapter> {
    let mut chapter = Chapter::new("CDP paper, Table II: insects", PROTOCOL);
    let column = Column::new(insects, "rank1", "Measured", Percent);
    let mut table = Table::new("cdp-2", "Insects: rank-1, %", [column]);
    for (name, operator) in OPERATORS {
        table.push(name, pooled_rank1(&insects.evaluate(&with(operator, "bins=32"))?));
    }
    table.quote(&PAPER);
    if let Some(rates @ [lbp, second, third]) = table.column(0) {
        let [a, b, c] = rates.map(|rate| Percent.show(rate));
        chapter.judge(
            "CDP2 and CDP3 beat LBP on insects",
            second.min(third) > lbp,
            format!("{b}% and {c}% against {a}% on the specimens supplied"),
        );
    }
    chapter.table(table);
    Ok(chapter)
}
