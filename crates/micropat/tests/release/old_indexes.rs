//! What each file in `indexes` was made of.

use std::fs;
use std::path::{Path, PathBuf};

use micropat::{AddOptions, Collection, Index};

use crate::drawing::Depth::{Colour, Float, Grey, Grey12, Grey16};
use crate::drawing::{Drawing, draw, in_memory};

pub struct Old {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub source: Source,
    /// The images that it holds, as far as they can be drawn again.
    pub images: Vec<Drawing>,
    pub queries: Vec<Drawing>,
}

/// How images reach an index.
#[derive(Clone, Copy)]
pub enum Source {
    Folder,
    /// A list that gives labels. Each image has a row for each of `cells`, under these `columns`.
    List {
        columns: &'static str,
        cells: &'static [&'static str],
    },
    Memory,
    /// As vectors, under URLs.
    Vectors,
}

const LABELS: Source = Source::List { columns: "", cells: &[""] };
const BOXES: Source =
    Source::List { columns: "x,y,width,height", cells: &["0,0,32,32", "12,8,36,40"] };
const POINTS: Source = Source::List { columns: "x1,y1,x2,y2", cells: &["14,15,33.5,16.25"] };

pub fn all() -> Vec<Old> {
    use Source::{Folder, Memory, Vectors};
    let of = |depth, side, classes, numbers| draw(depth, (side, side), classes, numbers);
    // The queries are other images of the last two classes, and a stranger.
    let old = |name, descriptor, source, depth, classes: usize, each| {
        let images = of(depth, 48, 0..classes, 0..each);
        let queries = of(depth, 48, classes.saturating_sub(2)..classes + 1, 7..8);
        Old { name, descriptor, source, images, queries }
    };
    let with = |old: Old, images: Vec<_>, queries: Vec<_>| Old {
        images: [old.images, images].concat(),
        queries: [old.queries, queries].concat(),
        ..old
    };
    let dark = || of(Grey12, 48, 0..1, 8..9);
    vec![
        old("texture", "texture", Folder, Colour, 4, 3),
        // Twelve files and one image from memory, none of which is drawn here.
        Old { images: vec![], ..old("texture-gone", "texture", Folder, Grey, 4, 3) },
        // Images on which LDA helps, so that it holds a projection.
        Old { images: of(Grey, 24, 0..8, 0..2), ..old("face", "face", Folder, Grey, 8, 2) },
        old("face-aligned", "face-aligned", POINTS, Grey, 2, 2),
        old("dct", "dct", Folder, Grey, 4, 2),
        old("lbp", "lbp", Folder, Grey, 3, 2),
        old("one-label", "lbp:bins=riu2,cell=24", Folder, Grey, 1, 4),
        old("tiled", "lbp:bins=u2+whiten:dims=8", Folder, Grey, 3, 2),
        old("labels", "cdp:bins=32", LABELS, Grey, 3, 2),
        old("boxes", "lbp:bins=u2+pca:dims=8", BOXES, Grey, 3, 2),
        old("memory", "ltp:bins=riu2+whiten:dims=8", Memory, Float, 4, 3),
        old("memory-gallery", "lbp:bins=u2+lda:dims=8", Memory, Grey, 8, 3),
        old("urls", "lbp:bins=u2+whiten:dims=8", Vectors, Grey, 4, 3),
        // A dark query takes the white of the index.
        with(old("16-bit", "texture", Folder, Grey16, 3, 2), vec![], dark()),
        with(old("16-bit-dct", "dct:normalize=false", Folder, Grey16, 3, 2), vec![], dark()),
        // Two sizes that have one white.
        with(
            old("12-bit-sizes", "ltp:bins=u2+lda", Folder, Grey12, 3, 2),
            of(Grey12, 40, 0..3, 2..3),
            of(Grey12, 40, 0..1, 8..9),
        ),
        // Two sizes to which the release gave different whites.
        with(
            old("16-bit-sizes", "ltp:bins=u2+whiten:dims=8", Folder, Grey16, 3, 2),
            of(Grey12, 40, 0..3, 2..3),
            vec![],
        ),
    ]
}

impl Source {
    /// The drawings in this form. Any files are written to `folder`.
    pub fn collection(self, drawings: &[Drawing], folder: &Path) -> Collection<'static> {
        let save = || Vec::from_iter(drawings.iter().map(|drawing| drawing.save(folder)));
        match self {
            Self::Folder => Collection::open(&save()).unwrap(),
            Self::List { columns, cells } => {
                let mut list = format!("path,label,{columns}\n");
                for drawing in drawings {
                    for cells in cells {
                        list += &format!("{},étoffe{},{cells}\n", drawing.name(), drawing.class);
                    }
                }
                save();
                fs::write(folder.join("list.csv"), list).unwrap();
                Collection::open(&[folder.join("list.csv")]).unwrap()
            }
            Self::Memory | Self::Vectors => in_memory(drawings),
        }
    }

    pub fn add(self, index: &mut Index, drawings: &[Drawing], folder: &Path) {
        let collection = self.collection(drawings, folder);
        if let Self::Vectors = self {
            let describer = index.describer().unwrap();
            let url = |drawing: &Drawing| PathBuf::from(format!("s3://bucket/{}", drawing.name()));
            let urls = Vec::from_iter(drawings.iter().map(url));
            let labels = Vec::from_iter(drawings.iter().map(Drawing::label));
            let vectors = describer.describe(&collection).unwrap().vectors;
            index.add_vectors(&describer, &urls, &labels, vectors.view()).unwrap();
        } else {
            let done = index.add(&collection, AddOptions::default()).unwrap();
            assert_eq!(done.added, collection.inputs().len());
        }
    }
}
