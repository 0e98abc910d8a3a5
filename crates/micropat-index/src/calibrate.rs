//! The last step of a change: brings up to date what is learned from the index's own histograms.

use micropat_describe::Collection;
use micropat_learn::Calibration;

use crate::refit::refit;
use crate::session::Session;
use crate::{Result, sample};

/// Refits a gallery, or calibrates an index of plain histograms. Any other is calibrated when its
/// model is fitted. `observed` lends its observer.
pub(crate) fn calibrate(session: &mut Session, observed: &Collection) -> Result<()> {
    if session.is_gallery() {
        refit(session, &observed.only(Vec::new()))?;
    } else if session.descriptor().reduction().is_none() {
        let (examples, metric) = (sample::of_vectors(session)?, session.descriptor().metric());
        session.settings.calibration = Calibration::of_histograms(&examples, metric)?;
    } else {
        return Ok(());
    }
    session.settings.calibrated = session.settings.written;
    Ok(())
}
