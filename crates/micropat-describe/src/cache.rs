//! Histograms that a fit has computed, kept so that describing need not decode their files again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::{Histograms, Input};

/// The histograms of the whole files in a fit's sample. They hold for the model of that fit alone.
#[derive(Debug, Default)]
pub struct Cache(Mutex<HashMap<PathBuf, Histograms>>);

impl Cache {
    pub(crate) fn put(&self, input: &Input, histograms: &Histograms) {
        if let (Some(entry), Ok(mut known)) = (input.entry(), self.0.lock()) {
            known.insert(entry.path.clone(), histograms.clone());
        }
    }

    pub(crate) fn take(&self, input: &Input) -> Option<Histograms> {
        let path = &input.entry()?.path;
        self.0.lock().ok()?.remove(path)
    }
}
