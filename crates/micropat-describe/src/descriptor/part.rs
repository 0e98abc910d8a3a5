//! A term that gives histograms, with the keys that all such terms share.

use super::keys::Keys;
use super::values::Anchors;
use super::{dct, energy, patterns};
use crate::Result;
use crate::channel::Channel;
use crate::energy::Energy;
use crate::frame::{Preparation, Scale, White};

pub(super) const MIN_WEIGHT: f32 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub preparation: Preparation,
    pub feature: Feature,
    pub weight: f32,
    /// The term in full, but for its weight and metric.
    pub(super) printed: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Feature {
    Patterns(Vec<Channel>),
    Dct(micropat_dct::Params),
    Energy(Energy),
}

impl Part {
    pub(super) fn names() -> impl Iterator<Item = &'static str> {
        patterns::TERMS.into_iter().map(|(name, _)| name).chain(["dct", "energy"])
    }

    /// The term's name must be one of [`Self::names`].
    pub(super) fn parse(mut keys: Keys) -> Result<Self> {
        let feature = match patterns::TERMS.iter().find(|(name, _)| *name == keys.name) {
            Some(&(_, term)) => Feature::Patterns(patterns::channels(&mut keys, term)?),
            None if keys.name == "dct" => Feature::Dct(dct::params(&mut keys)?),
            None => Feature::Energy(energy::energy(&mut keys)?),
        };
        Ok(Self {
            feature,
            preparation: preparation(&mut keys)?,
            weight: weight(&mut keys)?,
            printed: keys.finish()?,
        })
    }

    pub fn channels(&self) -> &[Channel] {
        match &self.feature {
            Feature::Patterns(channels) => channels,
            Feature::Dct(_) | Feature::Energy(_) => &[],
        }
    }

    pub fn energy(&self) -> Option<&Energy> {
        if let Feature::Energy(energy) = &self.feature { Some(energy) } else { None }
    }

    pub fn needs_colour(&self) -> bool {
        self.channels().iter().any(Channel::needs_colour)
            || self.energy().is_some_and(|energy| energy.has_colour)
    }

    /// Whether its histograms change with a white that the user has left open.
    pub fn needs_shared_white(&self) -> bool {
        let Preparation { white, tan_triggs, .. } = self.preparation;
        let relies =
            |channel: &Channel| channel.needs_white() && (!tan_triggs || channel.needs_colour());
        white == White::Shared
            && match &self.feature {
                Feature::Patterns(channels) => channels.iter().any(relies),
                Feature::Dct(_) | Feature::Energy(_) => !tan_triggs || self.needs_colour(),
            }
    }
}

fn preparation(keys: &mut Keys) -> Result<Preparation> {
    let scale = match (keys.optional("size")?, keys.optional("within")?) {
        (Some(_), Some(_)) => return Err(keys.error("give either size or within, not both")),
        (Some(size), _) => {
            Scale::Exact { size, anchors: keys.get("anchors", Anchors::eyes(size))?.0 }
        }
        (_, Some(0)) => return Err(keys.error("within must be above 0")),
        (_, Some(side)) => {
            let blocks = keys.optional("blocks")?.unwrap_or(false);
            Scale::Within { side, blocks, trim: keys.optional("trim")?.unwrap_or(false) }
        }
        (None, None) => Scale::Native,
    };
    let tan_triggs = keys.choice("light", &[("none", false), ("tan-triggs", true)])?;
    Ok(Preparation { scale, tan_triggs, white: keys.optional("white")?.unwrap_or(White::Shared) })
}

pub(super) fn weight(keys: &mut Keys) -> Result<f32> {
    match keys.unprinted("weight")?.unwrap_or(1.0) {
        weight @ MIN_WEIGHT..=1e9 => Ok(weight),
        weight => Err(keys.error(format_args!("weight must be from 1e-9 to 1e9, not {weight}"))),
    }
}
