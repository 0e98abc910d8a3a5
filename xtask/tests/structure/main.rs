//! The shape of the workspace: crates depend only downwards, and files import in no circle.

mod graph;
mod python;
mod rust;

use std::fs;
use std::path::{Path, PathBuf};

use graph::circles;

/// From the top down. A crate may depend only on those in later rows.
const LAYERS: [&[&str]; 8] = [
    &["micropat-py", "xtask", "micropat-benches"],
    &["micropat-cli"],
    &["micropat"],
    &["micropat-index"],
    &["micropat-describe"],
    &["micropat-image", "micropat-store", "micropat-report"],
    &["micropat-learn"],
    &["micropat-patterns", "micropat-dct", "micropat-match"],
];

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn members() -> impl Iterator<Item = PathBuf> {
    let others = ["xtask", "benches"].map(|name| workspace().join(name));
    children(&workspace().join("crates")).chain(others)
}

/// The name below `folder`, and the text, of each file with one of the extensions.
fn sources(folder: &Path, extensions: &[&str]) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for path in children(folder) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            let below = sources(&path, extensions).into_iter();
            found.extend(below.map(|(file, text)| (format!("{name}/{file}"), text)));
        } else if extensions.iter().any(|extension| name.ends_with(extension)) {
            found.push((name.to_owned(), fs::read_to_string(&path).unwrap()));
        }
    }
    found
}

fn points_down(from: &str, to: &str) -> bool {
    let layer = |name| LAYERS.iter().position(|layer| layer.contains(&name));
    let from = layer(from).unwrap_or_else(|| panic!("{from} is in no layer"));
    layer(to).is_none_or(|to| to > from)
}

#[test]
fn crates_depend_only_downwards() {
    for member in members() {
        let text = fs::read_to_string(member.join("Cargo.toml")).unwrap();
        let manifest: toml::Table = text.parse().unwrap();
        let name = manifest["package"]["name"].as_str().unwrap();
        let dependencies = manifest.get("dependencies").and_then(toml::Value::as_table);
        for dependency in dependencies.into_iter().flat_map(toml::Table::keys) {
            assert!(points_down(name, dependency), "{name} depends on {dependency}");
        }
    }
}

#[test]
fn a_dependency_upwards_or_sideways_is_refused() {
    assert!(points_down("micropat", "micropat-match"));
    assert!(!points_down("micropat-match", "micropat"));
    assert!(!points_down("micropat-match", "micropat-dct"));
}

#[test]
fn no_rust_files_import_each_other() {
    let mut found = Vec::new();
    for member in members() {
        let name = member.file_name().unwrap().display();
        let imports = rust::imports(&sources(&member.join("src"), &[".rs"]));
        found.extend(circles(&imports).iter().map(|circle| format!("{name}: {circle}")));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn no_python_files_import_each_other() {
    let package = workspace().join("crates/micropat-py/python/micropat");
    let imports = python::imports(&sources(&package, &[".py", ".pyi"]));
    assert!(!imports.is_empty());
    assert_eq!(circles(&imports), [""; 0]);
}

fn owned(files: &[(&str, &str)]) -> Vec<(String, String)> {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

#[test]
fn rust_circles_are_found_however_they_are_spelled() {
    let with_b = |b: &str| {
        circles(&rust::imports(&owned(&[
            ("lib.rs", "mod a; mod b; mod c; pub use a::{A as Renamed, a}; pub use c::*;"),
            ("a/mod.rs", "mod inner; pub use self::inner::{A, a};"),
            ("a/inner.rs", "pub struct A(crate::b::B); pub fn a() {}"),
            ("b.rs", &format!("pub struct B; {b}")),
            ("c.rs", "pub struct C(super::Renamed);"),
        ])))
    };
    for b in [
        "use crate::Renamed;",
        "use crate::{a::{self, A}};",
        "use crate::a as other; fn f(_: other::A) {}",
        "use super::*; fn f(_: Renamed) {}",
        "fn f() { println!(\"{:?}\", crate::a()) }",
        "mod tests { use super::super::Renamed; }",
    ] {
        assert_eq!(with_b(b), ["a/inner.rs → b.rs → a/inner.rs"], "{b}");
    }
    assert_eq!(with_b("use crate::C;"), ["a/inner.rs → b.rs → c.rs → a/inner.rs"]);
    assert_eq!(with_b("/// [`crate::Renamed`]\nconst B: &str = \"crate::C\";"), [""; 0]);
}

#[test]
fn a_parent_that_uses_or_re_exports_a_child_has_nothing_to_lend_it() {
    let with_parent = |parent| {
        let child = ("child.rs", "pub struct Child(super::Parent);");
        circles(&rust::imports(&owned(&[("lib.rs", parent), child]))).len()
    };
    assert_eq!(with_parent("mod child; struct Parent;"), 0);
    assert_eq!(with_parent("mod child; pub use child::Child; struct Parent;"), 1);
    assert_eq!(with_parent("mod child; struct Parent(child::Child);"), 1);
}

#[test]
fn python_circles_are_found() {
    for b in ["from .a import A", "    from . import (\n c,\n a,\n)", "import micropat.a"] {
        let files = owned(&[("a.py", "from micropat.b import B"), ("b.pyi", b), ("c.py", "")]);
        assert_eq!(circles(&python::imports(&files)), ["a → b → a"], "{b}");
    }
}
