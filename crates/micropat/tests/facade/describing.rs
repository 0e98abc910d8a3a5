use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use approx::assert_relative_eq;
use micropat::describe::Error;
use micropat::image::{Entry, Image, Masks, Point, Region};
use micropat::patterns::{Cells, Mapping, Operator, Pattern, Ring};
use micropat::{Collection, Input, Notice, Object, Observer, Source, Trial, evaluate};
use ndarray::{Array2, Array3, s};

use crate::{collection, fitted, input, l1, plain, save, vector, waves};

#[derive(Default)]
struct Skipped(Mutex<Vec<usize>>);

impl Observer for Skipped {
    fn notice(&self, input: usize, _: &str, _: Notice) {
        self.0.lock().unwrap().push(input);
    }
}

#[test]
fn a_join_is_its_histograms_times_their_shares() {
    let pixels = waves(0, 0, 32);
    let cdp = Pattern::new(Operator::Cdp { order: 3 }, Ring::new(8, 2.0).unwrap())
        .unwrap()
        .with_mapping(Mapping::Equal(32))
        .unwrap();
    let counts = cdp.histograms(pixels.view(), Cells::Grid { columns: 3, rows: 2 }).unwrap();
    let mut expected: Vec<_> = counts.iter().map(|&count| count as f32 / 1024.0 * 0.75).collect();
    expected.extend((0..4).map(|level| {
        pixels.iter().filter(|&&value| value / 64 == level).count() as f32 / 1024.0 * 0.25
    }));
    assert_eq!(
        vector("cdp:order=3,r=2,bins=32,grid=3x2,weight=3+intensity:bins=4", &pixels),
        expected
    );
}

#[test]
fn a_pyramid_level_is_the_halved_image() {
    let small = waves(1, 0, 20);
    let doubled = Array2::from_shape_fn((40, 40), |(y, x)| small[[y / 2, x / 2]]);
    assert_eq!(vector("lbp:pyramid=1", &doubled), vector("lbp", &small));
    assert_eq!(vector("lbp:within=20", &doubled), vector("lbp", &small));
    assert_eq!(vector("lbp:pyramid=7", &small), vector("lbp:pyramid=1", &small));
}

#[test]
fn colours_fall_in_their_bins_and_grey_is_neutral() {
    let bin = |rgb: [u8; 3]| {
        let pixels = Array3::from_shape_fn((8, 8, 3), |(_, _, channel)| rgb[channel]);
        let values = plain("color:bins=2x3x3")
            .describe_image(&Image::from_channels(pixels.view(), true).unwrap())
            .unwrap();
        values.iter().position(|&value| value == 1.0).unwrap()
    };
    assert_eq!([[200, 200, 200], [0, 0, 255], [255, 0, 0]].map(bin), [9 + 3 + 1, 2 * 3 + 1, 2]);
    assert_eq!(vector("color:bins=2x3x3", &Array2::from_elem((8, 8), 200u8))[13], 1.0);
}

#[test]
fn clbp_thresholds_on_the_means_of_the_image() {
    let pixels = waves(2, 0, 32);
    let deviation = Pattern::new(Operator::Deviation, Ring::UNIT)
        .unwrap()
        .measures(pixels.view())
        .unwrap()
        .mean()
        .unwrap();
    assert!(
        l1(
            &vector("clbp:maps=m", &pixels),
            &vector(&format!("clbp:maps=m,threshold={deviation}"), &pixels)
        ) < 0.003
    );
    let mean = pixels.mapv(f32::from).mean().unwrap();
    let bright: f32 = vector("clbp:maps=m/c", &pixels).iter().skip(1).step_by(2).sum();
    assert_relative_eq!(
        bright,
        pixels.iter().filter(|&&value| f32::from(value) >= mean).count() as f32 / 1024.0
    );
}

#[test]
fn depth_does_not_change_a_vector() {
    let pixels = waves(0, 0, 64);
    for descriptor in ["texture", "cdp:order=3", "face-aligned"] {
        let expected = vector(descriptor, &pixels);
        assert_eq!(vector(descriptor, &pixels.mapv(|v| u16::from(v) * 257)), expected);
        assert_eq!(vector(descriptor, &pixels.mapv(|v| f32::from(v) / 255.0)), expected);
    }
    let descriptor = "ltp:threshold=4.5,contrast=4,bins=riu2+intensity:bins=4+color";
    let expected = vector(descriptor, &pixels);
    assert!(l1(&vector(descriptor, &pixels.mapv(|v| u16::from(v) * 16 + 9)), &expected) < 0.03);
    assert!(
        l1(
            &vector(
                &(descriptor.replace('+', ",white=51000+") + ":white=51000"),
                &pixels.mapv(|v| u16::from(v) * 200 + 1)
            ),
            &expected
        ) < 0.01
    );
}

#[test]
fn a_given_white_is_in_the_units_of_each_file() {
    let pixels = waves(0, 0, 64);
    let expected = vector("texture", &pixels);
    assert_eq!(vector("texture:white=65535", &pixels.mapv(|v| u16::from(v) * 257)), expected);
    assert_eq!(vector("texture:white=1", &pixels.mapv(|v| f32::from(v) / 255.0)), expected);
    assert_eq!(vector("texture:white=4095", &pixels), expected);
}

