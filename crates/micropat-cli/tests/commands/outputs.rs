//! Tables of answers, and files that are written tidily and in bounded memory.

use super::*;

#[test]
fn search_and_identify_write_the_table_of_their_json() {
    let work = Work::new();
    fs::write(work.path("list.csv"), "path,label\nset/wide/1.png,=sum\nset/tall/1.png,tall")
        .unwrap();
    work.output("index i list.csv -d lbp --tile 24");
    let table = |line: &str| {
        assert_eq!(work.output(&format!("{line} -o t.csv")), "");
        records(&fs::read_to_string(work.path("t.csv")).unwrap())
    };
    let (hits, json) = (table("search i set/wide/2.png"), work.json("search i set/wide/2.png"));
    assert_eq!(
        hits[0],
        ["query", "rank", "distance", "label", "path", "x", "y", "width", "height"]
    );
    assert_eq!(
        (hits.len(), &hits[1][3..]),
        (3, &["'=sum", "set/wide/1.png", "0", "0", "24", "24"].map(String::from)[..])
    );
    assert_eq!(
        hits[2][2].parse::<f32>().unwrap(),
        json[0]["hits"][1]["distance"].as_f64().unwrap() as f32
    );

    let answers = table("identify i set/tall/2.png --closed-set");
    assert_eq!(answers[1][..4], ["set/tall/2.png", "tall", "tall", "set/tall/1.png"]);
    assert!(work.complaint("search i list.csv -o list.csv", 1).contains("is an input"));
}

#[test]
fn a_table_too_wide_for_spreadsheets_is_noted() {
    let work = Work::new();
    assert!(work.complaint("describe set -d lbp:grid=8x8 -o t.csv", 0).contains(".npy"));
    assert!(!work.complaint("describe set -d lbp:grid=7x8 -o t.csv", 0).contains(".npy"));
}

#[cfg(unix)]
#[test]
fn a_link_to_an_output_stays_a_link() {
    let work = Work::new();
    std::os::unix::fs::symlink("set/new.csv", work.path("link.csv")).unwrap();
    for _dangling_and_then_not in 0..2 {
        work.output("describe set/wide -d lbp -o link.csv");
        assert!(work.path("link.csv").is_symlink() && work.path("set/new.csv").is_file());
    }
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;
    let work = Work::new();
    for line in [
        "describe set -o t.csv",
        "describe set -o t.npy",
        "describe set -d lbp --fit m",
        "evaluate set --html r.html",
        "codes set/wide/1.png -o c.png",
    ] {
        let path = work.path(line.rsplit(' ').next().unwrap());
        fs::write(&path, "").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        work.output(line);
        let written = fs::metadata(&path).unwrap();
        assert_eq!(
            (written.permissions().mode() & 0o777, written.len() > 0),
            (0o600, true),
            "{line}"
        );
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_output_and_nothing_else() {
    use std::os::unix::process::ExitStatusExt;
    let work = Work::new();
    let shell = |line: &str| {
        std::process::Command::new("sh").args(["-c", line]).current_dir(&work.0).assert().success()
    };
    // Reading a pipe that nobody writes to holds the command up.
    shell("mkfifo pipe.png && mkdir out && echo earlier > out/t.csv");
    let files = || fs::read_dir(work.path("out")).unwrap().count();
    let mut child = work.command("describe set pipe.png -d lbp -o out/t.csv").spawn().unwrap();
    while files() == 1 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    shell(&format!("kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(
        (files(), fs::read_to_string(work.path("out/t.csv")).unwrap()),
        (1, "earlier\n".into())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn what_does_not_fit_in_memory_is_refused() {
    let work = Work::new();
    for number in 0..80 {
        work.image(&format!("many/{}/{number}.png", number % 2), |x, y| (x * y + number) as u8);
    }
    for line in ["evaluate many", "describe many --json", "describe many -o t.csv"] {
        let capped = format!("ulimit -v 4194304; exec \"$0\" {line} -d lbp:p=24 --threads 2");
        let mut command = std::process::Command::new("sh");
        let run = command
            .args(["-c", &capped, env!("CARGO_BIN_EXE_micropat")])
            .current_dir(&work.0)
            .assert()
            .code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("bins=u2"), "{line}");
    }
}
