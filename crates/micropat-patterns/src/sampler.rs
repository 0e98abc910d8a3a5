//! Interpolates each pixel's ring and hands it to an operator's rule.
//!
//! Every product of a weight and a pixel is exact, so fusing it with the addition that follows
//! changes nothing, and all SIMD levels agree.

mod neighbour;

use std::fmt::Debug;

use fearless_simd::{Level, Simd, SimdBase, dispatch};
use fearless_simd_macros::simd;

use self::neighbour::Neighbour;
use crate::Ring;
use crate::block::Block;
use crate::lanes::{Lanes, Real};
use crate::ring::{MAX_POINTS, Tap};
use crate::rule::{Output, Rule};
use crate::steps::{CACHE_LINE, UNROLL, in_flight, vector};

/// A ring's taps, worked out once.
#[derive(Clone, Debug)]
pub(crate) struct Sampler {
    neighbours: Vec<[Tap; 4]>,
    unit: bool,
}

/// One block to turn into codes.
pub(crate) struct Job<'a, F> {
    pub level: Level,
    pub sampler: &'a Sampler,
    pub block: &'a Block,
    pub pixels: &'a [F],
    pub codes: &'a mut [u32],
}

/// A rule compiled into the sampler, so that a pattern can hold any of them.
pub(crate) trait Kernel: Debug + Send + Sync {
    fn run_f32(&self, job: Job<f32>);
    fn run_f64(&self, job: Job<f64>);
    fn output(&self) -> Output;
    fn exact_in_f32(&self) -> bool;
    fn filter(&self) -> Vec<Tap>;
}

impl<R: Rule> Kernel for R {
    fn run_f32(&self, job: Job<f32>) {
        job.run(self);
    }

    fn run_f64(&self, job: Job<f64>) {
        job.run(self);
    }

    fn output(&self) -> Output {
        Rule::output(self)
    }

    fn exact_in_f32(&self) -> bool {
        Rule::exact_in_f32(self)
    }

    fn filter(&self) -> Vec<Tap> {
        Rule::filter(self)
    }
}

impl Sampler {
    pub fn new(ring: &Ring) -> Self {
        Self {
            neighbours: (0..ring.points()).map(|p| ring.taps(p)).collect(),
            unit: ring.is_unit(),
        }
    }
}

impl<F: Real> Job<'_, F> {
    fn neighbours(&self) -> Vec<Neighbour<F>> {
        let placed = |taps| Neighbour::new(taps, self.block);
        self.sampler.neighbours.iter().map(placed).collect()
    }

    fn run<R: Rule>(self, rule: &R) {
        if self.sampler.unit {
            dispatch!(self.level, simd => unit_ring::<_, F::Native<_>>(simd, self, rule));
        } else if R::BITWISE {
            dispatch!(self.level, simd => bit_by_bit::<_, F::Native<_>>(simd, self, rule));
        } else {
            dispatch!(self.level, simd => any_ring::<_, F::Native<_>>(simd, self, rule));
        }
    }
}

/// P=8, R=1: the nine pixels are loaded once and the ring stays in registers.
#[simd]
fn unit_ring<S: Simd, V: Lanes<S>>(simd: S, job: Job<V::Element>, rule: &impl Rule) {
    let weights = job.sampler.neighbours[1].map(|tap| V::Element::of(tap.weight));
    let len = job.block.span().next_multiple_of(V::LEN);
    let rows = [-1, 0, 1].map(|row| &job.pixels[job.block.offset(row, -1)..][..len + V::LEN + 2]);

    // Given the registers, each ring is sampled a step ahead, so that the rule never waits for it.
    let ahead = size_of::<V>() == CACHE_LINE;
    let mut next = unit_samples::<S, V>(simd, rows, weights, 0);
    let mut at = 0;
    while at + V::LEN <= len {
        let (centre, mut ring) = match ahead {
            true => std::mem::replace(&mut next, unit_samples(simd, rows, weights, at + V::LEN)),
            false => unit_samples(simd, rows, weights, at),
        };
        store::<S, V>(rule, rule.code(centre, &mut ring), &mut job.codes[..len][at..at + V::LEN]);
        at += V::LEN;
    }
}

