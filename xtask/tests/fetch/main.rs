//! Fetching a generated set from a loopback server and from a folder.

mod server;
mod toy;

use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use server::{Reply, Server};
use tempfile::{TempDir, tempdir};
use toy::{assert_whole, listing};
use xtask::datasets::{Datasets, Network, Origin};

const LONG: Duration = Duration::from_secs(60);
const SHORT: Duration = Duration::from_millis(200);

fn network(stall: Duration, timeout: Duration) -> Origin {
    Origin::Network(Network { stall, timeout, attempts: 3, pause: Duration::ZERO, proxy: None })
}

struct Fixture {
    server: Server,
    root: TempDir,
    manifest: String,
}

impl Fixture {
    fn new(kinds: &[&str], reply: impl Fn(&str, usize) -> Reply + Send + 'static) -> Self {
        let server = Server::start(reply);
        let manifest = toy::manifest(&server.url, kinds);
        Self { server, root: tempdir().unwrap(), manifest }
    }

    fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    fn fetch_from(&self, origin: Origin) -> anyhow::Result<PathBuf> {
        Datasets::new(&self.manifest, self.cache(), origin)?.folder("toy")
    }

    fn fetch(&self) -> PathBuf {
        let folder = self.fetch_from(network(LONG, LONG)).unwrap();
        assert_whole(&folder);
        folder
    }

    /// Asserts that the fetch fails for `reason`, says what to do, and leaves nothing behind.
    fn assert_fails(&self, origin: Origin, reason: &str) {
        let message = format!("{:#}", self.fetch_from(origin).unwrap_err());
        for expected in [reason, "toy.zip", "--from"] {
            assert!(message.contains(expected), "no `{expected}` in: {message}");
        }
        assert_eq!(listing(self.root.path()), ["cache/.toy.lock"]);
    }
}

fn good_zip() -> Vec<u8> {
    toy::zip(&toy::files(""))
}

#[test]
fn an_archive_is_cut_down_to_images_and_notice() {
    let mut files = toy::files("any/top/");
    files.push(("any/NOTICE".into(), b"original".into()));
    files.push(("any/top/c2/t.2.ppm.bad".into(), toy::ppm(9)));
    let fixture = Fixture::new(&["zip"], move |_, _| Reply::Body(toy::zip(&files)));
    assert_eq!(fs::read(fixture.fetch().join("NOTICE")).unwrap(), b"original");
}

#[test]
fn a_missing_file_goes_straight_to_the_mirror() {
    let mut files = toy::files("repository/set/");
    files.push(("repository/results/c2/t.2.ppm".into(), toy::ppm(9)));
    let fixture = Fixture::new(&["zip", "tar-gz"], move |path, _| match path {
        "/zip" => Reply::Status(404),
        _ => Reply::Body(toy::tar_gz(&files)),
    });
    fixture.fetch();
    assert_eq!(fixture.server.requests(), ["/zip", "/tar-gz"]);
}

#[test]
fn single_files_get_credit_and_terms_as_their_notice() {
    let files = toy::files("/files/");
    let fixture = Fixture::new(&["files"], move |path, _| {
        Reply::Body(files.iter().find(|file| file.0 == path).unwrap().1.clone())
    });
    let notice = fs::read_to_string(fixture.fetch().join("NOTICE")).unwrap();
    assert_eq!(notice, "Toy.\nGenerated.\nFree.\n");
}

#[test]
fn tiles_are_stitched_when_the_official_pixels_are_wrong() {
    let tiles = toy::tiles();
    let reply = move |path: &str, _| Reply::Body(tiles.get(path).cloned().unwrap_or(toy::ppm(9)));
    Fixture::new(&["files", "tiles"], reply).fetch();
}

#[test]
fn passing_faults_are_retried() {
    let fixture = Fixture::new(&["zip"], |_, earlier| match earlier {
        0 => Reply::Status(503),
        1 => Reply::CutOff(good_zip()),
        _ => Reply::Body(good_zip()),
    });
    fixture.fetch();
    assert_eq!(fixture.server.requests().len(), 3);
}

#[test]
fn retries_come_to_an_end() {
    let fixture = Fixture::new(&["zip"], |_, _| Reply::CutOff(good_zip()));
    fixture.assert_fails(network(LONG, LONG), "every source failed");
    assert_eq!(fixture.server.requests().len(), 3);
}

#[test]
fn a_silent_or_stalled_server_times_out() {
    for reply in [|| Reply::Silence, || Reply::Stall(good_zip())] {
        Fixture::new(&["zip"], move |_, _| reply()).assert_fails(network(SHORT, LONG), "read");
    }
}

#[test]
fn an_endless_trickle_times_out() {
    Fixture::new(&["zip"], |_, _| Reply::Trickle).assert_fails(network(LONG, SHORT), "timeout");
}

