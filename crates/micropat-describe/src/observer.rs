//! How long work reports to its caller.

use micropat_image::Warning;

use crate::Error;

/// A pass over a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Learning a model. What goes wrong here is reported when the image is described.
    Fitting,
    /// Turning images into vectors.
    Describing,
}

/// Something about one input that the user should hear of.
#[derive(Debug)]
pub enum Notice<'a> {
    /// It was left out.
    Skipped(&'a Error),
    /// It was used, with this reservation.
    Warning(&'a Warning),
}

/// Hears of progress and of skipped images, and can stop the work. `()` ignores everything.
pub trait Observer: Send + Sync {
    /// A pass over this many inputs begins.
    fn begin(&self, _stage: Stage, _inputs: usize) {}

    /// One more input is done. Any thread may call this.
    fn advance(&self) {}

    /// News of the input with this position and name. Notices come in input order.
    fn notice(&self, _input: usize, _name: &str, _notice: Notice) {}

    /// Asked before each input, from any thread. `true` ends the call with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}
