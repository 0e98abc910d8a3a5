//! Writes arrays in NumPy's `.npy` format, version 1.0.
//!
//! The libraries for this also read it, with a Python parser that is slow to compile.

use std::io::{self, Write};

use ndarray::{ArrayView, Dimension};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// The data starts at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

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

/// The array must have two axes or more.
pub fn write<T: Element>(
    array: ArrayView<T, impl Dimension>,
    out: &mut impl Write,
) -> io::Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let shape = Vec::from_iter(array.shape().iter().map(usize::to_string)).join(", ");
    let fields =
        format!("{{'descr': '{order}{}', 'fortran_order': False, 'shape': ({shape})}}", T::CODE);
    let start = MAGIC.len() + size_of::<u16>();
    let len = (start + fields.len() + 1).next_multiple_of(ALIGNMENT) - start;

    out.write_all(MAGIC)?;
    out.write_all(&(len as u16).to_le_bytes())?;
    writeln!(out, "{fields:0$}", len - 1)?;
    let values = array.as_standard_layout();
    out.write_all(bytemuck::cast_slice(values.as_slice().expect("a standard layout")))
}
