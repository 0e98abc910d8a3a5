//! A NumPy file of `float32` rows, written as they come.

use std::io::{self, Seek, Write};

use ndarray::ArrayView2;

/// With the ten bytes before it, the header fills two lines of 64.
const HEADER: usize = 118;

pub struct Npy<W> {
    out: W,
    shape: (usize, usize),
}

impl<W: Write + Seek> Npy<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut file = Self { out, shape: (0, 0) };
        file.write_header()?;
        Ok(file)
    }

    pub fn append(&mut self, rows: ArrayView2<f32>) -> io::Result<()> {
        self.shape = (self.shape.0 + rows.nrows(), rows.ncols());
        self.out.write_all(
            &Vec::from_iter(rows.iter().map(|value| value.to_le_bytes())).into_flattened(),
        )
    }

    /// States the shape, now that it is known.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.rewind()?;
        self.write_header()?;
        self.out.flush()
    }

    fn write_header(&mut self) -> io::Result<()> {
        let fields =
            format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {:?}}}", self.shape);
        self.out.write_all(b"\x93NUMPY\x01\x00")?;
        self.out.write_all(&(HEADER as u16).to_le_bytes())?;
        writeln!(self.out, "{fields:0$}", HEADER - 1)
    }
}
