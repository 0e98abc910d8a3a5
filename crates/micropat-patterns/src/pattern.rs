//! An operator with its ring, mapping and border.

use std::sync::Arc;

use fearless_simd::Level;

use crate::block::Block;
use crate::error::require;
use crate::mapping::Mapper;
use crate::ring::Tap;
use crate::rule::Output;
use crate::sampler::{Kernel, Sampler};
use crate::{Border, Error, Mapping, Operator, Result, Ring};

/// An operator, validated and ready for any number of images and threads.
#[derive(Clone, Debug)]
pub struct Pattern {
    ring: Ring,
    pub(crate) kernel: Arc<dyn Kernel>,
    pub(crate) filter: Vec<Tap>,
    pub(crate) sampler: Sampler,
    pub(crate) mapper: Arc<Mapper>,
    pub(crate) border: Border,
    pub(crate) level: Level,
}

impl Pattern {
    /// The operator on the ring, with unmapped codes, replicated edges and the best SIMD level.
    pub fn new(operator: Operator, ring: Ring) -> Result<Self> {
        let kernel = operator.kernel()?;
        Ok(Self {
            ring,
            filter: kernel.filter(),
            kernel,
            sampler: Sampler::new(&ring),
            mapper: Mapper::new(Mapping::Codes, ring.points())?.into(),
            border: Border::default(),
            level: Level::new(),
        })
    }

    /// Groups the codes. Only operators that give a bit for each neighbour can be mapped.
    pub fn with_mapping(self, mapping: Mapping) -> Result<Self> {
        let valid = mapping == Mapping::Codes || self.kernel.output() == Output::Bits;
        require(
            valid,
            "the mapping",
            "Codes for an operator without bits",
            format_args!("{mapping:?}"),
        )?;
        Ok(Self { mapper: Mapper::new(mapping, self.ring.points())?.into(), ..self })
    }

    /// Swaps in an operator with as many codes, keeping the tables that were built. This is the
    /// cheap way to give each image its own threshold.
    pub fn with_operator(&self, operator: Operator) -> Result<Self> {
        let kernel = operator.kernel()?;
        let valid = kernel.output() == self.kernel.output();
        require(valid, "the operator", "one with as many codes", format_args!("{operator:?}"))?;
        Ok(Self { filter: kernel.filter(), kernel, ..self.clone() })
    }

    /// Sets what the ring finds beyond the edge.
    pub fn with_border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Runs on another instruction set. The results stay the same.
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// One more than the largest value in a code image.
    pub fn labels(&self) -> Result<u64> {
        match self.kernel.output() {
            Output::Bits => Ok(self.mapper.labels()),
            Output::Levels(levels) => Ok(levels.into()),
            Output::Measure => Err(self.wrong_output("one that gives codes")),
        }
    }

    /// The length of one cell's histogram. It never depends on the image.
    pub fn bins(&self) -> Result<u64> {
        if self.kernel.output() == Output::Bits { self.mapper.bins() } else { self.labels() }
    }

    pub(crate) fn filter_reach(&self) -> usize {
        self.filter
            .iter()
            .map(|tap| tap.row.unsigned_abs().max(tap.column.unsigned_abs()))
            .max()
            .unwrap_or(0)
    }

    /// How far from a pixel its code looks.
    pub(crate) fn reach(&self) -> usize {
        self.ring.reach() + self.filter_reach()
    }

    /// The pixels that get a code, or an error if the image cannot hold one ring.
    pub(crate) fn area(&self, size @ (width, height): (usize, usize)) -> Result<Block> {
        let margin = self.reach();
        let side = 2 * margin + 1;
        if width < side || height < side {
            return Err(Error::TooSmall { what: "the ring needs", size, needed: (side, side) });
        }
        let inset = if self.border == Border::Valid { margin } else { 0 };
        Ok(Block { rows: inset..height - inset, columns: inset..width - inset, margin })
    }

    pub(crate) fn wrong_output(&self, expected: &str) -> Error {
        Error::Parameter {
            name: "the operator",
            expected: expected.into(),
            value: format!("{:?}", self.kernel),
        }
    }
}
