//! A metric from its name.

use std::str::FromStr;

use crate::{Error, Metric, Result};

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|metric| metric.name() == name);
        known.ok_or_else(|| Error::UnknownMetric(name.to_owned()))
    }
}
