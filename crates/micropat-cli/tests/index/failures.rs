//! Kills, failing writes and rivals lose nothing.

use std::process::Stdio;
use std::time::Instant;

use super::*;

const SEARCH: &str = "search i set/c0/0.png -k 999";

/// An index of 20 images, in a folder that has 200.
fn started(descriptor: &str) -> Work {
    let work = Work::new();
    work.draw("set", 0..10, 0..20);
    work.run(&format!("index i set/c0 -d {descriptor}"), 0);
    work
}

/// Kills `line` at moments spread over its run, each time from the same file, and calls `check`.
fn kill_repeatedly(work: &Work, line: &str, check: impl Fn()) {
    let before = fs::read(work.path("i")).unwrap();
    let start = Instant::now();
    work.run(line, 0);
    let (duration, expected) = (start.elapsed(), work.json(SEARCH));
    for kill in 1..=8 {
        fs::remove_file(work.path("i-journal")).ok();
        fs::write(work.path("i"), &before).unwrap();
        let mut child = work.command(line).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(duration.mul_f64((f64::from(kill) * 0.618).fract()));
        child.kill().unwrap();
        child.wait().unwrap();
        check();
        assert_eq!(work.json(SEARCH), expected);
    }
}

/// The index has what it had, and a rerun adds just the rest.
fn carry_on(work: &Work) {
    let (kept, done) = (work.images(), work.json("index i set"));
    assert!(kept >= 20);
    assert_eq!([&done["unchanged"], &done["added"]], [kept, 200 - kept]);
}

#[test]
fn a_killed_run_is_carried_on() {
    for descriptor in [WHITENED, GALLERY] {
        let work = started(descriptor);
        kill_repeatedly(&work, "index i set", || carry_on(&work));
    }
}

#[test]
fn a_killed_removal_is_whole_or_not_at_all() {
    let work = started(GALLERY);
    work.run("index i set", 0);
    kill_repeatedly(&work, "remove i --label c3", || match work.images() {
        200 => assert_eq!(work.json("remove i --label c3")["removed"], 20),
        left => assert_eq!(left, 180),
    });
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_loses_nothing() {
    for sectors in [1, 100, 200] {
        let work = started(GALLERY);
        let script = format!("trap '' XFSZ; ulimit -f {sectors}; exec \"$0\" index i set");
        let mut limited = Command::new("sh");
        limited.current_dir(&work.0).args(["-c", &script, env!("CARGO_BIN_EXE_micropat")]);
        let complaint = limited.assert().code(1).get_output().stderr.clone();
        assert!(String::from_utf8_lossy(&complaint).contains("committed before is intact"));
        carry_on(&work);
    }
}

#[test]
fn rival_writers_take_turns_and_searches_see_whole_states() {
    let work = started(WHITENED);
    let spawn = || {
        work.command("index i set").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let (mut writers, mut seen) = ([spawn(), spawn()], 20);
    while writers.iter_mut().any(|writer| writer.try_wait().unwrap().is_none()) {
        let hits = work.json(SEARCH)[0]["hits"].as_array().unwrap().clone();
        // A model with the vectors of another would not find the query itself.
        assert!(hits.len() >= seen && hits[0]["distance"].as_f64().unwrap() < 1e-4);
        seen = hits.len();
    }
    for output in writers.map(|writer| writer.wait_with_output().unwrap()) {
        assert!(
            output.status.success() || String::from_utf8_lossy(&output.stderr).contains("busy")
        );
    }
    carry_on(&work);
}

#[test]
fn a_killed_migration_loses_nothing() {
    let work = Work::new();
    work.draw("set", 0..1, 0..2);
    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/../micropat/tests/release/indexes/face.index");
    fs::write(work.path("i"), fs::read(old).unwrap()).unwrap();
    let before = work.images();
    assert_eq!(work.json("info i")["format_version"], 1);
    kill_repeatedly(&work, "index i set", || {
        assert!((before..=before + 2).contains(&work.images()));
        work.run("index i set", 0);
        assert_eq!(
            (work.images(), &work.json("info i")["format_version"]),
            (before + 2, &2.into())
        );
    });
}
