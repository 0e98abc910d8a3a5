//! How a page is cut into chunks, which are strips or tiles, and where each is in the file.

use std::ops::Range;

use super::layout::{Layout, unsupported};
use crate::formats::directory::Directory;
use crate::formats::tag::Tag;
use crate::{Error, Result, Size};

/// Whole tiles may always cover this many pixels.
const MAX_PADDED: usize = 1 << 26;

pub(super) struct Grid {
    /// The layout of one whole chunk.
    pub chunk: Layout,
    pub chunks_per_plane: usize,
    offsets: Vec<u64>,
    /// Empty if the file does not know them.
    lengths: Vec<u64>,
}

impl Grid {
    pub(super) fn read(directory: &mut Directory, page: &Layout) -> Result<Self> {
        let (size, offsets, lengths) = match directory.count(Tag::TileOffsets) {
            0 => (strip_size(directory, page)?, Tag::StripOffsets, Tag::StripByteCounts),
            _ => (tile_size(directory, page)?, Tag::TileOffsets, Tag::TileByteCounts),
        };
        let (offsets, mut lengths) = (directory.numbers(offsets)?, directory.numbers(lengths)?);
        if lengths.iter().all(|&length| length == 0) {
            lengths.clear();
        }

        // In a volume, each channel's first slice comes before its others.
        let mut depth = |tag| directory.number(tag).map(|depth| depth.unwrap_or(1).max(1) as usize);
        let layers = depth(Tag::ImageDepth)?.div_ceil(depth(Tag::TileDepth)?);
        let across = page.size.width.div_ceil(size.width);
        let chunks_per_plane = across * page.size.height.div_ceil(size.height) * layers;
        if chunks_per_plane.checked_mul(page.channels / page.interleaved) != Some(offsets.len())
            || !lengths.is_empty() && lengths.len() != offsets.len()
        {
            return Err(Error::damaged("its strips or tiles do not match its size"));
        }
        Ok(Self { chunk: Layout { size, ..*page }, chunks_per_plane, offsets, lengths })
    }

    /// The most rows that a chunk may hold, since writers pad the last strip.
    pub(super) fn padded_rows(&self) -> usize {
        self.chunk.size.height + if self.chunks_per_plane == 1 { 1024 } else { 16 }
    }

    /// Where a chunk's bytes are, or `None` if the writer left it out as empty.
    pub(super) fn extent(&self, index: usize) -> Option<Range<u64>> {
        let (offset, length) = (self.offsets[index], *self.lengths.get(index).unwrap_or(&u64::MAX));
        (offset > 0 && length > 0).then(|| offset..offset.saturating_add(length))
    }
}

fn strip_size(directory: &mut Directory, page: &Layout) -> Result<Size> {
    let rows = directory.number(Tag::RowsPerStrip)?.filter(|&rows| rows > 0).unwrap_or(u32::MAX);
    Ok(Size { height: page.size.height.min(rows as usize), ..page.size })
}

fn tile_size(directory: &mut Directory, page: &Layout) -> Result<Size> {
    let sides = (directory.required(Tag::TileWidth)?, directory.required(Tag::TileLength)?);
    let tile = Size::declared(sides).checked()?;
    // The padding of the page is decoded too, so it must not be endless.
    let Size { width, height } = page.size;
    let padded = width.next_multiple_of(tile.width) * height.next_multiple_of(tile.height);
    if padded > (4 * page.size.pixels()).max(MAX_PADDED) {
        return Err(unsupported("tiles that are far larger than its picture"));
    }
    if tile.width < page.size.width
        && !(tile.width * page.interleaved * page.bits).is_multiple_of(8)
    {
        return Err(unsupported("tiles that end within a byte"));
    }
    Ok(tile)
}
