//! What the steps of one change share: the right to write, the model and the settings.

use micropat_describe::{Describer, Descriptor};
use micropat_store::{Id, Store, Writer};
use rustc_hash::FxHashSet;

use crate::paths::Base;
use crate::settings::Settings;
use crate::{Error, Result};

pub(crate) struct Session<'a> {
    pub file: Writer<'a>,
    pub base: &'a Base,
    describer: Describer,
    pub settings: Settings,
    /// Whether entries have been removed.
    pub has_removed: bool,
}

impl<'a> Session<'a> {
    pub fn begin(store: &'a mut Store, base: &'a Base) -> Result<Self> {
        let file = store.write()?;
        let describer = Describer::from_bytes(&file.model()?)?;
        let settings: Settings = file.settings()?;
        if settings.numbered.max(settings.written as u64) > (usize::MAX / 2) as u64 {
            return Err(Error::damaged("its counts are out of range"));
        }
        Ok(Self { file, base, describer, settings, has_removed: false })
    }

    pub fn is_empty(&self) -> bool {
        self.file.contents().images == 0
    }

    /// A gallery's model is fitted on its labels, and from histograms that the index keeps.
    pub fn is_gallery(&self) -> bool {
        self.descriptor().is_supervised()
    }

    /// The highest id that the model was fitted for.
    pub fn last_seen(&self) -> Id {
        let last = self.file.contents().last_id;
        self.settings.last_seen.map_or(last, |seen| seen.clamp(0, last))
    }

    pub fn describer(&self) -> &Describer {
        &self.describer
    }

    pub fn descriptor(&self) -> &Descriptor {
        self.describer.descriptor()
    }

    pub fn set_describer(&mut self, describer: Describer) -> Result<()> {
        self.file.set_model(&describer.to_bytes())?;
        self.describer = describer;
        Ok(())
    }

    /// An empty index takes on the tile size, and any other must have it.
    pub fn set_tile(&mut self, asked: Option<usize>) -> Result<()> {
        if self.is_empty() {
            self.settings.tile = asked;
        }
        if self.settings.tile == asked {
            return Ok(());
        }
        let [stored, asked] = [self.settings.tile, asked].map(|tile| match tile {
            Some(side) => format!("tiles of {side} pixels"),
            None => "whole images".into(),
        });
        Err(Error::Mismatch { stored, asked })
    }

    /// Does some work whole or not at all. Gives the reason if an image stopped it.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Result<T, String>> {
        let before = (self.describer.clone(), self.settings.clone());
        self.file.mark()?;
        match work(self) {
            Err(Error::Describe(unreadable @ micropat_describe::Error::Input { .. })) => {
                self.file.undo()?;
                (self.describer, self.settings) = before;
                Ok(Err(unreadable.to_string()))
            }
            other => other.map(Ok),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if self.has_removed || self.settings.relabelled {
            let (mut files, mut labels) = (Vec::new(), FxHashSet::default());
            self.file.for_each_entry(|_, entry| {
                files.extend(self.base.path(&entry.origin));
                labels.insert(entry.label);
            })?;
            self.settings.folders.retain(self.base, &files);
            if let Some(calibration) = &mut self.settings.calibration {
                calibration.retain(|label| labels.contains(label));
            }
        }
        self.file.set_settings(&self.settings)?;
        Ok(self.file.finish()?)
    }

    /// Makes the changes so far permanent, and goes on.
    pub fn commit(&mut self) -> Result<()> {
        self.file.set_settings(&self.settings)?;
        Ok(self.file.commit()?)
    }
}

/// Fails unless an index with this model can be said to have the descriptor.
pub(crate) fn require_descriptor(stored: &Describer, asked: &Descriptor) -> Result<()> {
    if stored.recipe().answers_to(asked) {
        return Ok(());
    }
    Err(Error::Mismatch {
        stored: format!("`{}`", stored.descriptor()),
        asked: format!("`{asked}`"),
    })
}
