//! Verified copies of the data sets in `datasets.toml`.
//!
//! ```no_run
//! let orl = xtask::datasets::Datasets::standard(None)?.folder("orl")?;
//! assert!(orl.join("s1/1.pgm").is_file());
//! # anyhow::Ok(())
//! ```
//!
//! A public set is cached as `CLASS/IMAGE`, whatever its source. It is put together in a hidden
//! folder and takes its name only once its pixel checksum is right.

mod download;
mod manifest;
mod staging;
mod verify;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use download::Network;
pub use manifest::Dataset;
use manifest::{Access, Public};
use staging::Staging;
use verify::verify;

/// Where to get a set that the cache lacks.
pub enum Origin {
    /// A folder of archives and of sets that the user supplies. The network is never used.
    Folder(PathBuf),
    /// The set's sources, in order.
    Network(Network),
}

/// The known data sets and their cache.
pub struct Datasets {
    sets: BTreeMap<String, Dataset>,
    cache: PathBuf,
    origin: Origin,
}

impl Datasets {
    /// The sets of `datasets.toml`, cached in `target/datasets`, and taken from the folder `from`
    /// or else downloaded.
    pub fn standard(from: Option<PathBuf>) -> Result<Self> {
        Self::new(
            &fs::read_to_string(crate::folders::workspace().join("datasets.toml"))?,
            crate::folders::target_dir().join("datasets"),
            from.map_or_else(|| Origin::Network(Network::default()), Origin::Folder),
        )
    }

    /// The sets of `manifest`, a text in the format of `datasets.toml`.
    pub fn new(manifest: &str, cache: PathBuf, origin: Origin) -> Result<Self> {
        Ok(Self {
            sets: toml::from_str(manifest).context("invalid list of data sets")?,
            cache,
            origin,
        })
    }

    /// The names of the public sets, without the optional ones that cannot be had.
    pub fn public_names(&self) -> impl Iterator<Item = &str> {
        let is_wanted = |name: &str, set: &Public| match &self.origin {
            _ if !set.optional || self.cache.join(name).is_dir() => true,
            Origin::Folder(from) => from.join(&set.archive).is_file(),
            Origin::Network(_) => !set.sources.is_empty(),
        };
        (self.sets.iter())
            .filter(
                move |(name, set)| matches!(&set.access, Access::Public(it) if is_wanted(name, it)),
            )
            .map(|(name, _)| name.as_str())
    }

    /// A set's title, credit and terms.
    pub fn get(&self, name: &str) -> Result<&Dataset> {
        self.sets.get(name).with_context(|| {
            let names: Vec<_> = self.sets.keys().map(String::as_str).collect();
            format!("no data set is named `{name}`; choose from {}", names.join(", "))
        })
    }

    /// The folder of a set, or an error that says how to get it.
    ///
    /// A public set is verified on every call, and fetched if it is absent or damaged. A set that
    /// the user supplies has no checksum and is used where it lies.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let set = self.get(name)?;
        match &set.access {
            Access::Public(public) => {
                self.cached(name, set, public).with_context(|| format!("cannot fetch {name}"))
            }
            Access::Supplied(folders) => self.supplied(folders).with_context(|| {
                format!(
                    "{name} cannot be downloaded. {} Put it at DIR/{} and pass --from DIR",
                    set.terms,
                    folders.join(" or DIR/")
                )
            }),
        }
    }

    fn supplied(&self, folders: &[String]) -> Option<PathBuf> {
        let Origin::Folder(from) = &self.origin else {
            return None;
        };
        folders.iter().map(|folder| from.join(folder)).find(|path| path.is_dir())
    }

    fn cached(&self, name: &str, set: &Dataset, public: &Public) -> Result<PathBuf> {
        let _lock =
            self.lock(name).with_context(|| format!("cannot write to {}", self.cache.display()))?;
        let folder = self.cache.join(name);
        if folder.exists() {
            match verify(&folder, public) {
                Ok(()) => return Ok(folder),
                Err(error) => eprintln!("{name}: the cached copy is damaged: {error:#}"),
            }
        }
        let partial = self.cache.join(format!(".{name}.partial"));
        let install = |fill: &dyn Fn(&Staging) -> Result<()>| {
            let staging = Staging::new(&partial, set, public)?;
            fill(&staging)?;
            staging.commit(&folder)
        };
        match &self.origin {
            Origin::Folder(from) => {
                let archive = from.join(&public.archive);
                install(&|staging| staging.add_zip(File::open(&archive)?))
                    .or_else(|error| bail!(local_advice(&archive, &error)))?;
                Ok(folder)
            }
            Origin::Network(_) if public.sources.is_empty() => {
                bail!(
                    "it matches no download; put it at DIR/{} and pass --from DIR",
                    public.archive
                )
            }
            Origin::Network(network) => {
                let mut failures = String::new();
                for source in &public.sources {
                    eprintln!("{name}: downloading {}", source.url());
                    match install(&|staging| network.fill(staging, source, &public.files)) {
                        Ok(()) => return Ok(folder),
                        Err(error) => failures += &format!("\n  {}: {error:#}", source.url()),
                    }
                }
                bail!(
                    "every source failed:{failures}\n\
                     Try again later, or put a zip of the set at DIR/{} and pass --from DIR",
                    public.archive
                )
            }
        }
    }

    /// Keeps other processes away from a set until the file is dropped.
    fn lock(&self, name: &str) -> Result<File> {
        fs::create_dir_all(&self.cache)?;
        let file = File::create(self.cache.join(format!(".{name}.lock")))?;
        file.lock()?;
        Ok(file)
    }
}

fn local_advice(archive: &Path, error: &anyhow::Error) -> String {
    format!(
        "{}: {error:#}\n\
         Put a zip of the set there, or download it by leaving out --from and MICROPAT_DATASETS",
        archive.display()
    )
}
