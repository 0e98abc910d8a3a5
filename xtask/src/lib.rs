//! Fetch the data sets, reproduce the papers, and time the peers.

pub mod altered;
pub mod baselines;
pub mod compare;
pub mod datasets;
pub mod folders;
pub mod reproduce;
