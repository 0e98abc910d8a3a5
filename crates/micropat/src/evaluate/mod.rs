//! How well a descriptor tells the labels of a collection apart.

#[cfg(feature = "report")]
mod mistakes;
mod outcome;
#[cfg(feature = "report")]
pub(crate) mod report;
mod run;
mod trial;

pub use self::outcome::{Outcome, rates_to_json};
pub use self::run::{evaluate, evaluate_with};
pub use self::trial::{Split, Trial};
