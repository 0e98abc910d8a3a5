//! Seeded changes to valid inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Numbers at which arithmetic goes wrong.
const NUMBERS: [&str; 20] = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "24",
    "32",
    "255",
    "1000",
    "65536",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "-1",
    "0.001",
    "1e-30",
    "1e38",
    "nan",
    "inf",
];

/// Tries `cases` seeds, or as many as fit in `MICROPAT_FUZZ_SECONDS`. At least one in fifty must be
/// accepted, or the mutations do not get past the first check.
pub fn fuzz(cases: u64, mut is_accepted: impl FnMut(&mut ChaCha8Rng) -> bool) {
    let seconds = std::env::var("MICROPAT_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let (start, mut accepted, mut slowest, mut failed) =
        (Instant::now(), 0, (Duration::ZERO, 0), Vec::new());
    let mut seed = 0;
    while seconds.map_or(seed < cases, |seconds| start.elapsed().as_secs() < seconds) {
        let began = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| is_accepted(&mut ChaCha8Rng::seed_from_u64(seed)))) {
            Ok(outcome) => accepted += u64::from(outcome),
            Err(_) => failed.push(seed),
        }
        (slowest, seed) = (slowest.max((began.elapsed(), seed)), seed + 1);
    }
    println!("{accepted} of {seed} accepted; the slowest, with its seed: {slowest:?}");
    assert_eq!(failed, [0; 0], "these seeds panic");
    assert!(50 * accepted >= seed && accepted < seed);
}

/// One to three changes: of a byte, of a number that is written out, or by one of the words.
pub fn mutate(bytes: &[u8], words: &[&str], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..=3) {
        // Structure tends to lie at either end.
        let (len, near) = (bytes.len(), rng.random_range(0..=bytes.len().min(200)));
        let at = *[near, len - near, rng.random_range(0..=len)].choose(rng).unwrap();
        let next = |wanted: fn(&u8) -> bool, from: usize| {
            bytes[from..].iter().position(wanted).map_or(len, |it| from + it)
        };
        let (range, new): (_, Vec<u8>) = match rng.random_range(0..8) {
            0 => (at..len.min(at + rng.random_range(1..9)), Vec::new()),
            1 => (at..len.min(at + 1), vec![rng.random()]),
            2 => (at..len.min(at + 1), vec![*[0, 1, 0x1b, 0x7f, 0x80, 0xff].choose(rng).unwrap()]),
            3 => (at..at, bytes[near..len.min(near + 24)].into()),
            4 | 5 if !words.is_empty() => {
                let boundary = next(|byte| b",+\n".contains(byte), at);
                (boundary..boundary, words.choose(rng).unwrap().bytes().collect())
            }
            _ => {
                let start = next(u8::is_ascii_digit, at);
                (
                    start..next(|byte| !byte.is_ascii_digit(), start),
                    NUMBERS.choose(rng).unwrap().bytes().collect(),
                )
            }
        };
        bytes.splice(range, new);
    }
    bytes
}

/// A changed model whose checksum is right again.
pub fn mutate_model(model: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let (start, rest) = model.split_at(b"micropat model\n".len() + 1);
    let fields = mutate(&rest[..rest.len() - 4], &[], rng);
    [start, &fields, &crc32fast::hash(&fields).to_le_bytes()].concat()
}
