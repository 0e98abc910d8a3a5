//! CCITT fax codes to rows of bits.

use std::slice::ChunksExactMut;

use hayro_ccitt::{DecodeError, DecodeSettings, Decoder, EncodingMode};

use crate::{Error, Result};

pub(super) struct Fax {
    pub mode: EncodingMode,
    /// Whether rows start on a new byte, rather than after an end-of-line code.
    pub byte_aligned: bool,
}

impl Fax {
    /// Fills `rows` with 0 for the codes' "white" and 1 for their "black".
    pub(super) fn expand(&self, data: &[u8], width: usize, rows: &mut [u8]) -> Result<()> {
        let mut rows = Rows { rest: rows.chunks_exact_mut(width.div_ceil(8)), width };
        let settings = DecodeSettings {
            columns: width as u32,
            rows: rows.rest.len() as u32,
            end_of_block: true,
            end_of_line: false,
            rows_are_byte_aligned: self.byte_aligned,
            encoding: self.mode,
            strict: true,
            cancel: None,
        };
        match hayro_ccitt::decode(data, &mut rows, &settings) {
            _ if rows.rest.len() == 0 => Ok(()),
            Ok(_) | Err(DecodeError::UnexpectedEof) => Err(Error::CutOff),
            Err(error) => Err(Error::damaged(error)),
        }
    }
}

struct Rows<'a> {
    rest: ChunksExactMut<'a, u8>,
    width: usize,
}

impl Decoder for Rows<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let Some(row) = self.rest.next() else { return };
        row.fill(0);
        for run in changes.chunks(2) {
            let end = run.get(1).map_or(self.width, |&end| end as usize);
            for x in run[0] as usize..end {
                row[x / 8] |= 0x80 >> (x % 8);
            }
        }
    }
}
