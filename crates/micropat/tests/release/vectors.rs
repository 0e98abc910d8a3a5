//! The codes and vectors of every operator and preset.

use std::fs;

use micropat::image::Masks;
use micropat::{Collection, Describer};
use tempfile::TempDir;

use crate::drawing::Depth::{self, Colour, Colour16, Float, Grey, Grey12, Grey16};
use crate::drawing::{Drawing, draw, in_memory};
use crate::records::{EXACT, FITTED, check, descriptor};
use crate::words;

const GREYS: &[Depth] = &[Grey, Grey12, Grey16, Float];
const ALL: &[Depth] = &[Grey, Colour, Grey12, Grey16, Colour16, Float];

/// Each operator at every depth, and each key at least once.
const OPERATORS: &[(&str, &[Depth])] = &[
    ("lbp", &[Grey]),
    ("lbp:bins=riu2", ALL),
    ("lbp:bins=u2", &[Grey]),
    ("lbp:bins=ri", &[Grey]),
    ("lbp:p=16,r=2,bins=riu2", GREYS),
    ("lbp:p=24,r=3,bins=riu2,border=zero", &[Grey]),
    ("lbp:p=5,r=1.5,border=valid", &[Grey]),
    ("lbp:r=2,bins=16,sampling=nearest", &[Grey]),
    ("lbp:p=4,bins=riu2,contrast=4", GREYS),
    ("lbp:p=4,bins=riu2,grid=3x2", &[Grey]),
    ("lbp:p=4,bins=riu2,cell=16", &[Grey]),
    ("lbp:bins=riu2,pyramid=0-3", &[Grey, Grey16, Float]),
    ("lbp:bins=riu2,channel=ycbcr", &[Grey, Colour, Colour16]),
    ("lbp:bins=riu2,size=24x30", GREYS),
    ("lbp:bins=riu2,within=20", GREYS),
    ("lbp:bins=riu2,light=tan-triggs", GREYS),
    ("cdp", &[Grey]),
    ("cdp:bins=extrema", GREYS),
    ("cdp:p=12,r=2,bins=16", &[Grey]),
    ("cdp:order=3,r=2,bins=16", &[Grey]),
    ("cdp:order=8,bins=16", &[Grey]),
    ("ldp:bins=8", GREYS),
    ("ldp:order=3,bins=8,sampling=bilinear", &[Grey]),
    ("sobel-lbp:bins=riu2", GREYS),
    ("ltp:bins=riu2", GREYS),
    ("ltp:threshold=12,bins=u2", &[Grey]),
    ("ltp:bins=riu2,white=65535", &[Grey, Grey12]),
    ("ltp:bins=riu2,white=each", &[Grey12, Grey16]),
    ("clbp:bins=riu2", GREYS),
    ("clbp:maps=s_m,threshold=local,bins=riu2", GREYS),
    ("clbp:maps=s/m,p=4,bins=riu2", &[Grey]),
    ("clbp:maps=s/m/c,p=4,bins=riu2", &[Grey]),
    ("clbp:maps=m,threshold=10,bins=riu2", GREYS),
    ("clbp:maps=m/c,bins=riu2", &[Grey]),
    ("intensity", ALL),
    ("intensity:bins=8,range=32,channel=cbcr", &[Colour, Colour16]),
    ("color", ALL),
    ("color:bins=2x5x5,range=16", &[Colour]),
    ("lbp:bins=riu2,weight=3+cdp:bins=extrema+intensity:bins=4,weight=0.5", &[Grey]),
];

const PRESETS: &[(&str, &[Depth])] = &[
    ("texture", &[Grey, Colour, Grey12, Colour16, Float]),
    ("texture:color=false,within=24", &[Colour]),
    ("texture:rotation=any", &[Colour]),
    ("face", &[Grey]),
    ("face-aligned", &[Grey]),
];

const VOCABULARIES: &[(&str, &[Depth])] = &[
    ("dct", &[Grey, Colour, Grey12, Grey16, Float]),
    ("dct:nc=2,qp-ac=30,qp-dc=26,gamma=3,dc-bins=400", &[Grey]),
    ("dct:ac-bins=12,dc-bins=12,ac=signed,normalize=false,alpha=0.25", &[Grey, Grey16]),
    ("dct:ac-bins=12,dc-bins=12,ac=linear-scan,drop-first=false,dc-mean=false", &[Grey]),
    ("dct:ac-bins=12,dc-bins=12,ac=adjacent-zig-zag,divisor=kept,dc-ties=later", &[Grey]),
    ("dct:ac-bins=12,dc-bins=12,rounding=truncate,quantize=coefficients", &[Grey]),
    ("dct:ac-bins=12,dc-bins=12,dc-difference=signed+lbp:bins=riu2", &[Grey]),
];

/// Fitted on under ten images. On a few more, `texture` merges neighbours so closely that its last
/// dimensions are rounding errors, which differ between processors.
const TEXTURES: &[(&str, &[Depth])] =
    &[("texture", &[Grey, Colour, Grey16]), ("texture:rotation=any", &[Colour])];

