//! Compares what a run offers with what the index holds. Nothing here touches a file.

mod compare;
mod offers;
#[cfg(test)]
mod tests;

pub(crate) use self::compare::{Disk, Plan, Presence, Task, plan, stamp};
pub(crate) use self::offers::Offer;
