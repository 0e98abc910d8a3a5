use serde_json::json;

use super::*;

#[test]
fn a_folder_is_indexed_searched_sorted_from_and_thinned() {
    let work = Work::new();
    work.draw("set", 0..3, 0..4);
    work.draw("new", 1..2, 9..10);
    assert_eq!(work.run("index i set", 0)[0], "12 added\n");
    assert_eq!(work.run("index i set i", 0)[0], "0 added, 12 unchanged\n");
    let info = work.json("info i");
    assert_eq!([&info["images"], &info["labels"], &info["format_version"]], [12, 3, 2]);
    assert!(
        info["descriptor"].as_str().unwrap().starts_with("texture") && info["dimension"].is_u64()
    );

    let found = &work.json("search i set/c2/0.png -k 3")[0];
    assert_eq!(found["hits"].as_array().unwrap().len(), 3);
    assert_eq!(
        PathBuf::from(found["hits"][0]["path"].as_str().unwrap()),
        PathBuf::from("set/c2/0.png")
    );
    assert_eq!(work.run("search i new --rerank", 0)[0].lines().count(), 11);
    let answer = &work.json("identify i new --closed-set")[0];
    assert_eq!([&answer["label"], &answer["threshold"]], [&json!("c1"), &Value::Null]);

    assert_eq!(work.run("remove i set/c0/0.png --label c1", 0)[0], "5 removed\n");
    assert!(work.run("remove i --label c1", 1)[1].contains("has no image"));
    let [table, warning] = work.run("identify i new --far 0.1% -q", 0);
    assert!(table.contains("unknown") && warning.contains("too small"), "{table}{warning}");
    let answer = &work.json("identify i new")[0];
    assert!(answer["label"].is_null() && answer["nearest"].is_string());
    assert!(answer["distance"].as_f64() > answer["threshold"].as_f64());
    assert!(answer["far"].is_f64() && answer["far"] == work.json("info i")["far"]);

    fs::remove_dir_all(work.path("set/c2")).unwrap();
    assert!(work.run("index i --refit", 0)[1].contains("keeps its old model"));
    assert_eq!(work.json("index i --prune")["pruned"], 4);
    assert_eq!(work.images(), 3);
}

#[test]
fn hits_name_their_tiles() {
    let work = Work::new();
    work.draw("set", 0..1, 0..1);
    work.run("index i set -d lbp --tile 24", 0);
    fs::write(work.path("q.csv"), "path,x,y,width,height\nset/c0/0.png,0,24,24,24").unwrap();
    let region = json!({ "x": 0, "y": 24, "width": 24, "height": 24 });
    assert_eq!(work.json("search i q.csv")[0]["hits"][0]["region"], region);
}

#[test]
fn mistakes_are_explained_and_change_nothing() {
    let work = Work::new();
    work.draw("set", 0..1, 0..2);
    let image = fs::read(work.path("set/c0/0.png")).unwrap();
    assert!(
        work.run("index set/c0/0.png set/c0/1.png", 1)[1].contains("0.png: not a micropat index")
    );
    assert_eq!(fs::read(work.path("set/c0/0.png")).unwrap(), image);
    assert!(work.run("index set set", 1)[1].contains("not a micropat index"));
    for line in ["info i", "search i set", "remove i set", "index i --prune"] {
        assert!(work.run(line, 1)[1].contains("i: no such index"));
    }
    assert!(work.run("index i mistyped", 1)[1].contains("mistyped"));
    assert!(!work.path("i").exists());

    work.run("index i set/c0/0.png -d face", 0);
    assert!(work.run("index i set -d lbp", 1)[1].contains("holds `face"));
    assert!(work.run("identify i set", 1)[1].contains("--closed-set"));
    for line in [
        "identify i set --far 1",
        "identify i set --far 1% --closed-set",
        "remove i",
        "search i set -k 0",
    ] {
        work.run(line, 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_stay_what_they_are() {
    use std::os::unix::ffi::OsStrExt;

    let (work, label) = (Work::new(), "a,\"b\"';--é");
    work.draw("set", 0..1, 0..1);
    let folder = work.path("set").join(label);
    fs::rename(work.path("set/c0"), &folder).unwrap();
    fs::rename(folder.join("0.png"), folder.join(std::ffi::OsStr::from_bytes(b"\xff.png")))
        .unwrap();
    work.run("index :memory: set", 0);
    assert_eq!(work.json("index :memory: set --refit")["refitted"], true);
    assert_eq!(work.json("search :memory: set")[0]["hits"][0]["label"], label);
}
