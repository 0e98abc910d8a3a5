//! The format of `datasets.toml`.

use serde::Deserialize;

/// What a data set is and whose it is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dataset {
    /// Its full name.
    pub title: String,
    /// Who made it.
    pub credit: String,
    /// What it may be used for.
    pub terms: String,
    pub(super) access: Access,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Access {
    Public(Public),
    /// The names that the user's own copy may have in the `--from` folder.
    Supplied(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Public {
    /// Whether a run without names leaves it out where it has neither archive nor source.
    #[serde(default)]
    pub optional: bool,
    /// The name of the set's zip in the `--from` folder.
    pub archive: String,
    /// A regular expression for the `CLASS/IMAGE` that ends the path of each image in an archive.
    pub pattern: String,
    pub images: usize,
    /// The SHA-256 of the decoded samples of all images, in natural order of their paths. A JPEG
    /// counts by its bytes, since decoders round differently.
    pub checksum: String,
    /// The file name of the copyright notice that has to go with every copy.
    pub notice: Option<String>,
    pub sources: Vec<Source>,
    /// Every `CLASS/IMAGE`, for sources that are not archives.
    #[serde(default)]
    pub files: Vec<String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Source {
    Zip {
        url: String,
    },
    /// Only files below a folder named `under` count.
    TarGz {
        url: String,
        under: String,
    },
    /// Each image is at `URL/CLASS/IMAGE`.
    Files {
        url: String,
    },
    /// Each image is cut into `URL/STEM.01.tif` to `URL/STEM.16.tif`, row by row.
    Tiles {
        url: String,
    },
}

impl Source {
    pub fn url(&self) -> &str {
        let (Self::Zip { url }
        | Self::TarGz { url, .. }
        | Self::Files { url }
        | Self::Tiles { url }) = self;
        url
    }
}
