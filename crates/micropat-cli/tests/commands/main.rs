//! `codes`, `describe` and `evaluate` as a user runs them.

mod inputs;
mod outputs;

use std::fs;
use std::process::Stdio;

use assert_cmd::assert::Assert;
use assert_cmd::prelude::*;
use ndarray::{Array2, Array3};
use ndarray_npy::read_npy;
use serde_json::Value;
use tempfile::TempDir;

/// A folder with `set/{wide,tall}/{1,2,10}.png`: stripes of two directions.
struct Work(TempDir);

impl Work {
    fn new() -> Self {
        let work = Self(TempDir::new().unwrap());
        for number in [1, 2, 10] {
            work.image(&format!("set/wide/{number}.png"), |x, y| {
                (y * 7 + x * y / (40 + number) % 2) as u8
            });
            work.image(&format!("set/tall/{number}.png"), |x, y| {
                (x * 7 + x * y / (40 + number) % 2) as u8
            });
        }
        work
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn image(&self, name: &str, pixel: impl Fn(u32, u32) -> u8) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        image::GrayImage::from_fn(32, 24, |x, y| [pixel(x, y)].into())
            .save(self.path(name))
            .unwrap();
    }

    fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_micropat"));
        command.current_dir(&self.0).args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Assert {
        self.command(line).assert()
    }

    fn output(&self, line: &str) -> String {
        String::from_utf8(self.run(line).success().get_output().stdout.clone()).unwrap()
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"))).unwrap()
    }

    fn complaint(&self, line: &str, status: i32) -> String {
        String::from_utf8(self.run(line).code(status).get_output().stderr.clone()).unwrap()
    }
}

fn records(text: &str) -> Vec<Vec<String>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn codes_are_exact_in_both_formats() {
    let work = Work::new();
    work.image("ramp.png", |x, _| x as u8);
    work.output("codes ramp.png -d lbp:p=16,r=2 -o codes.png");
    assert_eq!(work.json("codes ramp.png -d lbp:p=16,r=2 -o codes.npy")["labels"], 65536);
    let array: Array2<u32> = read_npy(work.path("codes.npy")).unwrap();
    assert_eq!((array.dim(), array[[10, 10]]), ((24, 32), 61471));
    assert!(
        image::open(work.path("codes.png"))
            .unwrap()
            .into_luma16()
            .iter()
            .map(|&code| u32::from(code))
            .eq(array)
    );

    work.output("codes ramp.png -d ldp -o ldp.npy");
    assert_eq!(read_npy::<_, Array3<u32>>(work.path("ldp.npy")).unwrap().dim(), (4, 24, 32));
    assert!(work.complaint("codes ramp.png -d lbp:p=24 -o big.png", 1).contains(".npy"));
    assert!(!work.path("big.png").exists());
}

#[test]
fn every_format_of_describe_holds_the_same_rows() {
    let work = Work::new();
    fs::write(work.path("set/tall/3.png"), "").unwrap();
    let table = records(&work.output("describe set -d lbp:bins=riu2"));
    work.output("describe set -d lbp:bins=riu2 -o out.npy --threads 1");
    let array: Array2<f32> = read_npy(work.path("out.npy")).unwrap();
    let (rows, json) = (
        records(&fs::read_to_string(work.path("out.rows.csv")).unwrap()),
        work.json("describe set -d lbp:bins=riu2"),
    );

    assert_eq!(table[0][..3], ["path", "label", "lbp_0"]);
    assert!(
        table[1..4]
            .iter()
            .zip(["1.png", "2.png", "10.png"])
            .all(|(row, name)| row[0].ends_with(name) && row[1] == "tall")
    );
    assert_eq!(array.nrows(), 6);
    for (index, row) in table[1..].iter().enumerate() {
        assert_eq!(rows[index + 1], row[..2]);
        assert!(
            row[2..].iter().map(|cell| cell.parse::<f32>().unwrap()).eq(array.row(index).to_vec())
        );
        assert_eq!(
            serde_json::from_value::<Vec<f32>>(json[index]["vector"].clone()).unwrap(),
            array.row(index).to_vec()
        );
    }
}

#[test]
fn two_runs_give_comparable_columns() {
    let work = Work::new();
    for (fit, apply) in [("-d texture", "-d texture"), ("-d dct+pca --fit model", "--model model")]
    {
        let all = records(&work.output(&format!("describe set {fit}")));
        assert_eq!(records(&work.output(&format!("describe set/tall {apply}"))), all[..4]);
    }
    assert!(work.complaint("describe set -d dct", 1).contains("--fit"));
}

