//! Writes arrays in NumPy's `.npy` format, version 1.0, a part at a time.
//!
//! The libraries for this need the whole array, and a Python parser that is slow to compile.

use std::io::{self, Seek, Write};

use ndarray::{ArrayView, Dimension};

/// With the ten bytes before them, the fields fill two lines of 64.
const FIELDS: usize = 118;

pub trait Element: bytemuck::Pod {
    /// NumPy's code for the type.
    const CODE: &str;
}

impl Element for f32 {
    const CODE: &str = "f4";
}

impl Element for u32 {
    const CODE: &str = "u4";
}

/// An array of two or three axes that grows along the first.
pub struct Npy<W> {
    out: W,
    code: &'static str,
    shape: Vec<usize>,
}

impl<W: Write + Seek> Npy<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut file = Self { out, code: "", shape: vec![0] };
        file.write_header()?;
        Ok(file)
    }

    pub fn append<T: Element>(&mut self, part: ArrayView<T, impl Dimension>) -> io::Result<()> {
        let before = self.shape[0];
        (self.code, self.shape) = (T::CODE, part.shape().into());
        self.shape[0] += before;
        let values = part.as_standard_layout();
        self.out.write_all(bytemuck::cast_slice(values.as_slice().expect("a standard layout")))
    }

    /// States the shape, now that it is known.
    pub fn finish(mut self) -> io::Result<()> {
        self.out.rewind()?;
        self.write_header()?;
        self.out.flush()
    }

    fn write_header(&mut self) -> io::Result<()> {
        let (code, order) = (self.code, if cfg!(target_endian = "little") { '<' } else { '>' });
        let shape = Vec::from_iter(self.shape.iter().map(usize::to_string)).join(", ");
        let fields =
            format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({shape})}}");
        self.out.write_all(b"\x93NUMPY\x01\x00")?;
        self.out.write_all(&(FIELDS as u16).to_le_bytes())?;
        writeln!(self.out, "{fields:0$}", FIELDS - 1)
    }
}
