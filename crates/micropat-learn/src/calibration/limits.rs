//! The two tests that a match must pass: nearer than strangers come, and about as near as its
//! label's own images are to each other.
//!
//! Both are made on [scores](Scale). The constants were chosen
//! on many small galleries of faces, textures, steel and land cover.

use std::collections::BTreeMap;

use ndarray::{Array1, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::quantiles::{median, score_of};
use super::remoteness::Offsets;
use super::scale::Scale;
use super::strangers::{Help, Strangers};
use super::trials::Trials;
use crate::Examples;
use crate::examples::MIN_MEMBERS;

/// How far the second test reaches above a label's typical score, at [`USUAL_RATE`].
#[derive(Clone, Copy)]
pub(super) struct Margins {
    /// With two labels. With more, the next two take over.
    pair: f64,
    /// In deviations of the members' scores.
    deviations: f64,
    /// At least this share of the way to the limit of the first test.
    reach: f64,
    /// The margin of a wholly remote label is this many times smaller.
    narrowing: f64,
}

impl Margins {
    pub const UNSUPERVISED: Self = Self { pair: 0.65, deviations: 1.3, reach: 0.5, narrowing: 1.0 };
    pub const UNLEARNED: Self = Self { pair: 0.52, ..Self::UNSUPERVISED };
    pub const LDA: Self = Self { pair: 0.52, deviations: 3.0, reach: 0.0, narrowing: 4.2 };
    pub const ROBUST_LDA: Self = Self { narrowing: 3.0, ..Self::LDA };
}

/// The rate at which the margins hold.
const USUAL_RATE: f64 = 0.01;

/// The share by which the margin grows when the rate grows by one normal deviation.
const MARGIN_GROWTH: f64 = 0.75;

/// From this remoteness on, a label is wholly remote: no stand-in comes near it.
const REMOTE: f64 = 0.5;

/// The first test is lowered this much for such a label, over the number of its peers: the labels
/// with at least this share of its remoteness, which stand in for its strangers.
const REMOTE_SHIFT: f64 = 1.45;
const PEER_SHARE: f64 = 0.7;

/// A limit for each label. The names of its fields are part of the index format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    scale: Scale,
    strangers: Strangers,
    labels: BTreeMap<String, Label>,
    /// Stands in for that of a label with too few images.
    usual_spread: Option<Spread>,
    /// As in [`Margins`].
    reach: f64,
    narrowing: f64,
    /// Only a supervised model has any.
    offsets: Option<Offsets>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Label {
    spread: Option<Spread>,
    /// See [`Offsets::remoteness`].
    remoteness: f64,
    /// How many other labels are about as remote, or more so.
    peers: usize,
}

/// The typical score of a label's own images, and how far above it a match may lie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Spread {
    typical: f64,
    margin: f64,
}

impl Limits {
    /// `examples` have no copies. Only a supervised model gives its `centre`.
    pub(super) fn new(
        trials: Trials,
        examples: &Examples,
        margins: Margins,
        centre: Option<ArrayView1<f32>>,
    ) -> Self {
        let (scale, names) = (Scale::of(trials.metric), examples.names());
        let mut members = vec![Vec::new(); names.len()];
        trials.members.iter().for_each(|&(class, it)| members[class].push(scale.score(it)));
        let (spreads, usual_spread) = spreads(members, margins);
        let (offsets, remoteness) = centre.map(|centre| Offsets::new(examples, centre)).unzip();
        let remoteness = remoteness.unwrap_or_else(|| vec![0.0; names.len()]);
        let label = |class: usize| {
            let others = (0..names.len()).filter(|&other| other != class);
            Label::new(spreads[class], remoteness[class], others.map(|other| remoteness[other]))
        };

        let passes = |class: usize, score| {
            spreads[class].or(usual_spread).is_none_or(|it| score <= it.typical + it.margin)
        };
        let help = match (usual_spread, centre) {
            (None, _) => Help::None,
            // A supervised model spaces its labels evenly, so there the first test is the sharper one.
            (_, Some(_)) => Help::Uncounted,
            (_, None) => Help::Counted(&passes),
        };
        let strangers = Strangers::new(&trials.strangers, scale, names.len(), trials.gallery, help);
        let labels = (0..).zip(&names).map(|(class, &name)| (name.into(), label(class))).collect();
        let (reach, narrowing) =
            (margins.reach * (1.0 - 2.0 / spreads.len() as f64), margins.narrowing);
        Self { scale, strangers, labels, usual_spread, reach, narrowing, offsets }
    }

