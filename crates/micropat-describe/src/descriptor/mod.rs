//! Descriptor strings: `NAME[:key=value,...]`, joined by `+`.

mod dct;
mod energy;
mod joined;
mod keys;
mod parse;
mod part;
mod patterns;
mod presets;
mod reduction;
mod values;

pub use self::joined::Descriptor;
pub(crate) use self::part::{Feature, Part};
pub(crate) use self::reduction::LearnedTerm;
