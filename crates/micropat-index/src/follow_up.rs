//! The last step of adding: decides what must be learned again, once all images are written.

use micropat_describe::Collection;
use micropat_learn::Calibration;

use crate::calibrate::{admit_labels, calibrate, calibrate_from_images};
use crate::fit::try_refit;
use crate::novelty::{SMALLEST_GROUP, has_unlike_entries};
use crate::refit::census;
use crate::session::Session;
use crate::{Added, Refit, Result};

/// `observed` lends its observer.
pub(crate) fn follow_up(
    session: &mut Session,
    observed: &Collection,
    forced: bool,
    done: &Added,
) -> Result<Refit> {
    session.settings.last_seen = Some(session.last_seen());
    let is_outdated = session.settings.calibration.as_ref().is_some_and(Calibration::is_outdated);
    // A run that was cut short may have left this to do.
    let is_stale = session.settings.calibrated != session.settings.written;
    let observed = &observed.only(Vec::new());
    match (forced || is_outdated, session.is_gallery()) {
        (false, _) if !is_stale && !session.settings.relabelled => Ok(Refit::NotNeeded),
        (is_due, true) => follow_gallery(session, observed, is_due, done),
        (_, false) => follow_other(session, observed, done),
    }
}

/// A gallery keeps its model only where a few new images are all that has changed.
fn follow_gallery(
    session: &mut Session,
    observed: &Collection,
    is_due: bool,
    done: &Added,
) -> Result<Refit> {
    if is_due
        || session.settings.fitted.is_gallery_outgrown_by(census(session, observed)?)
        || done.added >= SMALLEST_GROUP && has_unlike_entries(session)?
    {
        return calibrate(session, observed).map(|()| Refit::Done);
    }
    admit_labels(session)?;
    session.settings.calibrated = session.settings.written;
    Ok(Refit::NotNeeded)
}

fn follow_other(session: &mut Session, observed: &Collection, done: &Added) -> Result<Refit> {
    let mut refit = done.refit.clone();
    if refit == Refit::NotNeeded && session.descriptor().learns() && has_unlike_entries(session)? {
        refit = try_refit(session, observed, done.vanished)?.0;
    }
    if session.descriptor().reduction().is_none() {
        calibrate(session, observed)?;
    } else if done.vanished == 0 && has_wrong_labels(session, observed)? {
        calibrate_from_images(session, observed)?;
    }
    if !matches!(refit, Refit::Postponed(_)) {
        session.settings.calibrated = session.settings.written;
    }
    Ok(refit)
}

/// Whether the calibration is not one for each of today's labels, as far as a fit would give that.
fn has_wrong_labels(session: &Session, observed: &Collection) -> Result<bool> {
    Ok(match &session.settings.calibration {
        None => false,
        Some(known) if known.is_outdated() || session.settings.relabelled => true,
        Some(Calibration::OneLabel(_)) => {
            let (then, now) = (session.settings.fitted.labels, census(session, observed)?.labels);
            then == Some(1) && now > then
        }
        Some(_) => false,
    })
}
