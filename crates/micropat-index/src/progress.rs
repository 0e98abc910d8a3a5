//! An observer for passes whose notices the caller is not meant to hear.

use std::sync::Arc;

use micropat_describe::Observer;

/// Passes on progress and cancelling alone.
pub(crate) struct Progress(pub Arc<dyn Observer>);

impl Observer for Progress {
    fn advance(&self) {
        self.0.advance();
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
