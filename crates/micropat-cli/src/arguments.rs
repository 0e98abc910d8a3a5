//! Values that several commands parse.

use micropat::Descriptor;

/// A descriptor, and the string that the user typed for it.
#[derive(Clone)]
pub struct Typed {
    pub text: String,
    pub descriptor: Descriptor,
}

impl std::str::FromStr for Typed {
    type Err = micropat::describe::Error;

    fn from_str(text: &str) -> micropat::describe::Result<Self> {
        Ok(Self { text: text.to_owned(), descriptor: text.parse()? })
    }
}

pub fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number above 0")
}
