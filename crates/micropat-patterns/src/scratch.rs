//! The buffers that each thread keeps from one image to the next.

use std::cell::Cell;

use crate::scan::Scanner;

/// Neighbouring pixels often share a bin, and an increment must wait for the last one to the same
/// counter. So each bin has this many, which the pixels take in turn.
pub(crate) const COPIES: usize = 4;

/// One worker's buffers.
#[derive(Default)]
pub(crate) struct Scratch {
    pub scanner: Scanner,
    pub offsets: Vec<u32>,
    pub table: Vec<[u32; COPIES]>,
    pub sums: Vec<u32>,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = Cell::default();
}

/// Lends this thread's scratch. Clearing new buffers would cost a small image a twentieth of its time.
pub(crate) fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    SCRATCH.try_with(|kept| kept.set(Some(scratch))).ok();
    result
}
