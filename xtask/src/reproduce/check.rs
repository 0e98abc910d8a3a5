//! Holds the measured figures against the docs and against their floors.

use anyhow::{Context, Result, bail};

use super::table::Figure;

const BEGIN: &str = "<!-- begin: written by `cargo xtask reproduce --write-docs` -->";
const ON_HALF: &str = "texture, fitted on 20 textures, searching all 40";
const END: &str = "<!-- end -->";

/// For rows of `identify`: the most strangers accepted, and the fewest members named.
const GALLERIES: [(&str, &str, f64, f64); 10] = [
    ("orl", "face, 20 people", 0.02, 0.85),
    ("orl", "face, 20 people, every file twice", 0.02, 0.85),
    ("orl", "face, 2 people", 0.03, 0.7),
    ("orl", "lbp in a grid, 20 people", 0.02, 0.6),
    ("yale-b", "face, Yale B among ORL", 0.03, 0.75),
    ("yale-b", "face, ORL among Yale B", 0.03, 0.75),
    ("vistex", "texture, 10 to 34 textures", 0.02, 0.8),
    ("vistex", "texture, 2 textures", 0.03, 0.75),
    ("vistex", "lbp, 10 to 34 textures", 0.02, 0.5),
    ("vistex", "lbp, 2 textures", 0.03, 0.75),
];

/// `docs` with `summary` in place of whatever is between its two markers.
pub fn with_summary(docs: &str, summary: &str) -> Result<String> {
    let (before, after) = (docs.split_once(BEGIN))
        .and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)))
        .with_context(|| format!("the docs need a line {BEGIN} and a later line {END}"))?;
    Ok(format!("{before}{BEGIN}\n\n{summary}\n{END}{after}"))
}

/// Fails, with the lines that differ, unless the docs are as this run would write them.
pub fn require_same(docs: &str, current: &str) -> Result<()> {
    if docs.lines().eq(current.lines()) {
        return Ok(());
    }
    let only_in = |text: &str, other: &str, name| -> String {
        let lines = text.lines().filter(|line| !other.lines().any(|other| other == *line));
        lines.map(|line| format!("{name} {line}\n")).collect()
    };
    bail!(
        "the results have drifted from the docs:\n{}{}If that is meant, run with --write-docs",
        only_in(docs, current, "docs:    "),
        only_in(current, docs, "measured:"),
    )
}

/// The accuracy floors that these figures miss. One that was not measured is missed.
pub fn missed_floors(figures: &[Figure]) -> Vec<String> {
    let measured = |key: [&str; 4]| {
        let figure = (figures.iter()).find(|f| key == [f.table, f.dataset, &f.method, &f.metric]);
        figure.and_then(|figure| figure.measured)
    };
    let on_yale = |method| measured(["cdp-faces", "yale-b", method, "rank1"]);
    let arr = measured(["dct-2", "vistex", "Proposal", "arr"]);
    let eer = measured(["dct-1", "orl", "Proposal", "eer-scaled"]);
    let gain = (on_yale("CDP2 R=1").zip(on_yale("LBP R=1"))).map(|(cdp, lbp)| cdp - lbp);
    let texture = |method, metric| measured(["presets", "vistex", method, metric]);
    let classes = |set| measured(["presets", set, "texture", "arr"]);
    let copies = |set, row| measured(["copies", set, row, "rank1"]);
    let turned = measured(["presets-turned", "vistex", "Turned by multiples of 90°", "arr"]);
    let loss = texture("texture:rotation=any", "arr")
        .zip(turned)
        .map(|(upright, turned)| upright - turned);
    let face = |metric| measured(["presets", "orl", "face", metric]);
    let aligned = measured(["presets", "yale-b", "face-aligned", "rank1"]);
    let crops = |set, row| measured(["crops", set, row, "rank1"]);
    let floors = [
        ("the ARR of texture", texture("texture", "arr"), 0.99..=1.0),
        ("the ARR of texture fitted on half", texture(ON_HALF, "arr"), 0.97..=1.0),
        ("the ARR of texture on steel", classes("steel"), 0.85..=1.0),
        ("the ARR of texture on EuroSAT", classes("eurosat"), 0.51..=1.0),
        ("the mean for copies of VisTex", copies("vistex-tuning", "Mean"), 0.96..=1.0),
        ("the worst for copies of VisTex", copies("vistex-tuning", "Worst kind"), 0.9..=1.0),
        ("the mean for copies of butterflies", copies("butterflies", "Mean"), 0.96..=1.0),
        ("the worst for copies of butterflies", copies("butterflies", "Worst kind"), 0.9..=1.0),
        ("the ARR of texture in grey", texture("texture:color=false", "arr"), 0.96..=1.0),
        ("the re-ranked ARR of texture", texture("texture", "arr-reranked"), 0.997..=1.0),
        ("the ARR lost to quarter turns", loss, -0.01..=0.01),
        ("the rank-1 of face on ORL", face("rank1"), 0.99..=1.0),
        ("the pairwise EER of face on ORL", face("eer-pairwise"), 0.0..=0.01),
        ("the rank-1 of face-aligned on Yale B", aligned, 0.985..=1.0),
        ("the rank-1 of face on ORL from 1 image", crops("orl", "1 enrolled"), 0.78..=1.0),
        ("the rank-1 of face on ORL from 3 images", crops("orl", "3 enrolled"), 0.97..=1.0),
        ("the rank-1 of face on loose Yale B", crops("yale-b", "3 enrolled"), 0.68..=1.0),
        ("the ARR of dct on VisTex", arr, 0.83..=1.0),
        ("the scaled EER of dct on ORL", eer, 0.0..=0.0439),
        ("the gain of CDP2 over LBP on Yale B", gain, 0.05..=1.0),
    ];
    let identify = GALLERIES.into_iter().flat_map(|(set, row, accepted, named)| {
        [("accepted", 0.0..=accepted), ("named", named..=1.0)].map(|(metric, range)| {
            (
                format!("the share {metric} by {row}"),
                measured(["identify", set, row, metric]),
                range,
            )
        })
    });
    let floors = floors.map(|(name, value, range)| (name.to_owned(), value, range));
    let missed =
        floors.into_iter().chain(identify).filter_map(|(name, value, range)| match value {
            Some(value) if range.contains(&value) => None,
            Some(value) => Some(format!("{name} is {value:.4}, outside {range:?}")),
            None => Some(format!("{name} was not measured")),
        });
    missed.collect()
}
