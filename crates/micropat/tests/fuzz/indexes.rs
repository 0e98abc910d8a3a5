//! Indexes with one wrong value under a right checksum, in both formats.

use std::fs;
use std::path::Path;

use micropat::{AddOptions, Decision, Index};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::mutation::{fuzz, mutate, mutate_model};
use crate::{DESCRIPTORS, images, released};

fn mutated(value: &Value, rng: &mut ChaCha8Rng) -> Value {
    match value {
        Value::Blob(model) if model.starts_with(b"micropat model") => {
            mutate_model(model, rng).into()
        }
        Value::Blob(bytes) => mutate(bytes, &[], rng).into(),
        Value::Text(text) => {
            String::from_utf8_lossy(&mutate(text.as_bytes(), &[], rng)).into_owned().into()
        }
        _ => Value::Integer(*[i64::MIN, -1, 0, 1, 5, 1 << 40, i64::MAX].choose(rng).unwrap()),
    }
}

/// Changes one value of one row.
fn damage(path: &Path, rng: &mut ChaCha8Rng) -> rusqlite::Result<()> {
    let file = Connection::open(path)?;
    file.execute_batch("PRAGMA synchronous = OFF")?;
    let is_old = file.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == 1;
    let tables = ["settings", "settings", "model", "images", "histograms", "vectors"];
    let table = if is_old { "records" } else { tables.choose(rng).unwrap() };
    let mut query = file.prepare(&format!("SELECT * FROM {table}"))?;
    let width = query.column_count();
    let rows = query.query_map([], |row| (0..width).map(|at| row.get(at)).collect())?;
    let rows: Vec<Vec<Value>> = rows.collect::<Result<_, _>>()?;
    let Some(mut row) = rows.choose(rng).cloned() else { return Ok(()) };

    let column = if is_old { 2 } else { rng.random_range(0..width - 1) };
    row[column] = mutated(&row[column], rng);
    if let (true, [Value::Integer(id), checksum, Value::Blob(data)]) = (is_old, &mut row[..]) {
        *checksum = crc32fast::hash(&[&id.to_le_bytes(), &data[..]].concat()).into();
    } else {
        let add = |seed: u64, value: &Value| match value {
            Value::Integer(number) => xxh3_64_with_seed(&number.to_le_bytes(), seed),
            Value::Text(text) => xxh3_64_with_seed(text.as_bytes(), seed),
            Value::Blob(bytes) => xxh3_64_with_seed(bytes, seed),
            _ => seed.wrapping_add(1),
        };
        row[width - 1] = Value::Integer(row[..width - 1].iter().fold(0, add) as i64);
    }
    let places = vec!["?"; width].join(", ");
    file.execute(&format!("REPLACE INTO {table} VALUES ({places})"), params_from_iter(row))
        .map(drop)
}

#[test]
fn indexes() {
    let folder = tempfile::tempdir().unwrap();
    let fresh =
        [(2, Some(12)), (3, None), (4, None), (6, Some(12)), (7, None)].map(|(at, tile)| {
            let path = folder.path().join(at.to_string());
            let mut index = Index::open_or_create(&path, DESCRIPTORS[at].parse().ok()).unwrap();
            index.add(&images(9).tiled(tile), AddOptions::default()).unwrap();
            path
        });
    let is_small = |path: &&_| fs::metadata(path).unwrap().len() < 100_000;
    let files =
        [fresh.into(), Vec::from_iter(released("indexes").iter().filter(is_small).cloned())];
    let path = folder.path().join("damaged");
    fuzz(100, |rng| {
        fs::copy(files.choose(rng).unwrap().choose(rng).unwrap(), &path).unwrap();
        damage(&path, rng).unwrap();
        let Ok(mut index) = Index::open(&path) else { return false };
        let labels = index.info().map(|info| Vec::from_iter(info.labels.into_keys().take(1)));
        let outcomes = [
            index.search(&images(1), 99, rng.random()).is_ok(),
            index.identify(&images(1), Decision::default()).is_ok(),
            index.add(&images(2), AddOptions { prune: rng.random(), refit: rng.random() }).is_ok(),
            labels.is_ok_and(|labels| index.remove(&[], &labels).is_ok()),
        ];
        outcomes == [true; 4]
    });
}
