//! The keys of the `energy` term.

use super::keys::Keys;
use super::values::Pyramid;
use crate::Result;
use crate::energy::Energy;

pub(super) fn energy(keys: &mut Keys) -> Result<Energy> {
    let Pyramid(first, last) = keys.get("pyramid", Pyramid(0, 2))?;
    Ok(Energy {
        levels: (first, last),
        is_sparse: keys.choice("step", &[("1", false), ("2", true)])?,
        has_colour: keys.get("color", true)?,
        is_isotropic: keys.choice("rotation", &[("fixed", false), ("any", true)])?,
    })
}
