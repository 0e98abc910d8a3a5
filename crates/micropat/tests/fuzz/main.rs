//! No descriptor string, list, model or index may cause a panic, a hang or an allocation without
//! bound. For a long run:
//!
//! ```text
//! ulimit -v 4194304
//! MICROPAT_FUZZ_SECONDS=600 cargo test -p micropat --test fuzz -- --nocapture
//! ```

mod indexes;
mod mutation;

use std::fs;
use std::path::{Path, PathBuf};

use micropat::image::Image;
use micropat::{Collection, Describer, Descriptor, Input};
use mutation::{fuzz, mutate, mutate_model};
use ndarray::Array2;
use rand::seq::IndexedRandom;

const DESCRIPTORS: [&str; 10] = [
    "texture:color=false,rotation=any,within=16",
    "face:size=24x24,anchors=4/8/20/8",
    "energy:pyramid=0-1,step=2,rotation=any,within=12,trim=true+whiten:robust=true,dims=4",
    "lbp:p=8,r=1,bins=riu2,grid=2x2,contrast=3,pyramid=0-1",
    "cdp:order=2,cell=8,bins=4,border=valid+pca:dims=3",
    "ltp:threshold=5,bins=riu2,weight=2+intensity:bins=4,range=64,white=255+lda:dims=2,ridge=1",
    "clbp:maps=s_m/c,threshold=3,bins=riu2,channel=ycbcr,light=tan-triggs",
    "color:bins=2x3x3,range=48+whiten:dims=2,ridge=0.1,neighbors=2,turn=true",
    "dct:nc=2,qp-ac=30,qp-dc=26,gamma=3,ac-bins=4,dc-bins=4,alpha=0.5",
    "ldp:order=2,bins=2+sobel-lbp:bins=extrema,sampling=nearest,metric=l2",
];

fn images(count: usize) -> Collection<'static> {
    let image = |number: usize| {
        let pixels = Array2::from_shape_fn((24, 24), |(y, x)| (x * (number + 3) * y % 251) as u8);
        Input::image(
            Image::from_grey(pixels.view()).unwrap().into_owned(),
            (number % 3).to_string(),
        )
    };
    (0..count).map(image).collect()
}

/// The files of one kind that the last release wrote.
fn released(kind: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release").join(kind);
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()));
    paths.sort();
    paths
}

fn can_describe(describer: &Describer) -> bool {
    let Ok(described) = describer.describe(&images(1)) else { return false };
    if described.vectors.len() < 1 << 16 {
        describer.column_names(&described.layout).unwrap();
    }
    true
}

#[test]
fn descriptor_strings() {
    let words = [
        ",p=3",
        ",r=2",
        ",grid=3x3",
        ",cell=2",
        ",size=9x9",
        ",within=9",
        ",bins=ri",
        "+lbp",
        "+pca",
        ":",
        "=",
        "é",
    ];
    fuzz(600, |rng| {
        let text = mutate(DESCRIPTORS.choose(rng).unwrap().as_bytes(), &words, rng);
        let Ok(descriptor) = String::from_utf8_lossy(&text).parse::<Descriptor>() else {
            return false;
        };
        assert_eq!(descriptor.to_string().parse::<Descriptor>().unwrap(), descriptor);
        Describer::fit(descriptor, &images(9)).is_ok_and(|describer| can_describe(&describer))
    });
}

#[test]
fn lists() {
    let lists = [
        "path,label,x,y,width,height\na.pgm,oak,1,2,10,10\n\"a.pgm\",,,,,\n",
        "\u{feff}Title\r\nPATH;xmin;ymin;xmax;ymax;mask;notes\r\na.pgm;1,5;0;12;14;a.pgm;x\r\n",
        "path\tx1\ty1\tx2\ty2\na.pgm\t3\t4\t12.5\t4\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    let pixels = Vec::from_iter((0..=255).map(|at: u8| at / 64 * 50));
    fs::write(folder.path().join("a.pgm"), [b"P5 16 16 255\n", &pixels[..]].concat()).unwrap();
    let (list, describer) =
        ([folder.path().join("list.csv")], Describer::new("lbp:size=8x8".parse().unwrap()));
    fuzz(3000, |rng| {
        let words =
            ["\"", "\r", "\n", ";", ",", "\t", "\0", ",mask", ",x", "\npath\n", "é", "\\..\\"];
        fs::write(&list[0], mutate(lists.choose(rng).unwrap().as_bytes(), &words, rng)).unwrap();
        Collection::open(&list).is_ok_and(|images| describer.describe(&images).is_ok())
    });
}

#[test]
fn models() {
    let fitted = DESCRIPTORS[2..]
        .iter()
        .map(|text| Describer::fit(text.parse().unwrap(), &images(9)).unwrap().to_bytes());
    let models =
        Vec::from_iter(fitted.chain(released("models").iter().map(|path| fs::read(path).unwrap())));
    fuzz(1000, |rng| {
        let bytes = mutate_model(models.choose(rng).unwrap(), rng);
        Describer::from_bytes(&bytes).is_ok_and(|describer| can_describe(&describer))
    });
}