#[test]
fn wrong_content_is_refused() {
    let with_first = |content| {
        let mut files = toy::files("");
        files[0].1 = content;
        toy::zip(&files)
    };
    for (body, reason) in [
        (with_first(toy::ppm(9)), "pixel checksum"),
        (with_first(toy::ppm(0)[..40].into()), "cannot read"),
        (with_first(vec![0; 17 << 20]), "too large"),
        (toy::zip(&toy::files("")[1..].into()), "2 images instead of 3"),
        (b"<html>Moved</html>".into(), "Zip archive"),
    ] {
        Fixture::new(&["zip"], move |_, _| Reply::Body(body.clone()))
            .assert_fails(network(LONG, LONG), reason);
    }
}

#[test]
fn paths_that_escape_are_refused() {
    let outside = tempdir().unwrap();
    for prefix in ["set/../../../".to_owned(), format!("{}/set/", outside.path().display())] {
        let files = toy::files(&prefix);
        for (kind, body) in [("zip", toy::zip(&files)), ("tar-gz", toy::tar_gz(&files))] {
            Fixture::new(&[kind], move |_, _| Reply::Body(body.clone()))
                .assert_fails(network(LONG, LONG), "leads out of the archive");
        }
    }
    assert!(listing(outside.path()).is_empty());
}

#[test]
fn a_fetch_in_progress_never_looks_whole() {
    let root = tempdir().unwrap();
    let cache = root.path().to_owned();
    let server = Server::start(move |_, earlier| {
        // This is what killing the process now would leave.
        assert!(listing(&cache).iter().all(|path| path.starts_with('.')));
        Reply::Body(toy::ppm(earlier))
    });
    let manifest = toy::manifest(&server.url, &["files"]);
    let datasets = Datasets::new(&manifest, root.path().into(), network(LONG, LONG)).unwrap();
    assert_whole(&datasets.folder("toy").unwrap());
}

#[test]
fn what_an_interrupted_fetch_left_is_discarded() {
    let fixture = Fixture::new(&["zip"], |_, _| Reply::Body(good_zip()));
    let partial = fixture.cache().join(".toy.partial");
    fs::create_dir_all(partial.join("c7")).unwrap();
    fs::write(partial.join("c7/t.7.ppm"), "P6").unwrap();
    fixture.fetch();
    assert!(!partial.exists());
}

#[test]
fn a_set_is_downloaded_once_unless_it_is_damaged() {
    let fixture = Fixture::new(&["zip"], |_, _| Reply::Body(good_zip()));
    thread::scope(|scope| {
        scope.spawn(|| fixture.fetch());
        scope.spawn(|| fixture.fetch());
    });
    fs::write(fixture.fetch().join(toy::NAMES[0]), toy::ppm(9)).unwrap();
    assert_eq!(fixture.server.requests().len(), 1);
    fixture.fetch();
    assert_eq!(fixture.server.requests().len(), 2);
}

#[test]
fn a_folder_of_archives_replaces_the_network() {
    let fixture = Fixture::new(&["zip"], |_, _| Reply::Body(good_zip()));
    let from = tempdir().unwrap();
    let origin = || Origin::Folder(from.path().into());
    fixture.assert_fails(origin(), "Put a zip of the set there");
    fs::write(from.path().join("toy.zip"), good_zip()).unwrap();
    assert_whole(&fixture.fetch_from(origin()).unwrap());
    assert!(fixture.server.requests().is_empty());
}

/// The exit status, standard output and standard error of `xtask fetch`.
fn command(from: &Path, names: &[&str]) -> (Option<i32>, String, String) {
    let output = assert_cmd::cargo::cargo_bin_cmd!("xtask")
        .env("CARGO_TARGET_DIR", from.join("target"))
        .args(["fetch", "--from"])
        .arg(from)
        .args(names)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_command_goes_on_after_a_set_that_it_cannot_have() {
    let from = tempdir().unwrap();
    fs::create_dir(from.path().join("colorferet")).unwrap();
    let (status, out, err) = command(from.path(), &["orl", "insects", "feret"]);
    assert_eq!(status, Some(1));
    assert!(out.starts_with("feret: ") && out.contains("colorferet"), "{out}");
    assert!(err.contains("att_faces.zip") && err.contains("DIR/insects"), "{err}");
    assert!(from.path().join("target/datasets").is_dir());
}

#[test]
fn the_command_defaults_to_the_public_sets_and_rejects_unknown_ones() {
    let from = tempdir().unwrap();
    let (_, _, err) = command(from.path(), &[]);
    assert!(err.ends_with("not fetched: orl, vistex, yale-b\n"), "{err}");
    let (status, _, err) = command(from.path(), &["yale"]);
    assert_eq!(status, Some(2));
    assert!(err.contains("feret, insects, orl, steel, vistex, vistex-tuning, yale-b"), "{err}");
}
