//! The directories of a TIFF structure, which is also how EXIF is stored.

use std::io::SeekFrom;

use super::source::Source;
use super::tag::Tag;
use crate::limits::zeros;
use crate::{Error, Result};

/// A file, open at one of its directories. Values are read when they are asked for, and none can
/// be longer than the file.
pub(super) struct Directory<'a> {
    source: &'a mut dyn Source,
    /// The number of bytes in the file.
    pub length: u64,
    pub big_endian: bool,
    /// The bytes in an offset or a count: 4, or 8 in BigTIFF.
    word: usize,
    fields: Vec<Field>,
    /// Where this directory is in the file.
    pub start: u64,
    /// Where the next one is, or 0.
    pub next: u64,
}

#[derive(Clone, Copy)]
struct Field {
    tag: u16,
    /// The bytes in each value, or 0 if the values are neither whole numbers nor text.
    width: usize,
    count: u64,
    /// The values if they fit in a word, and otherwise their offset.
    slot: [u8; 8],
}

impl<'a> Directory<'a> {
    pub(super) fn first(source: &'a mut dyn Source) -> Result<Self> {
        let length = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let (big_endian, word) = match source.fill_buf()?.first_chunk() {
            Some(b"II*\0") => (false, 4),
            Some(b"MM\0*") => (true, 4),
            Some(b"II+\0") => (false, 8),
            Some(b"MM\0+") => (true, 8),
            _ => return Err(Error::damaged("it has no TIFF header")),
        };
        let mut directory =
            Self { source, length, big_endian, word, fields: Vec::new(), start: 0, next: 0 };
        let start = directory.number_at(word as u64, word)?;
        directory.go_to(start)?;
        Ok(directory)
    }

    /// Moves to the directory at `start`.
    pub(super) fn go_to(&mut self, start: u64) -> Result<()> {
        let (count_length, field_length) = (if self.word == 4 { 2 } else { 8 }, 4 + 2 * self.word);
        let count = self.number_at(start, count_length)?.min(u16::MAX.into());
        let table_start = start + count_length as u64;
        let table = self.bytes_at(table_start, count * field_length as u64)?;
        self.fields = table.chunks_exact(field_length).map(|entry| self.parse(entry)).collect();
        self.start = start;
        // Some writers end the file with the table.
        self.next = self.number_at(table_start + table.len() as u64, self.word).unwrap_or(0);
        Ok(())
    }

    fn parse(&self, entry: &[u8]) -> Field {
        let (count, value) = entry[4..].split_at(self.word);
        let mut slot = [0; 8];
        slot[..self.word].copy_from_slice(value);
        let width = match self.unsigned(&entry[2..4]) {
            1 | 2 | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | 13 => 4,
            16..=18 => 8,
            _ => 0,
        };
        Field { tag: self.unsigned(&entry[..2]) as u16, width, count: self.unsigned(count), slot }
    }

    fn field(&self, tag: Tag) -> Option<Field> {
        self.fields.iter().copied().find(|field| field.tag == tag as u16)
    }

    /// How many values the tag has; 0 if it is absent.
    pub(super) fn count(&self, tag: Tag) -> u64 {
        self.field(tag).map_or(0, |field| field.count)
    }

    /// The tag's values as they are stored; none if it is absent.
    pub(super) fn bytes(&mut self, tag: Tag) -> Result<Vec<u8>> {
        let Some(field) = self.field(tag) else { return Ok(Vec::new()) };
        let length = field.count.saturating_mul(field.width as u64);
        if length <= self.word as u64 {
            return Ok(field.slot[..length as usize].to_vec());
        }
        self.bytes_at(self.unsigned(&field.slot[..self.word]), length)
    }

    /// The text of a tag that the pixels do not depend on; empty if it is absent or broken.
    pub(super) fn text(&mut self, tag: Tag) -> String {
        let bytes = self.bytes(tag).unwrap_or_default();
        String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
    }

    /// The tag's whole numbers; none if it is absent.
    pub(super) fn numbers(&mut self, tag: Tag) -> Result<Vec<u64>> {
        let Some(Field { width, .. }) = self.field(tag) else { return Ok(Vec::new()) };
        if width == 0 {
            return Err(Error::damaged(format_args!("its {tag:?} is not a whole number")));
        }
        let bytes = self.bytes(tag)?;
        let mut numbers = zeros(bytes.len() / width)?;
        for (number, bytes) in numbers.iter_mut().zip(bytes.chunks_exact(width)) {
            *number = self.unsigned(bytes);
        }
        Ok(numbers)
    }

    /// The tag's first number, which must fit in 32 bits.
    pub(super) fn number(&mut self, tag: Tag) -> Result<Option<u32>> {
        let first = self.numbers(tag)?.first().copied().map(u32::try_from).transpose();
        first.map_err(|_| Error::damaged(format_args!("its {tag:?} is too large")))
    }

    pub(super) fn required(&mut self, tag: Tag) -> Result<u32> {
        self.number(tag)?.ok_or_else(|| Error::damaged(format_args!("it has no {tag:?}")))
    }

    pub(super) fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        self.check_range(offset, bytes.len() as u64)?;
        // A relative seek keeps what is buffered.
        let position = self.source.stream_position()?;
        self.source.seek_relative(offset as i64 - position as i64)?;
        Ok(self.source.read_exact(bytes)?)
    }

    pub(super) fn bytes_at(&mut self, offset: u64, length: u64) -> Result<Vec<u8>> {
        self.check_range(offset, length)?;
        let mut bytes = zeros(length as usize)?;
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    fn check_range(&self, offset: u64, length: u64) -> Result<()> {
        if offset.saturating_add(length) > self.length { Err(Error::CutOff) } else { Ok(()) }
    }

    fn number_at(&mut self, offset: u64, length: usize) -> Result<u64> {
        let bytes = self.bytes_at(offset, length as u64)?;
        Ok(self.unsigned(&bytes))
    }

    fn unsigned(&self, bytes: &[u8]) -> u64 {
        let push = |number, &byte| number << 8 | u64::from(byte);
        if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rev().fold(0, push) }
    }
}
