//! The experiments, one to a file. To add one, write its `run` and list it in [`CHAPTERS`].

mod cdp;
mod cdp_cells;
mod cdp_choices;
mod cdp_codes;
mod cdp_faces;
mod cdp_insects;
mod choices;
mod copies;
mod crops;
mod dct;
mod dct_alpha;
mod dct_choices;
mod dct_faces;
mod dct_patterns;
mod dct_textures;
mod draws;
mod presets;
mod strangers;

use anyhow::Result;

use super::chapter::Chapter;
use super::sets::Sets;

/// In the order of the report.
pub const CHAPTERS: &[fn(&Sets) -> Result<Chapter>] = &[
    cdp_codes::run,
    cdp_faces::run,
    cdp_cells::run,
    cdp_insects::run,
    cdp_choices::run,
    dct_patterns::run,
    dct_faces::run,
    dct_alpha::run,
    dct_textures::run,
    dct_choices::run,
    presets::run,
    copies::run,
    crops::run,
    strangers::run,
];
