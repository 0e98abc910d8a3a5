//! What decoders read from.

use std::io::{BufRead, Seek};

/// A file or its bytes. Decoders stream, so that a header is judged before the rest is read.
pub(crate) trait Source: BufRead + Seek {}

impl<T: BufRead + Seek> Source for T {}
