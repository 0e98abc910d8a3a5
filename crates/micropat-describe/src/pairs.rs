//! Channels that one pass can count together, as `lbp:bins=riu2,contrast=8` and `lbp:bins=u2`: both
//! follow from the joint counts of the unmapped codes.

use std::borrow::Cow;

use ndarray::{Array, Array4, Axis, Dimension, IntoDimension};

use crate::Result;
use crate::channel::{Channel, join};
use crate::descriptor::Part;
use crate::frame::{Frame, Frames, Preparation};

/// Among a descriptor's channels, the position of each that covers another, and of that other.
#[derive(Clone, Debug)]
pub(crate) struct Pairs(Vec<[usize; 2]>);

impl Pairs {
    pub fn new(parts: &[Part]) -> Self {
        let mut free: Vec<_> = channels(parts).map(Some).collect();
        let pair = |covering: usize| {
            let (how, channel) = free[covering].filter(|(_, channel)| channel.factors.len() > 1)?;
            let covered = free.iter().position(|other| {
                other.is_some_and(|(other_how, other)| how == other_how && channel.covers(other))
            })?;
            free[covered] = None;
            Some([covering, covered])
        };
        Self((0..channels(parts).count()).filter_map(pair).collect())
    }

    /// The counts of each channel of the parts that the pairs were found in.
    pub fn count(&self, parts: &[Part], frames: &Frames) -> Result<Vec<Array4<u32>>> {
        let all: Vec<_> =
            channels(parts).map(|(how, channel)| (frames.get(how), channel)).collect();
        let mut counts = vec![None; all.len()];
        for &[covering, covered] in &self.0 {
            let (frame, channel) = all[covering];
            [counts[covering], counts[covered]] =
                channel.count_with(all[covered].1, frame)?.map(Some);
        }
        (counts.into_iter().zip(all))
            .map(|(counts, (frame, channel))| counts.map_or_else(|| channel.count(frame), Ok))
            .collect()
    }
}

fn channels(parts: &[Part]) -> impl Iterator<Item = (&Preparation, &Channel)> {
    parts.iter().flat_map(|part| part.channels().iter().map(|channel| (&part.preparation, channel)))
}

impl Channel {
    /// Whether `other` counts nothing but this channel's first factor, in a mapping of its own.
    fn covers(&self, other: &Self) -> bool {
        let ([ours, _, ..], [theirs]) = (&self.factors[..], &other.factors[..]) else {
            return false;
        };
        let place = |channel: &Self| (channel.component, channel.level, channel.cells);
        place(self) == place(other)
            && (ours.rule, ours.ring, ours.border) == (theirs.rule, theirs.ring, theirs.border)
            && ours.unmapped.is_some()
            && theirs.unmapped.is_some()
    }

    /// Its counts and those of a channel that it covers, in one pass if that pays.
    fn count_with(&self, covered: &Self, frame: &Frame) -> Result<[Array4<u32>; 2]> {
        let (first, size) = (&self.factors[0], frame.size(self.level));
        let codes = 1 << first.ring.points();
        let others = (self.bins()? / first.pattern.bins()?) as usize;
        let pays = frame.mask.is_none() && self.cells(size) * codes * others < size.pixels();
        let Some(unmapped) = first.unmapped.as_ref().filter(|_| pays) else {
            return Ok([self.count(frame)?, covered.count(frame)?]);
        };
        let mut bound = self.bind(frame, self.level)?;
        // With the codes as the last digit, each cell has a row of them for each of the other bins.
        bound[0].0 = Cow::Borrowed(unmapped);
        bound.rotate_left(1);
        let joint = join(&bound).histograms(self.cells)?;
        let (down, across, _) = joint.dim();
        let by_code = shaped(joint, (down * across, others, codes));
        let theirs = covered.factors[0].pattern.map_counts(by_code.sum_axis(Axis(1)).view())?;
        let ours =
            first.pattern.map_counts(shaped(by_code, (down * across * others, codes)).view())?;
        let (our_bins, their_bins) = (ours.ncols(), theirs.ncols());
        let ours = shaped(ours, (down * across, others, our_bins)).permuted_axes([0, 2, 1]);
        Ok([
            shaped(ours, (1, down, across, our_bins * others)),
            shaped(theirs, (1, down, across, their_bins)),
        ])
    }
}

fn shaped<D: Dimension, E: IntoDimension>(counts: Array<u32, D>, shape: E) -> Array<u32, E::Dim> {
    counts.into_shape_clone(shape).expect("the shapes hold as many counts")
}
