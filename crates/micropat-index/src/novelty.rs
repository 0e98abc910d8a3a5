//! Tells whether the entries that came after a fit are unlike those that it saw.
//!
//! New vectors that are like the old ones mingle with them. Ones that the model has no directions
//! for lie together, apart from the rest.

use crate::Result;
use crate::session::Session;
use crate::snapshot::Stored;

/// A new vector lies apart if this many of its nearest are all new.
const NEIGHBOURS: usize = 3;

/// Fewer vectors than this cannot lie apart.
pub(crate) const SMALLEST_GROUP: usize = 1 + NEIGHBOURS;

/// At most this many new vectors are tried.
const TRIED: usize = 256;

/// Whether so many new vectors lie apart that a refit would serve them better.
pub(crate) fn has_unlike_entries(session: &Session) -> Result<bool> {
    let (contents, last_seen) = (session.file.contents(), session.last_seen());
    let least = SMALLEST_GROUP.max(match contents.vectors {
        // A gallery is refitted without its files, so there any group is worth it.
        _ if session.is_gallery() => 0,
        // A fit's sample would have hardly any of fewer.
        all @ ..20_000 => all / 64,
        // A refit reads every file, and a large index must not do that often.
        all => all / 16,
    });
    let (unseen, each) = (contents.last_id - last_seen, contents.vectors / contents.images.max(1));
    if (unseen as usize).saturating_mul(2 * each) < least {
        return Ok(false);
    }
    let Stored { vectors, images, .. } =
        Stored::read(&session.file, session.describer(), session.settings.dimension)?;
    let first = images.partition_point(|&id| id <= last_seen);
    let new = images.len() - first;
    if new < least {
        return Ok(false);
    }
    let tried = Vec::from_iter((first..images.len()).step_by(new.div_ceil(TRIED)));
    let hits = vectors.select(&tried).nearest(&vectors, SMALLEST_GROUP, false)?.indices;
    let apart = hits.rows().into_iter().filter(|hits| hits.iter().all(|&hit| hit >= first)).count();
    let by_chance = (new as f64 / images.len() as f64).powi(NEIGHBOURS as i32);
    let excess = (apart as f64 / tried.len() as f64 - 2.0 * by_chance) * new as f64;
    Ok(excess.round() >= least as f64)
}
