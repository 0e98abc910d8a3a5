//! The index file: one SQLite database that holds a model, and images with their vectors.
//!
//! Images are rows of an ordinary table, which `sqlite3` can list. Only their vectors are packed in
//! [`Block`]s. Models, vectors and histograms are bytes whose meaning is the caller's.
//!
//! ```
//! use micropat_store::{Entry, Origin, Record, Rows, Store};
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("example.index");
//! Store::create(&path, b"model", &"settings")?;
//! let mut store = Store::open(&path)?;
//!
//! let entry = Entry { origin: Origin::Memory(0), label: "oak".into(), labelled: true, stamp: None };
//! let rows = Rows { tiles: vec![], data: vec![1, 2, 3] };
//! let mut file = store.write()?;
//! file.put(vec![Record { id: None, entry, rows, histograms: None }])?;
//! file.finish()?;
//!
//! let file = store.read()?;
//! let (id, entry) = file.entries()?.remove(0);
//! assert_eq!(entry.label, "oak");
//! assert_eq!(file.vectors(&[id])?[0].data, [1, 2, 3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod entry;
mod error;
mod read;
mod store;
mod tables;
mod write;

pub use blocks::{Block, Rows};
pub use entry::{Entry, Id, Origin, Stamp};
pub use error::{Error, Result};
pub use read::Reader;
pub use store::{Store, Upgrade};
pub use tables::{Contents, FORMAT_VERSION};
pub use write::{Record, Writer};