#[test]
fn labels_and_names_stay_text() {
    let work = Work::new();
    work.image("=1+1/é 木.png", |x, y| (x * y) as u8);
    fs::write(
        work.path("list.csv"),
        "path,label\nset/tall/1.png,\"a,\"\"b\"\"\"\nset/tall/2.png,-1\nset/tall/10.png,@SUM(A1)\n",
    )
    .unwrap();
    let table = records(&work.output("describe =1+1 list.csv -d lbp:bins=2"));
    assert!(table[1..].iter().map(|row| &row[1]).eq(["'=1+1", "a,\"b\"", "-1", "'@SUM(A1)"]));
    assert!(table[1][0].starts_with("./=") && work.path(&table[1][0]).exists());
}

#[test]
fn unreadable_images_are_named_once_and_fail_only_when_strict_or_alone() {
    let work = Work::new();
    fs::write(work.path("set/tall/empty.png"), "").unwrap();
    fs::write(work.path("set/notes.txt"), "notes").unwrap();
    let said = work.complaint("evaluate set -d lbp -d dct", 0);
    assert_eq!(said.matches("empty.png").count(), 1);
    assert!(
        said.contains("not images: 1")
            && !work.complaint("evaluate set -d lbp --quiet", 0).contains("not images")
    );
    assert!(work.complaint("evaluate set -d lbp --strict", 1).contains("empty.png"));
    assert!(work.complaint("describe set/tall/empty.png", 1).contains("no image could be read"));
}

#[test]
fn no_output_replaces_an_input_and_a_failure_keeps_the_old_output() {
    let work = Work::new();
    fs::write(work.path("list.csv"), "path\nset/tall/1.png\n").unwrap();
    fs::write(work.path("old.csv"), "old").unwrap();
    let files =
        || ["list.csv", "old.csv", "set/tall/1.png"].map(|name| fs::read(work.path(name)).unwrap());
    let before = files();
    for line in [
        "describe list.csv -o ./list.csv",
        "describe list.csv --fit set/tall/1.png",
        "describe set/wide --fit old.csv",
        "describe set/wide --fit ./new.csv -o new.csv",
        "describe set/wide --fit new.model -o absent/new.csv",
        "codes set/tall/1.png -o set/wide/../tall/1.png",
        "describe set -d lbp:grid=40x40 -o old.csv",
    ] {
        work.run(line).code(1);
    }
    assert_eq!(files(), before);
    assert!(!work.path("new.model").exists());
}

#[test]
fn evaluate_reports_each_protocol() {
    let work = Work::new();
    work.image("more/tall/1.png", |x, _| x as u8 * 7);
    for (options, queries) in [
        ("", 6),
        (" ./set/tall", 6),
        (" --gallery first:2", 2),
        (" --probes more --probes set/wide", 1),
        (" --rerank", 6),
    ] {
        let results =
            work.json(&format!("evaluate set -d ltp:threshold=4 -d cdp:order=3{options}"));
        assert_eq!(results[0]["queries"], queries);
        assert!(["rank1", "arr", "map"].iter().all(|rate| results[0][rate] == 1.0), "{results}");
        assert!(
            ["pairwise", "per_person", "scaled"]
                .iter()
                .all(|eer| results[0]["eer"][eer].as_f64().is_some_and(|rate| rate < 0.5))
        );
        assert!(results[1]["descriptor"].as_str().unwrap().starts_with("cdp:order=3,p=8,"));
    }
    assert_eq!(work.json("evaluate set -d lbp --tile 12")[0]["queries"], 24);
    assert_eq!(work.json("evaluate set -d lbp --tile 12 --probes more")[0]["strangers"], 0);
    assert!(work.complaint("evaluate set -d lbp --probes set", 1).contains("no probe is left"));
}

#[test]
fn wrong_usage_is_status_2() {
    let work = Work::new();
    assert!(work.complaint("describe set -d lpb", 2).contains("the choices are"));
    for line in [
        "describe set -o out.xls",
        "evaluate set --gallery 6",
        "describe set --tile 0",
        "describe set --threads 0",
        "describe",
    ] {
        work.run(line).code(2);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let work = Work::new();
    for line in ["describe set -d lbp:grid=8x8", "describe set --json", "evaluate set -d lbp"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = work.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn a_slip_removes_nothing_from_an_index() {
    let work = Work::new();
    work.output("index i set -d lbp");
    assert!(work.complaint("remove i --label tall --label Wide", 1).contains("the label Wide"));
    fs::write(work.path("twice.csv"), "path,label\nset/tall/1.png,tall\nset/tall/1.png,other\n")
        .unwrap();
    assert!(work.complaint("index i twice.csv --strict", 1).contains("given before"));
    fs::rename(work.path("set"), work.path("unplugged")).unwrap();
    assert!(work.complaint("index i --prune", 1).contains("nothing was pruned"));
    assert_eq!(work.json("info i")["images"], 6);
}
