//! The `dct` term.

use super::keys::Keys;
use crate::Result;
use micropat_dct::{AcPattern, DcDifference, DcTies, Divisor, Params, Quantise, Rounding};

pub(super) fn params(keys: &mut Keys) -> Result<Params> {
    let default = Params::default();
    let params = Params {
        nc: keys.get("nc", default.nc)?,
        qp_ac: keys.get("qp-ac", default.qp_ac)?,
        qp_dc: keys.get("qp-dc", default.qp_dc)?,
        gamma: keys.get("gamma", default.gamma)?,
        ac_bins: keys.get("ac-bins", default.ac_bins)?,
        dc_bins: keys.get("dc-bins", default.dc_bins)?,
        alpha: keys.get("alpha", default.alpha)?,
        ac: keys.choice("ac", AcPattern::NAMES)?,
        normalise_luminance: keys.get("normalize", default.normalise_luminance)?,
        drop_most_frequent: keys.get("drop-first", default.drop_most_frequent)?,
        divisor: keys.choice("divisor", Divisor::NAMES)?,
        rounding: keys.choice("rounding", Rounding::NAMES)?,
        quantise: keys.choice("quantize", Quantise::NAMES)?,
        dc_mean_direction: keys.get("dc-mean", default.dc_mean_direction)?,
        dc_difference: keys.choice("dc-difference", DcDifference::NAMES)?,
        dc_ties: keys.choice("dc-ties", DcTies::NAMES)?,
    };
    keys.check(params.validate())?;
    Ok(params)
}