/// Fitted on enough images for LDA to help, and for whitening to use neighbours.
const PROJECTIONS: &[(&str, &[Depth])] = &[
    ("lbp:bins=u2+pca:dims=6", &[Grey]),
    ("lbp:bins=u2+lda:dims=6", &[Grey]),
    ("ltp:bins=u2+whiten:dims=6,ridge=0.1,neighbors=0", &[Grey, Float]),
    ("ltp:bins=u2+whiten:dims=6", &[Grey]),
    ("dct+pca:dims=6", &[Grey]),
];

/// No multiple of a vector's lanes, of a block or of a cell.
const SIZE: (usize, usize) = (45, 37);

fn probe(depth: Depth) -> Drawing {
    Drawing { depth, width: SIZE.0, height: SIZE.1, class: 3, number: 7 }
}

/// Each descriptor with each of its depths, and the heading of their record.
fn each(cases: &[(&'static str, &[Depth])]) -> Vec<(&'static str, Depth, String)> {
    let case = |text, depth| (text, depth, format!("{text} on {depth:?}"));
    cases.iter().flat_map(|&(text, depths)| depths.iter().map(move |&it| case(text, it))).collect()
}

#[test]
fn codes_are_as_recorded() {
    let image = Drawing { width: 9, height: 7, ..probe(Grey) }.image();
    for text in ["lbp", "lbp:p=16,r=2", "cdp", "ldp", "sobel-lbp", "ltp", "clbp", "intensity"] {
        let images = descriptor(text).code_images(&image).unwrap();
        let codes = words::lines(images.iter().map(|image| words::exact(&image.codes)));
        check("codes", text, &codes, EXACT);
    }
}

#[test]
fn plain_histograms_are_as_recorded() {
    for (file, cases) in [("operators", OPERATORS), ("histograms", PRESETS)] {
        for (text, depth, heading) in each(cases) {
            let describer = Describer::new(descriptor(text));
            let vectors = describer.describe(&in_memory(&[probe(depth)])).unwrap().vectors;
            check(file, &heading, &words::exact(&vectors), EXACT);
            let alone = describer.describe_image(&probe(depth).image()).unwrap();
            assert!(vectors.iter().eq(&alone), "{heading}");
        }
    }
}

#[test]
fn fitted_vectors_are_as_recorded() {
    let groups = [(VOCABULARIES, 12, EXACT), (TEXTURES, 3, FITTED), (PROJECTIONS, 12, FITTED)];
    for (cases, classes, tolerance) in groups {
        for (text, depth, heading) in each(cases) {
            let examples = in_memory(&draw(depth, SIZE, 0..classes, 0..3));
            let describer = Describer::fit(descriptor(text), &examples).unwrap();
            let vectors = describer.describe(&in_memory(&[probe(depth)])).unwrap().vectors;
            let print = if tolerance == EXACT { words::exact } else { words::rounded };
            check("fitted", &heading, &print(&vectors), tolerance);
        }
    }
}

/// Beyond one dimension for each label, LDA's eigenvalues are nearly equal and rounding chooses the
/// axes. The angles between vectors do not depend on them.
#[test]
fn fitted_face_gives_the_recorded_cosines() {
    let examples = in_memory(&draw(Grey, SIZE, 0..12, 0..3));
    let describer = Describer::fit(descriptor("face"), &examples).unwrap();
    let vectors = describer.describe(&in_memory(&draw(Grey, SIZE, 10..13, 7..9))).unwrap().vectors;
    let cosines = words::rounded(&vectors.dot(&vectors.t()));
    check("fitted", "face, cosines", &format!("dimension {}\n{cosines}", vectors.ncols()), FITTED);
}

#[test]
fn parts_of_images_are_as_recorded() {
    let work = TempDir::new().unwrap();
    let (file, name) = (probe(Grey).save(work.path()), probe(Grey).name());
    let whole = Collection::open(&[file]).unwrap();
    let list = |text: String| {
        fs::write(work.path().join("list.csv"), text).unwrap();
        Collection::open(&[work.path().join("list.csv")]).unwrap()
    };
    let boxes = list(format!("path,x,y,width,height\n{name},3,5,20,24\n{name},21,0,24,37"));
    let points = list(format!("path,x1,y1,x2,y2\n{name},12,11,31.5,14"));

    let masks = work.path().join("masks");
    let objects = image::GrayImage::from_fn(45, 37, |x, y| [(x / 15 * (y / 20)) as u8].into());
    fs::create_dir(&masks).unwrap();
    objects.save(masks.join("7.png")).unwrap();

    for (parts, text, collection) in [
        ("tiles", "lbp:bins=riu2", whole.clone().tiled(Some(16))),
        ("boxes", "lbp:bins=riu2", boxes),
        ("points", "lbp:bins=riu2,size=32x32", points.clone()),
        ("points", "lbp:bins=riu2,size=32x32,anchors=8/10/24/10", points),
        ("objects", "clbp:bins=riu2,pyramid=0-1", whole.masked(Masks::open(masks).unwrap())),
    ] {
        let vectors = Describer::new(descriptor(text)).describe(&collection).unwrap().vectors;
        check("operators", &format!("{text} on {parts}"), &words::exact(&vectors), EXACT);
    }
}
