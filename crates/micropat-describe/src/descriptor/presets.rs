//! Joins with a name. A preset is nothing but the terms that it expands to.

use super::keys::Keys;
use super::values::Anchors;
use crate::Result;
use micropat_image::Size;

/// Reads a preset's own keys.
type Preset = fn(&mut Keys) -> Result<Expansion>;

pub(super) const PRESETS: [(&str, Preset); 3] =
    [("texture", texture), ("face", face), ("face-aligned", face_aligned)];

pub(super) struct Expansion {
    /// Terms that give histograms. Here a term's weight is that of each of its histograms.
    pub terms: Vec<&'static str>,
    /// Keys for all of them.
    pub shared: String,
    pub reduction: &'static str,
}

const ORIENTED: [&str; 4] = [
    "lbp:bins=u2,pyramid=0-2",
    "clbp:maps=m,threshold=local,bins=u2,pyramid=0-1",
    "ltp:threshold=8,bins=u2,pyramid=1",
    "cdp:bins=extrema",
];
const UNORIENTED: [&str; 4] = [
    "lbp:bins=ri,pyramid=0-2",
    "clbp:maps=m,threshold=local,bins=ri,pyramid=0-1",
    "ltp:threshold=8,bins=riu2,pyramid=0-1",
    "cdp:bins=ri,pyramid=0-1",
];
const GREY: [&str; 3] = [
    "lbp:bins=riu2,contrast=8,pyramid=0-2",
    "clbp:maps=m/c,bins=riu2,pyramid=1-2",
    "intensity:bins=32,pyramid=1",
];
/// Fine colour detail says more about the camera and the compression than about the surface.
const COLOUR: [&str; 2] = [
    "color:bins=4x9x9,range=48,pyramid=2,weight=0.5",
    "intensity:bins=32,range=64,channel=cbcr,pyramid=2,weight=0.25",
];

fn texture(keys: &mut Keys) -> Result<Expansion> {
    let colour: &[_] = if keys.get("color", true)? { &COLOUR } else { &[] };
    let (shapes, reduction) = keys.choice(
        "rotation",
        &[("fixed", (ORIENTED, "whiten")), ("any", (UNORIENTED, "whiten:turn=true"))],
    )?;
    // At 360, the JPEG of a 12-megapixel photo can be decoded at an eighth of its size.
    let shared = format!("within={},blocks=true", keys.within("within", 360usize, 8..=1 << 20)?);
    Ok(Expansion { terms: [&shapes, &GREY[..], colour].concat(), shared, reduction })
}

fn face(keys: &mut Keys) -> Result<Expansion> {
    let terms = vec![
        "lbp:bins=u2,grid=3x4,pyramid=0-2",
        "lbp:bins=riu2,contrast=6,grid=2x3,pyramid=0-1",
        "intensity:bins=16,grid=2x3",
    ];
    let size = keys.get("size", Size { width: 92, height: 112 })?;
    let anchors = keys.get("anchors", Anchors::level(size, 0.31, 0.46))?;
    Ok(Expansion { terms, shared: format!("size={size},anchors={anchors}"), reduction: "lda" })
}

fn face_aligned(keys: &mut Keys) -> Result<Expansion> {
    let size = keys.get("size", Size { width: 104, height: 104 })?;
    let shared = format!(
        "size={size},anchors={},light=tan-triggs",
        keys.get("anchors", Anchors::eyes(size))?
    );
    Ok(Expansion {
        terms: vec!["ltp:threshold=5,r=2,bins=u2,grid=13x13"],
        shared,
        reduction: "lda",
    })
}
