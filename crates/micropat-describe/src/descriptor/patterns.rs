//! The terms that count micropatterns, from `lbp` to `color`.

use super::keys::Keys;
use super::values::{Bins, Cube, Extent, Pyramid, Threshold};
use crate::Result;
use crate::channel::{Channel, Factor, Rule};
use crate::frame::Component;
use micropat_patterns::{Border, Cells, Direction, Mapping, Operator, Ring, Sampling, Side};

/// The histograms that a term takes of one plane, each with a suffix for its name.
type Histograms = Vec<(&'static str, Vec<Factor>)>;

/// Reads the keys that are a term's own.
type Term = fn(&mut Keys) -> Result<Histograms>;

pub(super) const TERMS: [(&str, Term); 8] = [
    ("lbp", lbp),
    ("cdp", cdp),
    ("ldp", ldp),
    ("sobel-lbp", sobel_lbp),
    ("ltp", ltp),
    ("clbp", clbp),
    ("intensity", intensity),
    ("color", color),
];

const BILINEAR: (&str, Sampling) = ("bilinear", Sampling::Bilinear);
const NEAREST: (&str, Sampling) = ("nearest", Sampling::Nearest);

/// A term's histograms on each of its planes and pyramid levels.
pub(super) fn channels(keys: &mut Keys, term: Term) -> Result<Vec<Channel>> {
    use Component::{Cb, Cr, Y};
    let histograms = term(keys)?;
    let cells = match keys.optional("cell")? {
        Some(_) if keys.has("grid") => return Err(keys.error("give either cell or grid, not both")),
        Some(Extent(width, height)) => Cells::Size { width, height },
        None => keys
            .get("grid", Extent(1, 1))
            .map(|Extent(columns, rows)| Cells::Grid { columns, rows })?,
    };
    let components: &[Component] = match histograms[0].1[0].component {
        Some(_) => &[Y],
        None => keys.choice(
            "channel",
            &[
                ("y", &[Y][..]),
                ("cb", &[Cb]),
                ("cr", &[Cr]),
                ("cbcr", &[Cb, Cr]),
                ("ycbcr", &[Y, Cb, Cr]),
            ],
        )?,
    };
    let Pyramid(first, last) = keys.get("pyramid", Pyramid(0, 0))?;

    let mut channels = Vec::new();
    for &component in components {
        for level in first..=last {
            for (suffix, factors) in &histograms {
                let plane = ["", "_cb", "_cr"][component as usize];
                let halved = if last == 0 { String::new() } else { format!("_l{level}") };
                let name = format!("{}{suffix}{plane}{halved}", keys.name.replace('-', "_"));
                channels.push(Channel { name, factors: factors.clone(), component, level, cells });
            }
        }
    }
    Ok(channels)
}

/// The keys that all ring operators share.
struct RingKeys {
    ring: Ring,
    mapping: Mapping,
    border: Border,
    contrast: Option<Factor>,
}

impl RingKeys {
    fn read(keys: &mut Keys, samplings: [(&str, Sampling); 2]) -> Result<Self> {
        let (points, radius) = (keys.get("p", 8)?, keys.get("r", 1.0)?);
        let ring = keys.check(Ring::new(points, radius))?;
        let mapping = keys.get("bins", Bins::Count(1 << points))?.mapping(points);
        let ring = ring.with_sampling(keys.choice("sampling", &samplings)?);
        let border = keys.choice(
            "border",
            &[("replicate", Border::Replicate), ("zero", Border::Zero), ("valid", Border::Valid)],
        )?;
        let contrast = keys.optional("contrast")?.map(|levels| {
            let rule = Rule::Fixed(Operator::Contrast { levels, low: 1.0, high: 64.0 });
            keys.check(Factor::new(rule, ring, Mapping::Codes, border))
        });
        Ok(Self { ring, mapping, border, contrast: contrast.transpose()? })
    }

    /// The joint histogram of some rules, and of the contrast if it was asked for.
    fn joint(&self, keys: &Keys, rules: &[Rule]) -> Result<Vec<Factor>> {
        let factors = rules.iter().map(|&rule| {
            let mapping =
                if matches!(rule, Rule::MeanCentre) { Mapping::Codes } else { self.mapping };
            keys.check(Factor::new(rule, self.ring, mapping, self.border))
        });
        factors.chain(self.contrast.clone().map(Ok)).collect()
    }

    /// A histogram for each operator.
    fn each<const N: usize>(
        &self,
        keys: &Keys,
        operators: [(&'static str, Operator); N],
    ) -> Result<Histograms> {
        operators
            .into_iter()
            .map(|(suffix, operator)| Ok((suffix, self.joint(keys, &[Rule::Fixed(operator)])?)))
            .collect()
    }
}

fn lbp(keys: &mut Keys) -> Result<Histograms> {
    RingKeys::read(keys, [BILINEAR, NEAREST])?.each(keys, [("", Operator::Lbp)])
}

fn cdp(keys: &mut Keys) -> Result<Histograms> {
    let order = keys.get("order", 2)?;
    RingKeys::read(keys, [BILINEAR, NEAREST])?.each(keys, [("", Operator::Cdp { order })])
}

fn ldp(keys: &mut Keys) -> Result<Histograms> {
    use Direction::{East, North, NorthEast, NorthWest};
    let order = keys.get("order", 2)?;
    let directions = [("_e", East), ("_ne", NorthEast), ("_n", North), ("_nw", NorthWest)];
    RingKeys::read(keys, [NEAREST, BILINEAR])?.each(
        keys,
        directions.map(|(suffix, direction)| (suffix, Operator::Ldp { order, direction })),
    )
}

fn sobel_lbp(keys: &mut Keys) -> Result<Histograms> {
    let directions = [("_x", Direction::East), ("_y", Direction::North)];
    RingKeys::read(keys, [BILINEAR, NEAREST])?.each(
        keys,
        directions.map(|(suffix, direction)| (suffix, Operator::SobelLbp { direction })),
    )
}

fn ltp(keys: &mut Keys) -> Result<Histograms> {
    let threshold = keys.get("threshold", 5.0)?;
    let sides = [("_upper", Side::Upper), ("_lower", Side::Lower)];
    RingKeys::read(keys, [BILINEAR, NEAREST])?
        .each(keys, sides.map(|(suffix, side)| (suffix, Operator::Ltp { threshold, side })))
}

/// `maps` follows the CLBP paper: `/` counts jointly and `_` concatenates.
fn clbp(keys: &mut Keys) -> Result<Histograms> {
    let maps = keys.choice(
        "maps",
        &[
            ("s_m/c", &["_s", "_mc"][..]),
            ("s_m", &["_s", "_m"]),
            ("s/m", &["_sm"]),
            ("s/m/c", &["_smc"]),
            ("m", &["_m"]),
            ("m/c", &["_mc"]),
        ],
    )?;
    let magnitude = match keys.get("threshold", Threshold::Image)? {
        Threshold::Image => Rule::MeanMagnitude,
        Threshold::Local => Rule::Fixed(Operator::Magnitude { threshold: None }),
        Threshold::Fixed(levels) => Rule::Fixed(Operator::Magnitude { threshold: Some(levels) }),
    };
    let ring = RingKeys::read(keys, [BILINEAR, NEAREST])?;
    let rules = [('s', Rule::Fixed(Operator::Lbp)), ('m', magnitude), ('c', Rule::MeanCentre)];
    let histograms = maps.iter().map(|&map| {
        let joined: Vec<_> = rules
            .iter()
            .filter(|(letter, _)| map.contains(*letter))
            .map(|&(_, rule)| rule)
            .collect();
        Ok((map, ring.joint(keys, &joined)?))
    });
    histograms.collect()
}

fn intensity(keys: &mut Keys) -> Result<Histograms> {
    let (bins, range) = (keys.get("bins", 32)?, keys.get("range", 128.0)?);
    Ok(vec![("", vec![levels(keys, bins, range)?])])
}

fn color(keys: &mut Keys) -> Result<Histograms> {
    let (Cube([y, cb, cr]), range) = (keys.get("bins", Cube([4, 9, 9]))?, keys.get("range", 64.0)?);
    let factors =
        [(Component::Y, y, 128.0), (Component::Cb, cb, range), (Component::Cr, cr, range)]
            .into_iter()
            .map(|(component, bins, range)| {
                let mut factor = levels(keys, bins, range)?;
                factor.component = Some(component);
                Ok(factor)
            });
    Ok(vec![("", factors.collect::<Result<_>>()?)])
}

/// Equal steps over mid-grey ± `range`.
fn levels(keys: &Keys, levels: u32, range: f64) -> Result<Factor> {
    let rule = Rule::Fixed(Operator::Level { levels, low: 128.0 - range, high: 128.0 + range });
    keys.check(Factor::new(rule, Ring::UNIT, Mapping::Codes, Border::Replicate))
}
