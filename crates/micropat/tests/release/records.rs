//! The recorded results. A file of them has sections, each a `# heading` and then words, where
//! line breaks mean nothing and `0*N` stands for N zeros.

use std::fs;
use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use micropat::Descriptor;

/// For plain histograms and codes.
pub const EXACT: f32 = 0.0;

/// For what a stored model gives, which is recorded to six decimals.
pub const ROUNDED: f32 = 1e-5;

/// For a projection that is fitted anew, since matrix products round by the processor.
pub const FITTED: f32 = 2e-3;

/// A file beside these tests.
pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(name)
}

/// What a descriptor string meant in the release: a preset stands for the recipe that it had then.
pub fn descriptor(text: &str) -> Descriptor {
    section("presets", text).map_or(text.into(), |recipe| recipe.concat()).parse().unwrap()
}

/// Requires the words of a section, and its numbers to within `tolerance`.
pub fn check(file: &str, heading: &str, found: &str, tolerance: f32) {
    let place = format!("{file}.txt, `{heading}`");
    let recorded = section(file, heading).unwrap_or_else(|| panic!("{place} is missing"));
    let found: Vec<_> = found.split_whitespace().collect();
    for (at, (old, new)) in recorded.iter().zip(&found).enumerate() {
        let agree = match (old.parse::<f32>(), new.parse::<f32>()) {
            (Ok(old), Ok(new)) => (old - new).abs() <= tolerance,
            _ => old == new,
        };
        let before = &found[at.saturating_sub(8)..at];
        assert!(agree, "{place}: word {at} was {old} and is {new}, after `{}`", before.join(" "));
    }
    assert_eq!(found.len(), recorded.len(), "{place}: the number of words");
}

fn section(file: &str, heading: &str) -> Option<Vec<String>> {
    let text = fs::read_to_string(path(&format!("records/{file}.txt"))).unwrap();
    let mut lines = text.lines();
    lines.find(|line| line.strip_prefix("# ") == Some(heading))?;
    let words = lines.take_while(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let expanded = words.flat_map(|word| match word.strip_prefix("0*") {
        Some(count) => repeat_n("0".to_owned(), count.parse().unwrap()),
        None => repeat_n(word.to_owned(), 1),
    });
    Some(expanded.collect())
}
