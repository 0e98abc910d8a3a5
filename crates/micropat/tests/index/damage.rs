//! Files that are damaged, foreign or newer: a clear error, or the right answer, and no change.

use micropat::index::Error;
use micropat::store;
use proptest::prelude::*;
use proptest::sample::Index as Position;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;

#[derive(Clone, Debug)]
enum Damage {
    Flip(Position, u8),
    Zero(Position, usize),
    Cut(Position),
}

fn damage() -> impl Strategy<Value = Damage> {
    prop_oneof![
        4 => (any::<Position>(), 1..=255u8).prop_map(|(at, bits)| Damage::Flip(at, bits)),
        1 => (any::<Position>(), 1..5000usize).prop_map(|(at, len)| Damage::Zero(at, len)),
        1 => any::<Position>().prop_map(Damage::Cut),
    ]
}

#[test]
fn damage_is_noticed_or_harmless() {
    let (work, query) = (Work::new(), in_memory(0..1, 99..100));
    let mut index = work.index(PLAIN);
    add(&mut index, &in_memory(0..6, 0..50));
    let (info, found) = (index.info().unwrap(), index.search(&query, 300, false).unwrap());
    drop(index);
    let (sound, path) = (work.bytes(), work.path("test.index"));
    // Half of the flips go to the first bytes of a page, where its structure is.
    let pages = (0..sound.len()).filter(|at| at % (1 << 14) < 120);
    let starts: Vec<_> = pages.collect();

    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let outcome = TestRunner::new(config).run(&damage(), |damage| {
        let mut bytes = sound.clone();
        match damage {
            Damage::Flip(at, bits) if bits % 2 == 0 => bytes[*at.get(&starts)] ^= bits,
            Damage::Flip(at, bits) => *at.get_mut(&mut bytes) ^= bits,
            Damage::Zero(at, len) => {
                bytes[at.index(sound.len())..].iter_mut().take(len).for_each(|byte| *byte = 0)
            }
            Damage::Cut(at) => bytes.truncate(at.index(sound.len())),
        }
        fs::write(&path, &bytes).unwrap();
        let open = || Index::open_or_create(&path, None);
        match open().and_then(|mut index| index.search(&query, 300, false)) {
            Ok(now) => prop_assert_eq!(&now, &found),
            Err(error) => prop_assert!(error.to_string().contains("test.index: ")),
        }
        match open().and_then(|mut index| index.info()) {
            Ok(now) => prop_assert_eq!(&now, &info),
            Err(_) => {
                prop_assert!(
                    open().and_then(|mut index| index.add(&query, AddOptions::default())).is_err()
                );
                prop_assert!(open().and_then(|mut index| index.remove(&[], &[label(0)])).is_err());
            }
        }
        prop_assert!(work.bytes() == bytes);
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn foreign_and_newer_files_are_refused_untouched() {
    let work = Work::new();
    drop(work.index(PLAIN));
    // SQLite's header has the user version at byte 60, and the application at 68.
    let with_byte = |at: usize| {
        let mut bytes = work.bytes();
        bytes[at] = 3;
        bytes
    };
    let (newer, other_database) = (with_byte(63), with_byte(68));
    let cases = [
        (newer, store::Error::Newer(3)),
        (other_database, store::Error::NotAnIndex),
        (b"P5 1 1 255 x".repeat(99), store::Error::NotAnIndex),
        (Vec::new(), store::Error::NotAnIndex),
    ];
    for (bytes, expected) in cases {
        fs::write(work.path("test.index"), &bytes).unwrap();
        let refusal = Index::open_or_create(work.path("test.index"), None).unwrap_err();
        assert!(
            matches!(refusal, Error::File { cause, .. } if cause.to_string() == expected.to_string())
        );
        assert_eq!(work.bytes(), bytes);
    }
}
