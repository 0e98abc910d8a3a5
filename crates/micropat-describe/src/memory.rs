//! Refuses work that would not fit in memory, before an allocation can end the process.

use std::hint::black_box;

use crate::{Error, Result};

/// Less than this is taken for granted.
const SMALL: usize = 64 << 20;

/// The work on a large result needs room of its own: as much again, up to this.
const MOST_BESIDE: usize = 1 << 30;

/// Fails unless the process can have this many more bytes, with room to work on them.
pub fn require_memory(bytes: usize) -> Result<()> {
    let (mut probe, all) = (Vec::<u8>::new(), bytes.saturating_add(bytes.min(MOST_BESIDE)));
    let fits = bytes < SMALL || probe.try_reserve_exact(all).is_ok();
    black_box(probe);
    if fits { Ok(()) } else { Err(Error::OutOfMemory(bytes)) }
}
