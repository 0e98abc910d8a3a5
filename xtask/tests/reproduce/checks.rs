//! What `--check` and `--write-docs` rest on.

use xtask::reproduce::{Figure, missed_floors, require_same, with_summary};

const DOCS: &str = include_str!("../../../docs/reproduction.md");

#[test]
fn only_the_summary_is_rewritten() {
    let once = with_summary(DOCS, "| LBP | 82.07 |\n").unwrap();
    assert!(once.starts_with("# Reproducing") && once.contains("## Running it"));
    assert!(!once.contains("## Verdicts"));
    assert_eq!(with_summary(&once, "| LBP | 82.07 |\n").unwrap(), once);
    assert!(with_summary("no markers", "").is_err());
}

#[test]
fn drift_shows_both_figures() {
    let [docs, now] =
        ["| LBP | 82.07 |", "| LBP | 82.08 |"].map(|row| with_summary(DOCS, row).unwrap());
    require_same(&docs.replace('\n', "\r\n"), &docs).unwrap();
    let error = require_same(&docs, &now).unwrap_err().to_string();
    assert!(error.contains("docs:     | LBP | 82.07 |\nmeasured: | LBP | 82.08 |"), "{error}");
}

#[test]
fn each_floor_can_be_missed() {
    // Each with a value that meets its floor and one that misses it.
    let floors = [
        ("dct-2", "vistex", "Proposal", "arr", 0.83, 0.829),
        ("dct-1", "orl", "Proposal", "eer-scaled", 0.0439, 0.044),
        ("cdp-faces", "yale-b", "LBP R=1", "rank1", 0.82, 0.822),
        ("cdp-faces", "yale-b", "CDP2 R=1", "rank1", 0.871, 0.869),
        ("presets", "vistex", "texture", "arr", 0.99, 0.989),
        (
            "presets",
            "vistex",
            "texture, fitted on 20 textures, searching all 40",
            "arr",
            0.97,
            0.969,
        ),
        ("presets", "steel", "texture", "arr", 0.85, 0.849),
        ("presets", "eurosat", "texture", "arr", 0.51, 0.509),
        ("copies", "vistex-tuning", "Mean", "rank1", 0.96, 0.959),
        ("copies", "vistex-tuning", "Worst kind", "rank1", 0.9, 0.899),
        ("copies", "butterflies", "Mean", "rank1", 0.96, 0.959),
        ("copies", "butterflies", "Worst kind", "rank1", 0.9, 0.899),
        ("presets", "vistex", "texture:color=false", "arr", 0.96, 0.959),
        ("presets", "vistex", "texture", "arr-reranked", 0.997, 0.996),
        ("presets", "vistex", "texture:rotation=any", "arr", 0.98, 0.985),
        ("presets-turned", "vistex", "Turned by multiples of 90°", "arr", 0.971, 0.969),
        ("presets", "orl", "face", "rank1", 0.99, 0.989),
        ("presets", "orl", "face", "eer-pairwise", 0.01, 0.011),
        ("presets", "yale-b", "face-aligned", "rank1", 0.985, 0.984),
        ("crops", "orl", "1 enrolled", "rank1", 0.78, 0.779),
        ("crops", "orl", "3 enrolled", "rank1", 0.97, 0.969),
        ("crops", "yale-b", "3 enrolled", "rank1", 0.68, 0.679),
    ];
    let galleries = [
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
    let rates = galleries.into_iter().flat_map(|(set, row, accepted, named)| {
        [
            ("identify", set, row, "accepted", accepted, accepted + 0.001),
            ("identify", set, row, "named", named, named - 0.001),
        ]
    });
    let floors = Vec::from_iter(floors.into_iter().chain(rates));
    let missed = |spoiled: Option<usize>| {
        let figures = floors.iter().enumerate().map(
            |(index, &(table, dataset, method, metric, met, missed))| Figure {
                table,
                dataset,
                method: method.into(),
                metric: metric.into(),
                paper: None,
                measured: Some(if spoiled == Some(index) { missed } else { met }),
            },
        );
        missed_floors(&Vec::from_iter(figures)).len()
    };
    assert_eq!(missed(None), 0);
    assert!((0..floors.len()).all(|index| missed(Some(index)) == 1));
    assert_eq!(missed_floors(&[]).len(), 40);
}
