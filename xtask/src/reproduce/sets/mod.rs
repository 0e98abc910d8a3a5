//! The data sets in memory, each split as its protocol says.

mod anchors;
mod feret;
mod insects;
mod public;
mod split;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use micropat::matching::metrics::Evaluation;

pub use anchors::Anchors;
pub use public::labelled;
pub use split::{Split, images, pixels};

use crate::datasets::Datasets;

/// Every data set, present or not.
pub struct Sets {
    pub(super) orl: Set,
    pub(super) vistex: Set,
    pub(super) yale: Set,
    pub(super) tuning: Set,
    pub(super) butterflies: Set,
    pub(super) steel: Set,
    pub(super) eurosat: Set,
    pub(super) feret: Set,
    pub(super) insects: Set,
}

/// One data set.
pub struct Set {
    /// As in `datasets.toml`.
    pub name: &'static str,
    pub title: &'static str,
    /// The titles of its probe sets; none for retrieval.
    pub probe_sets: &'static [&'static str],
    /// Its credit and terms, and what of it was used.
    pub source: String,
    /// `None` if the set is absent.
    pub split: Option<Split>,
    /// Its files, as they were fetched.
    pub folder: Option<PathBuf>,
}

impl Sets {
    /// The sets that only the user can provide.
    pub const SUPPLIED: [&str; 2] = ["feret", "insects"];

    /// Fetches and reads the `wanted` sets. One that fails is reported on standard error and is
    /// absent.
    pub fn load(datasets: &Datasets, wanted: &[String], anchors: &Anchors) -> Result<Self> {
        let load = |name, title, probe_sets, read: &dyn Fn(&Path) -> Result<Split>| {
            let about = datasets.get(name)?;
            let outcome = (wanted.iter().any(|wanted| wanted == name)).then(|| {
                let folder = datasets.folder(name)?;
                let split = read(&folder).with_context(|| format!("cannot use {name}"))?;
                anyhow::Ok((folder, split))
            });
            let usage = match &outcome {
                Some(Ok((_, split))) => {
                    eprintln!("{name}: {}", split.usage());
                    split.usage()
                }
                Some(Err(error)) => {
                    eprintln!("error: {error:#}");
                    format!("Not run: {error:#}.")
                }
                None => "Not run.".into(),
            };
            let (folder, split) = outcome.and_then(Result::ok).unzip();
            anyhow::Ok(Set {
                name,
                title,
                probe_sets,
                source: format!("{}. {}. {} {usage}", about.title, about.credit, about.terms),
                split,
                folder,
            })
        };
        Ok(Self {
            orl: load("orl", "ORL", &["Probes"], &public::orl)?,
            vistex: load("vistex", "VisTex", &[], &public::vistex)?,
            yale: load("yale-b", "Yale B", &public::YALE_SUBSETS, &public::yale)?,
            tuning: load("vistex-tuning", "Other VisTex", &[], &public::files)?,
            butterflies: load("butterflies", "Butterflies", &[], &public::files)?,
            steel: load("steel", "Steel", &[], &public::files)?,
            eurosat: load("eurosat", "EuroSAT", &[], &public::files)?,
            feret: load("feret", "FERET", &feret::PROBE_SETS, &|folder| {
                feret::read(folder, anchors.eyes)
            })?,
            insects: load("insects", "Insects", &["Probes"], &|folder| {
                insects::read(folder, anchors.body)
            })?,
        })
    }

    /// Whether a set is present.
    pub fn has(&self, name: &str) -> bool {
        (self.all().iter()).any(|set| set.name == name && set.split.is_some())
    }

    pub(super) fn faces(&self) -> [&Set; 3] {
        [&self.yale, &self.orl, &self.feret]
    }

    pub(super) fn all(&self) -> [&Set; 9] {
        let Self { orl, vistex, yale, tuning, butterflies, steel, eurosat, feret, insects } = self;
        [orl, vistex, yale, tuning, butterflies, steel, eurosat, feret, insects]
    }
}

impl Set {
    /// A descriptor's scores on each probe set, or in retrieval if there is none. Empty if the set
    /// is absent.
    pub fn evaluate(&self, descriptor: &str) -> Result<Vec<Evaluation>> {
        let descriptor = descriptor.parse()?;
        let trials = self.split.iter().flat_map(Split::trials);
        trials.map(|trial| Ok(micropat::evaluate(&descriptor, &trial)?.metrics)).collect()
    }

    /// One figure of a set that has a single trial.
    pub fn measure(
        &self,
        descriptor: &str,
        figure: fn(&Evaluation) -> Option<f64>,
    ) -> Result<Option<f64>> {
        Ok(self.evaluate(descriptor)?.first().and_then(figure))
    }
}
