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
    pub terms: Vec<String>,
    /// Keys for all of them.
    pub shared: String,
    pub reduction: &'static str,
}

fn texture(keys: &mut Keys) -> Result<Expansion> {
    let colour = keys.get("color", true)?;
    let (bins, rotation, reduction) = keys.choice(
        "rotation",
        &[
            ("fixed", ("u2", "fixed", "whiten:robust=true")),
            ("any", ("ri", "any", "whiten:robust=true,turn=true")),
        ],
    )?;
    let mut terms = vec![
        format!("lbp:bins={bins},pyramid=0-2"),
        "lbp:bins=riu2,contrast=8,pyramid=0-2".into(),
        "clbp:maps=m/c,bins=riu2,pyramid=1-2".into(),
        "intensity:bins=32,pyramid=1,weight=0.25".into(),
        format!("energy:pyramid=0,step=2,color={colour},rotation={rotation},weight=2"),
        format!("energy:pyramid=1-2,color={colour},rotation={rotation},weight=4"),
    ];
    // Fine colour detail says more about the camera and the compression than about the surface.
    terms.extend(colour.then(|| "color:bins=4x9x9,range=48,pyramid=2,weight=0.35".into()));
    // At 360, the JPEG of a 12-megapixel photo can be decoded at an eighth of its size.
    let within = keys.within("within", 360usize, 8..=1 << 20)?;
    Ok(Expansion { terms, shared: format!("within={within},blocks=true,trim=true"), reduction })
}

fn face(keys: &mut Keys) -> Result<Expansion> {
    let terms = vec![
        "ltp:threshold=10,r=3,bins=u2,grid=5x5".into(),
        "ltp:threshold=20,r=1.5,bins=u2,grid=3x3,weight=0.5".into(),
        "cdp:r=4,bins=extrema,grid=4x4,weight=0.8".into(),
    ];
    let size = keys.get("size", Size { width: 92, height: 112 })?;
    let anchors = keys.get("anchors", Anchors::level(size, 0.31, 0.46))?;
    let shared = format!("size={size},anchors={anchors},light=tan-triggs");
    Ok(Expansion { terms, shared, reduction: "lda:robust=true" })
}

fn face_aligned(keys: &mut Keys) -> Result<Expansion> {
    let size = keys.get("size", Size { width: 104, height: 104 })?;
    let shared = format!(
        "size={size},anchors={},light=tan-triggs",
        keys.get("anchors", Anchors::eyes(size))?
    );
    Ok(Expansion {
        terms: vec!["ltp:threshold=5,r=2,bins=u2,grid=13x13".into()],
        shared,
        reduction: "lda",
    })
}