#[test]
fn terms_that_share_a_pass_give_what_they_give_alone() {
    let pixels = waves(1, 0, 150);
    for [first, second] in [
        ["lbp:bins=u2", "lbp:bins=riu2,contrast=8"],
        ["cdp:bins=ri,contrast=3,grid=2x3", "cdp:bins=extrema,grid=2x3"],
        ["lbp:bins=u2,r=2", "lbp:bins=riu2,contrast=8"],
        ["lbp:bins=u2,border=zero", "lbp:bins=riu2,contrast=8"],
        ["lbp:bins=u2,light=tan-triggs", "lbp:bins=riu2,contrast=8"],
        ["clbp:maps=m,bins=u2", "clbp:maps=m/c,bins=riu2"],
    ] {
        let alone = [vector(first, &pixels), vector(second, &pixels)].concat();
        let joined = vector(&format!("{first}+{second}"), &pixels);
        assert!(joined.iter().map(|share| 2.0 * share).eq(alone), "{first}");
    }
}

#[test]
fn columns_have_distinct_names() {
    let images = collection(1, 0..2);
    for descriptor in [
        "texture:metric=l1",
        "ldp:cell=16,bins=4",
        "lbp+lbp+dct",
        "clbp:maps=s/m,bins=riu2,channel=ycbcr",
    ] {
        let describer = fitted(descriptor, &images);
        let described = describer.describe(&images).unwrap();
        let names = describer.column_names(&described.layout).unwrap();
        assert_eq!(
            (names.len(), HashSet::<&String>::from_iter(&names).len()),
            (described.vectors.ncols(), names.len())
        );
        assert!(
            names.iter().all(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')),
            "{descriptor}"
        );
    }
}

#[test]
fn failures_are_skipped_in_order_unless_strict() {
    let broken = Input { source: Source::Bytes(b"no image"), label: "0".into() };
    let inputs =
        [input(&waves(0, 0, 9), 0), broken, input(&waves(0, 0, 2), 0), input(&waves(0, 1, 9), 0)];
    let skipped = Arc::new(Skipped::default());
    let images = Collection::from_iter(inputs.clone()).observed(skipped.clone());
    assert!(plain("lbp").describe(&images).unwrap().rows.iter().map(|row| row.input).eq([0, 3]));
    assert_eq!(*skipped.0.lock().unwrap(), [1, 2]);
    assert!(
        plain("lbp")
            .describe(&images.clone().strict(true))
            .unwrap_err()
            .to_string()
            .starts_with("image 1: ")
    );
    assert!(matches!(
        plain("lbp").describe(&Collection::from_iter(inputs[1..3].to_vec())),
        Err(Error::NoImages)
    ));
}

#[test]
fn the_gallery_takes_the_first_readable_images() {
    let broken = Input { source: Source::Bytes(b""), label: "0".into() };
    let images: Collection =
        [broken].into_iter().chain(collection(2, 0..3).inputs().to_vec()).collect();
    let (gallery, probes) = images.split_first(2).unwrap();
    let outcome = evaluate(&"lbp".parse().unwrap(), &Trial::probes(gallery, probes)).unwrap();
    assert!(outcome.gallery.iter().map(|row| row.input).eq([1, 2, 4, 5]));
    assert!(outcome.queries.iter().map(|row| row.input).eq([3, 6]));
    assert!(images.split_first(3).is_err());
}

#[test]
fn vectors_with_other_cells_are_never_compared() {
    let wide = waves(0, 0, 16).slice_move(s![..8, ..]);
    let [wide, tall] = [input(&wide, 0), input(&wide.t().to_owned(), 0)];
    let both = Collection::from_iter([wide.clone(), tall.clone()]);
    assert!(
        plain("lbp:cell=4")
            .describe(&both)
            .unwrap_err()
            .to_string()
            .starts_with("image 1 has 2x4 cells where other images have 4x2")
    );
    let trial = Trial::probes(Collection::from_iter([wide]), Collection::from_iter([tall]));
    assert!(matches!(
        evaluate(&"lbp:cell=4".parse().unwrap(), &trial),
        Err(micropat::Error::Describe(Error::MixedCells { .. }))
    ));
}

#[test]
fn limits_are_met_before_any_image_is_read() {
    let missing = Collection::from_iter([Entry::new("missing.png").into()]);
    assert!(matches!(plain("lbp:p=24,grid=8x8").describe(&missing), Err(Error::TooLong(_))));
    assert!(matches!(plain("dct").describe(&missing), Err(Error::NotFitted)));
}

#[test]
fn tiles_boxes_and_points_select_their_pixels() {
    let (folder, pixels) = (tempfile::tempdir().unwrap(), waves(0, 0, 50));
    let entry = Entry::new(folder.path().join("a.png"));
    save(&entry.path, &pixels);
    let (region, expected) = (
        Region { x: 20, y: 0, width: 20, height: 20 },
        vector("lbp", &pixels.slice(s![..20, 20..40]).to_owned()),
    );
    let describe = |descriptor, entry: Entry, tile| {
        plain(descriptor).describe(&Collection::from_iter([entry.into()]).tiled(tile))
    };

    let tiles = describe("lbp", entry.clone(), Some(20)).unwrap();
    assert_eq!(
        (tiles.rows.len(), tiles.rows[1].region, tiles.vectors.row(1).to_vec()),
        (4, Some(region), expected.clone())
    );
    assert_eq!(
        describe("lbp", Entry { region: Some(region), ..entry.clone() }, None)
            .unwrap()
            .vectors
            .row(0)
            .to_vec(),
        expected
    );
    let aligned =
        Entry { points: Some([Point { x: 22.0, y: 5.0 }, Point { x: 35.0, y: 5.0 }]), ..entry };
    assert_eq!(
        describe("lbp:size=20x20,anchors=2/5/15/5", aligned.clone(), None)
            .unwrap()
            .vectors
            .row(0)
            .to_vec(),
        expected
    );
    assert!(describe("lbp", aligned, None).unwrap_err().to_string().contains("size="));
}

#[test]
fn a_label_image_gives_a_row_for_each_object() {
    let (folder, pixels) = (tempfile::tempdir().unwrap(), waves(0, 0, 96));
    let labels = Array2::from_shape_fn((96, 96), |(y, x)| {
        if x < 80 && y < 80 { (y / 20 * 4 + x / 20 + 3) as u8 } else { 0 }
    });
    let path = |name| folder.path().join(name);
    for (name, content) in [
        ("images/a/1.png", &pixels),
        ("masks/a/1.bmp", &labels),
        ("images/a/2.png", &pixels),
        ("masks/a/2.png", &waves(0, 0, 9).mapv(|_| 1)),
    ] {
        save(&path(name), content);
    }
    let images =
        Collection::open(&[path("images")]).unwrap().masked(Masks::open(path("masks")).unwrap());
    let described = plain("lbp").describe(&images).unwrap();
    assert_eq!(
        (described.rows.len(), described.rows[1].object),
        (16, Some(Object { value: 4, pixels: 400 }))
    );
    let codes =
        Pattern::new(Operator::Lbp, Ring::UNIT).unwrap().codes::<u8>(pixels.view()).unwrap();
    let expected = (0..=255).map(|code| {
        codes.slice(s![..20, 20..40]).iter().filter(|&&found| found == code).count() as f32 / 400.0
    });
    assert!(described.vectors.row(1).iter().copied().eq(expected));

    assert_eq!(fitted("texture+dct", &images).describe(&images).unwrap().vectors.dim(), (16, 128));
    assert!(
        plain("lbp")
            .describe(&images.strict(true))
            .unwrap_err()
            .to_string()
            .ends_with("the mask is 9x9, but the image is 96x96")
    );
}

#[test]
fn a_fit_that_remembers_its_files_scores_as_one_that_reads_them_again() {
    let folder = tempfile::tempdir().unwrap();
    for index in 0..12 {
        save(
            &folder.path().join(format!("{}/{index}.png", index % 3)),
            &waves(index % 3, index, 40),
        );
    }
    let images = Collection::open(&[folder.path().into()]).unwrap();
    let trial = Trial::retrieval(images.clone());
    let again = micropat::evaluate_with(&fitted("texture", &images), &trial).unwrap();
    assert_eq!(
        evaluate(&"texture".parse().unwrap(), &trial).unwrap().metrics.nearest,
        again.metrics.nearest
    );
}

#[test]
fn an_object_of_one_pixel_is_counted_at_every_level_or_named() {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join("images/1.png"), &waves(0, 0, 64));
    let labels =
        Array2::from_shape_fn(
            (64, 64),
            |(y, x)| if (y, x) == (8, 8) { 1 } else { 2 * u8::from(y > 30) },
        );
    save(&folder.path().join("masks/1.png"), &labels);
    let masks = Masks::open(folder.path().join("masks")).unwrap();
    let images =
        Collection::open(&[folder.path().join("images")]).unwrap().masked(masks).strict(true);
    for vector in plain("lbp:pyramid=0-2+color:pyramid=2").describe(&images).unwrap().vectors.rows()
    {
        assert_relative_eq!(vector.sum(), 1.0, epsilon = 1e-5);
    }
    assert_eq!(plain("texture").describe(&images).unwrap().rows.len(), 2);
    assert!(
        plain("lbp:size=16x16").describe(&images).unwrap_err().to_string().contains("object 1 ")
    );
}

#[test]
fn a_speck_is_not_enlarged_and_countless_tiles_are_refused() {
    assert!(
        plain("face").describe_image(&Image::from_grey(waves(0, 0, 1).view()).unwrap()).is_err()
    );
    let tiles = Collection::from_iter([input(&waves(0, 0, 512), 0)]).tiled(Some(4));
    assert!(plain("lbp:p=16").describe(&tiles).unwrap_err().to_string().contains("2 GB"));
}
