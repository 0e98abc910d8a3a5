//! Putting a plane together from its strips or tiles.

use std::ops::Range;

use super::compression::{Compression, JPEG};
use super::grid::Grid;
use super::layout::Layout;
use super::predictor::Predictor;
use crate::formats::directory::Directory;
use crate::formats::tag::Tag;
use crate::limits::zeros;
use crate::{Error, Result};

pub(super) struct Chunks<'a, 'file> {
    directory: &'a mut Directory<'file>,
    page: &'a Layout,
    grid: Grid,
    compression: Option<Compression>,
    predictor: Predictor,
    /// Whether each stored byte has its lowest bit first, as fax machines send them.
    reversed: bool,
}

impl<'a, 'file> Chunks<'a, 'file> {
    pub(super) fn new(directory: &'a mut Directory<'file>, page: &'a Layout) -> Result<Self> {
        let compression = Compression::read(directory, page)?;
        let grid = Grid::read(directory, page)?;
        let predictor = Predictor::read(directory, page)?;
        let reversed = directory.number(Tag::FillOrder)? == Some(2)
            && directory.number(Tag::Compression)? != Some(JPEG);
        Ok(Self { directory, page, grid, compression, predictor, reversed })
    }

    /// Fills a plane with its rows, in this machine's byte order. Chunks that the file leaves out
    /// repeat the pixel `blank`.
    pub(super) fn read_plane(
        &mut self,
        index: usize,
        plane: &mut [u8],
        blank: &[u8],
    ) -> Result<()> {
        let chunk = self.grid.chunk;
        let first = index * self.grid.chunks_per_plane;
        let (row_length, tile_length) = (self.page.row_length(), chunk.row_length());
        let bands = plane.chunks_mut(row_length * chunk.size.height);
        if chunk.size.width == self.page.size.width {
            return (first..)
                .zip(bands)
                .try_for_each(|(index, band)| self.read(index, band, blank));
        }

        let across = self.page.size.width.div_ceil(chunk.size.width);
        let mut tile = zeros(tile_length * chunk.size.height.min(self.page.size.height))?;
        for (band, first) in bands.zip((first..).step_by(across)) {
            let tile = &mut tile[..band.len() / row_length * tile_length];
            for column in 0..across {
                self.read(first + column, tile, blank)?;
                let start = column * tile_length;
                let length = tile_length.min(row_length - start);
                for (row, piece) in band.chunks_mut(row_length).zip(tile.chunks(tile_length)) {
                    row[start..][..length].copy_from_slice(&piece[..length]);
                }
            }
        }
        Ok(())
    }

    /// Fills `rows` with the first rows of a chunk.
    fn read(&mut self, index: usize, rows: &mut [u8], blank: &[u8]) -> Result<()> {
        match self.grid.extent(index) {
            Some(extent) => {
                self.decompress(extent, rows)?;
                self.predictor.undo(rows, &self.grid.chunk, self.directory.big_endian)
            }
            None => {
                rows.iter_mut().zip(blank.iter().cycle()).for_each(|(byte, &blank)| *byte = blank);
                Ok(())
            }
        }
    }

    fn decompress(&mut self, extent: Range<u64>, rows: &mut [u8]) -> Result<()> {
        let in_order = |bytes: &mut [u8]| {
            if self.reversed {
                bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            }
        };
        let Some(compression) = &mut self.compression else {
            return self.directory.read_at(extent.start, rows).map(|()| in_order(rows));
        };
        // No compression grows data this much, and a false length must not cost the whole file.
        let most = 10 * self.grid.chunk.plane_length() as u64 + (1 << 20);
        let length = extent.end.min(self.directory.length).saturating_sub(extent.start).min(most);
        let mut data = self.directory.bytes_at(extent.start, length)?;
        in_order(&mut data);

        // A length that overshoots the file is harmless if the rows are all there.
        let overshoots = extent.end > self.directory.length;
        compression.expand(&data, &self.grid, rows).map_err(|error| match error {
            Error::CutOff | Error::Damaged(_) if overshoots => Error::CutOff,
            Error::CutOff => Error::damaged("a strip or tile ends too soon"),
            other => other,
        })
    }
}
