//! The first directory of a TIFF structure, which is also how EXIF is stored.

use std::io::{self, Read, SeekFrom};

use super::source::Source;

/// A tag with its value, read as one 16-bit number.
#[derive(Clone, Copy)]
pub(super) struct Field {
    tag: u16,
    pub value: u16,
    /// Where in the file the value's low byte is.
    pub position: u64,
}

pub(super) struct Directory(Vec<Field>);

impl Directory {
    pub(super) fn read(source: &mut dyn Source) -> io::Result<Self> {
        let mut header = [0; 4];
        source.read_exact(&mut header)?;
        // BigTIFF widens offsets and counts to eight bytes.
        let (big_endian, word) = match &header {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        };
        let number = |bytes: &[u8]| {
            let push = |number, &byte| number << 8 | u64::from(byte);
            if big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
        };
        let mut bytes_at = |position: u64, length: usize| {
            let mut bytes = vec![0; length];
            source.seek(SeekFrom::Start(position))?;
            Read::read_exact(source, &mut bytes).map(|()| bytes)
        };
        let start = number(&bytes_at(word as u64, word)?);
        let (count_length, field_length) = (if word == 4 { 2 } else { 8 }, 4 + 2 * word);
        let count = number(&bytes_at(start, count_length)?).min(u16::MAX.into()) as usize;
        let start = start + count_length as u64;

        let table = bytes_at(start, count * field_length)?;
        let fields = table.chunks_exact(field_length).enumerate().map(|(index, field)| {
            const LONG: u64 = 4;
            let length = if number(&field[2..4]) == LONG { 4 } else { 2 };
            let low_byte = 4 + word + if big_endian { length - 1 } else { 0 };
            Field {
                tag: number(&field[..2]) as u16,
                value: number(&field[4 + word..][..length]) as u16,
                position: start + (index * field_length + low_byte) as u64,
            }
        });
        Ok(Self(fields.collect()))
    }

    pub(super) fn field(&self, tag: tiff::tags::Tag) -> Option<Field> {
        self.0.iter().copied().find(|field| field.tag == tag.to_u16())
    }

    pub(super) fn value(&self, tag: tiff::tags::Tag) -> Option<u16> {
        self.field(tag).map(|field| field.value)
    }
}