#[inline(always)]
fn unit_samples<S: Simd, V: Lanes<S>>(
    simd: S,
    [above, level, below]: [&[V::Element]; 3],
    [inner, side, _, outer]: [V::Element; 4],
    at: usize,
) -> (V, [V; 8]) {
    let [north_west, north, north_east] = three::<S, V>(simd, above, at);
    let [west, centre, east] = three::<S, V>(simd, level, at);
    let [south_west, south, south_east] = three::<S, V>(simd, below, at);
    let base = centre * inner;
    let mut ring = [east, north_east, north, north_west, west, south_west, south, south_east];
    for p in [1, 3, 5, 7] {
        let sides = ring[p - 1].mul_add(side, ring[(p + 1) % 8].mul_add(side, base));
        ring[p] = ring[p].mul_add(outer, sides);
    }
    (centre, ring)
}

#[inline(always)]
fn three<S: Simd, V: Lanes<S>>(simd: S, pixels: &[V::Element], at: usize) -> [V; 3] {
    let pixels = &pixels[at..at + V::LEN + 2];
    [vector(simd, pixels, 0), vector(simd, pixels, 1), vector(simd, pixels, 2)]
}

/// Any ring and any rule: the samples wait in memory until the ring is complete.
#[simd]
fn any_ring<S: Simd, V: Lanes<S>>(simd: S, job: Job<V::Element>, rule: &impl Rule) {
    let neighbours = job.neighbours();
    let centre = job.block.offset(0, 0);
    let step_len = in_flight::<V>() * V::LEN;
    let mut rings = [[V::splat(simd, Default::default()); MAX_POINTS]; UNROLL];

    let len = job.block.span().next_multiple_of(step_len);
    for (step, codes) in job.codes[..len].chunks_exact_mut(step_len).enumerate() {
        let pixels = &job.pixels[step * step_len..];
        sample_rings(simd, &neighbours, pixels, &mut rings);
        for (n, codes) in codes.chunks_exact_mut(V::LEN).enumerate() {
            let centre = vector(simd, pixels, centre + n * V::LEN);
            store::<S, V>(rule, rule.code(centre, &mut rings[n][..neighbours.len()]), codes);
        }
    }
}

/// A function of its own, so that it is compiled once for all rules.
#[simd]
fn sample_rings<S: Simd, V: Lanes<S>>(
    simd: S,
    neighbours: &[Neighbour<V::Element>],
    pixels: &[V::Element],
    rings: &mut [[V; MAX_POINTS]; UNROLL],
) {
    for (p, neighbour) in (0..MAX_POINTS).zip(neighbours) {
        neighbour.sample(
            simd,
            pixels,
            #[inline(always)]
            |n, sample| rings[n][p] = sample,
        );
    }
}

/// Any ring, for a rule that can turn each sample into its bit while it is still in a register.
#[simd]
fn bit_by_bit<S: Simd, V: Lanes<S>>(simd: S, job: Job<V::Element>, rule: &impl Rule) {
    let neighbours = job.neighbours();
    let centre = job.block.offset(0, 0);
    let step_len = in_flight::<V>() * V::LEN;

    let len = job.block.span().next_multiple_of(step_len);
    for (step, codes) in job.codes[..len].chunks_exact_mut(step_len).enumerate() {
        let pixels = &job.pixels[step * step_len..];
        let mut centres = [V::splat(simd, Default::default()); UNROLL];
        for (n, centres) in centres[..in_flight::<V>()].iter_mut().enumerate() {
            *centres = vector(simd, &pixels[centre..][..step_len], n * V::LEN);
        }
        let zero = V::Bits::splat(simd, false.into());
        let (mut bits, mut weight) = ([zero; UNROLL], V::Bits::splat(simd, true.into()));
        for neighbour in &neighbours {
            neighbour.sample(
                simd,
                pixels,
                #[inline(always)]
                |n, sample: V| {
                    let bit = rule.code(centres[n], &mut [sample]);
                    bits[n] |= (zero - bit) & weight;
                },
            );
            weight += weight;
        }
        for (bits, codes) in bits.into_iter().zip(codes.chunks_exact_mut(V::LEN)) {
            store::<S, V>(rule, bits, codes);
        }
    }
}

#[inline(always)]
fn store<S: Simd, V: Lanes<S>>(rule: &impl Rule, bits: V::Bits, codes: &mut [u32]) {
    for (lane, code) in codes[..V::LEN].iter_mut().enumerate() {
        *code = match rule.output() {
            Output::Measure => (V::from_bits(bits)[lane].into() as f32).to_bits(),
            _ => V::Element::low_word(bits[lane]),
        };
    }
}
