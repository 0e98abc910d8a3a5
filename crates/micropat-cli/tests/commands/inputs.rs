//! Folders, lists and masks as other tools leave them.

use super::*;

impl Work {
    /// Copies a case of `awkward/` here.
    fn awkward(case: &str, files: &[&str]) -> Self {
        let (work, folder) =
            (Self::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/awkward"));
        for file in files {
            fs::create_dir_all(work.path(file).parent().unwrap()).unwrap();
            fs::copy(format!("{folder}/{case}/{file}"), work.path(file)).unwrap();
        }
        work
    }

    fn column(&self, line: &str, key: &str) -> Vec<Value> {
        self.json(line).as_array().unwrap().iter().map(|row| row[key].clone()).collect()
    }

    fn left_half(&self, name: &str) {
        self.image(name, |x, _| u8::from(x < 16));
    }
}

#[test]
fn system_folders_and_exclusions_are_passed_over() {
    let work = Work::new();
    for folder in ["wide/@eaDir", "__MACOSX/wide", "$Recycle.Bin", "#recycle", "tall/old"] {
        work.image(&format!("set/{folder}/1.png"), |x, _| x as u8);
    }
    let paths = |globs| work.column(&format!("describe set -d lbp --exclude {globs}"), "path");
    assert_eq!(paths("old/").len(), 6);
    assert_eq!(paths("tall --exclude 1*.PNG"), ["set/wide/2.png"]);
    assert_eq!(paths("set/tall/**/*.png --exclude wide/?.png"), ["set/wide/10.png"]);
    fs::write(work.path("list.csv"), "path\nset/tall/1.png\nset/wide/1.png").unwrap();
    assert_eq!(work.column("describe list.csv -d lbp --exclude tall", "label"), ["wide"]);
    for inputs in ["set/tall set/wide/1.png", "set/tall/1.png set/wide/1.png --exclude set"] {
        let line = format!("describe {inputs} -d lbp --exclude tall");
        assert_eq!(work.column(&line, "label"), ["wide"]);
    }
    work.complaint("describe set --exclude [", 2);
}

#[test]
fn a_pattern_finds_labels_and_a_file_without_one_is_named() {
    let work = Work::new();
    for name in ["chêne_1", "rolled-in_scale_20", "notes"] {
        work.image(&format!("flat/{name}.png"), |x, y| (x * y) as u8);
    }
    let line = r"describe flat -d lbp --label-pattern ([\w-]+)_\d+\.png";
    assert_eq!(work.column(line, "label"), ["chêne", "rolled-in_scale"]);
    assert!(work.complaint(line, 0).contains("skipped flat/notes.png"));
    work.complaint(&format!("{line} --strict"), 1);
    work.complaint("describe flat --label-pattern png", 2);
}

#[test]
fn folders_of_one_name_are_named() {
    let work = Work::new();
    work.image("other/wide/1.png", |x, _| x as u8);
    assert!(work.complaint("describe set other -d lbp", 0).contains("one label: `wide`"));
    assert_eq!(work.complaint("describe set set/../set -d lbp", 0), "");
}

#[test]
fn masks_are_found_by_their_suffixes_also_beside_their_images() {
    for folder in ["set/wide", "masks", "set/wide/masks"] {
        let work = Work::new();
        for name in ["1_mask.png", "2_MASKS.tif", "10_cp_masks.png"] {
            work.left_half(&format!("{folder}/{name}"));
        }
        let line = format!("describe set/wide -d lbp --strict --masks {folder}");
        assert_eq!(
            work.column(&line, "path"),
            ["set/wide/1.png", "set/wide/2.png", "set/wide/10.png"]
        );
        assert_eq!(work.column(&line, "pixels"), [16 * 24; 3]);
    }
}

#[test]
fn a_list_gives_masks_and_corners_and_its_idle_columns_are_named() {
    let work = Work::new();
    work.left_half("masks/1.png");
    let describe = |list: &str| {
        fs::write(work.path("list.csv"), list).unwrap();
        work.json("describe list.csv -d lbp")
    };
    let masked = describe("path,Mask\nset/wide/1.png,masks/1.png\nset/wide/2.png,");
    assert_eq!(masked[0], work.json("describe set/wide/1.png --masks masks -d lbp")[0]);
    assert_eq!(masked[1]["vector"], work.json("describe set/wide/2.png -d lbp")[0]["vector"]);
    work.output("index i set -d lbp");
    assert_eq!(work.json("identify i list.csv --closed-set")[0]["object"], masked[0]["object"]);
    work.output("search i list.csv -k 1 -o hits.csv");
    assert!(fs::read_to_string(work.path("hits.csv")).unwrap().contains(",query_object\n"));

    let sized = describe("path,x,y,width,height\nset/wide/1.png,2,3,10,12");
    assert_eq!(
        describe(
            "id,path,width,height,class,notes,XMin,y_min,xmax,ymax\n7,set/wide/1.png,32,24,a,b,2,3,12,15"
        ),
        sized
    );
    assert!(
        work.complaint("describe list.csv", 0).contains("not used: `width`, `height`, `class`;")
    );
}

#[test]
fn pixels_that_are_not_finite_matter_only_where_they_are_used() {
    let work = Work::awkward(
        "float-nan-outside-mask",
        &["images/a.tif", "masks/a.png", "without-nan/a.tif"],
    );
    let vectors =
        |folder| work.column(&format!("describe {folder} --masks masks -d lbp"), "vector");
    assert_eq!(vectors("images"), vectors("without-nan"));
    assert!(work.complaint("describe images -d lbp", 1).contains("NaN"));
}

#[test]
fn a_mask_that_may_lie_either_way_is_refused() {
    let work = Work::awkward("mask-of-turned-photo", &["images/a.jpg", "masks/a.png"]);
    assert!(work.complaint("describe images --masks masks -d lbp", 1).contains("orientation"));
}

#[test]
fn negative_values_are_named_where_levels_are_counted() {
    let work = Work::awkward("tiff-signed-intensities", &["input.tif"]);
    assert!(work.complaint("describe input.tif -d intensity", 0).contains("negative"));
    assert_eq!(work.complaint("describe input.tif -d lbp", 0), "");
}

#[cfg(unix)]
#[test]
fn an_evaluation_does_not_flatter() {
    let work = Work::new();
    std::os::unix::fs::symlink(work.path("set"), work.path("link")).unwrap();
    for probes in ["link", "set/../set"] {
        assert!(
            work.complaint(&format!("evaluate set --probes {probes} -d lbp"), 1)
                .contains("no probe")
        );
    }
    assert_eq!(work.json("evaluate set link -d lbp"), work.json("evaluate set -d lbp"));
    for split in ["", " --gallery first:1"] {
        assert!(
            work.complaint(&format!("evaluate set/wide{split}"), 1).contains("at least two labels")
        );
    }
    fs::create_dir(work.path("wide")).unwrap();
    fs::copy(work.path("set/wide/1.png"), work.path("wide/copy.png")).unwrap();
    assert!(
        work.complaint("evaluate set --probes wide -q", 0)
            .contains("wide/copy.png is a copy of set/wide/1.png")
    );
}