    /// The rate that the limits aim at when `far` is asked for.
    pub(super) fn attainable(&self, far: f64) -> f64 {
        far.max(self.strangers.lowest_rate())
    }

    pub(super) fn of(&self, label: &str, far: f64, entries: usize) -> f32 {
        self.limit(self.labels.get(label).copied().unwrap_or_default(), far, entries)
    }

    pub(super) fn widest(&self, far: f64, entries: usize) -> f32 {
        let all = self.labels.values().copied().chain([Label::default()]);
        all.map(|label| self.limit(label, far, entries)).fold(0.0, f32::max)
    }

    fn limit(&self, label: Label, far: f64, entries: usize) -> f32 {
        let (far, remote) = (self.attainable(far), (label.remoteness / REMOTE).min(1.0));
        let shift = REMOTE_SHIFT * remote / (label.peers as f64 + 1.0);
        let first = self.strangers.ceiling(far, entries) - shift;
        let Some(Spread { typical, margin }) = label.spread.or(self.usual_spread) else {
            return self.scale.distance(first);
        };
        let growth = 1.0 + MARGIN_GROWTH * (score_of(far) - score_of(USUAL_RATE));
        let margin = margin * growth.max(0.0) / (1.0 + (self.narrowing - 1.0) * remote);
        self.scale.distance(first.min(typical + margin.max(self.reach * (first - typical))))
    }

    pub(super) fn admit(&mut self, label: &str, roots: ArrayView2<f32>, centre: ArrayView1<f32>) {
        if let Some(offsets) = self.offsets {
            let others = self.labels.values().map(|other| other.remoteness);
            let new = Label::new(None, offsets.remoteness(roots, centre), others);
            self.labels.entry(label.into()).or_insert(new);
        }
    }

    pub(super) fn retain(&mut self, wanted: impl Fn(&str) -> bool) {
        self.labels.retain(|label, _| wanted(label));
    }
}

impl Label {
    fn new(spread: Option<Spread>, remoteness: f64, others: impl Iterator<Item = f64>) -> Self {
        let peers = others.filter(|&other| other > PEER_SHARE * remoteness).count();
        Self { spread, remoteness, peers }
    }
}

/// From each label's scores: its spread if they are enough, and one for any label.
fn spreads(scores: Vec<Vec<f64>>, margins: Margins) -> (Vec<Option<Spread>>, Option<Spread>) {
    let pair_share = 2.0 / scores.len() as f64;
    let Margins { pair, deviations, .. } = margins;
    let spread = |typical, variance: f64| Spread {
        typical,
        margin: pair_share * pair + (1.0 - pair_share) * deviations * variance.sqrt(),
    };
    let (mut squares, mut freedom, mut typicals) = (0.0, 0.0, Vec::new());
    for own in &scores {
        typicals.push((own.len() >= MIN_MEMBERS).then(|| {
            let (count, all) = (own.len() as f64, ArrayView1::from(own));
            (squares, freedom) = (squares + all.var(0.0) * count, freedom + count - 1.0);
            // A few odd images can raise either, which would let strangers in.
            median(all.iter().copied()).min(all.sum() / count)
        }));
    }
    let (within, known) =
        (squares / freedom, Array1::from_iter(typicals.iter().flatten().copied()));
    let usual = known.mean().map(|mean| spread(mean, within + known.var(0.0)));
    (typicals.into_iter().map(|typical| Some(spread(typical?, within))).collect(), usual)
}
