//! The open file of an index, and the two ways to use it: a change and a query.

use std::path::Path;

use micropat_image::FileState;
use micropat_store::Store;

use crate::paths::Base;
use crate::query::Rankings;
use crate::session::Session;
use crate::snapshot::Snapshot;
use crate::{Error, Hit, Result, format1};

#[derive(Debug)]
pub(crate) struct File {
    pub store: Store,
    base: Base,
    /// As this handle last left it. Any other state may be that of another file at the same path.
    pub state: FileState,
    snapshot: Option<Snapshot>,
}

impl File {
    pub fn open(path: &Path) -> Result<Self> {
        let state = FileState::of(path);
        let store = Store::open(path)?.upgrading(format1::upgrade);
        let state = state.map_err(micropat_store::Error::from)?;
        Ok(Self { store, base: Base::of(path), state, snapshot: None })
    }

    /// Does some writing, as the file's one writer, and then erases what it or an earlier one removed.
    pub fn change<T>(
        &mut self,
        path: &Path,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T> {
        self.snapshot = None;
        let mut session = Session::begin(&mut self.store, &self.base)?;
        let done = work(&mut session)?;
        let has_removed = session.has_removed;
        // An erasure that is left over is no failure of this change.
        let outcome = session.finish().and_then(|()| match self.store.compact() {
            Err(cause) if has_removed => Err(cause.into()),
            _ => Ok(done),
        });
        self.state =
            FileState::of(path).ok().filter(|now| now.id == self.state.id).unwrap_or(self.state);
        outcome
    }

    /// Ranks the vectors of the last committed state, and looks up their entries.
    pub fn query<T>(
        &mut self,
        rank: impl Fn(&Snapshot) -> Result<(T, Rankings)>,
    ) -> Result<(T, Vec<Vec<Hit>>)> {
        loop {
            let generation = self.store.generation()?;
            let current = self.snapshot.take().filter(|kept| kept.generation == generation);
            let snapshot =
                self.snapshot.insert(current.map_or_else(|| Snapshot::load(&mut self.store), Ok)?);
            let (rest, rankings) = rank(snapshot)?;
            if let Some(hits) = snapshot.hits(&mut self.store, &self.base, &rankings)? {
                return Ok((rest, hits));
            }
            // Unless a hit was removed in the meantime, it is lost.
            if self.store.generation()? == snapshot.generation {
                return Err(Error::damaged("a vector has no entry"));
            }
        }
    }
}
