//! A model as bytes: a magic line, a format version, the fields in CBOR, and their CRC-32, low
//! byte first.

use super::format1;
use super::saved::SavedModel;
use crate::{Describer, Error, Result};

const MAGIC: &[u8] = b"micropat model\n";
const VERSION: u8 = 2;

impl Describer {
    /// The recipe and all that was learned, to be saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut fields = Vec::new();
        ciborium::into_writer(&SavedModel::from(self), &mut fields).expect("a model is plain data");
        [MAGIC, &[VERSION], &fields, &checksum(&fields)].concat()
    }

    /// The describer that [`to_bytes`](Self::to_bytes) saved, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(&[version, ref rest @ ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(Error::Model("it does not begin as one".into()));
        };
        let decode = match version {
            format1::VERSION => format1::decode,
            VERSION => |fields: &[u8]| ciborium::from_reader(fields).ok(),
            _ => {
                let cause = format!("its format {version} needs a newer version of micropat");
                return Err(Error::Model(cause));
            }
        };
        let intact = rest.split_last_chunk().filter(|(fields, sum)| checksum(fields) == **sum);
        let saved = intact.and_then(|(fields, _)| decode(fields));
        let saved = saved.ok_or_else(|| Error::Model("it is damaged".into()))?;
        saved.into_describer().map_err(|cause| Error::Model(cause.to_string()))
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}
