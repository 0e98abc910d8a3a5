//! Sobel-LBP (Zhao, Gao and Zhang, 2008).

use super::Direction;
use super::lbp::Lbp;
use crate::ring::Tap;
use crate::rule::Output;
use crate::sampler::{Job, Kernel};

#[derive(Debug)]
pub(super) struct SobelLbp(pub Direction);

/// Only the filter is its own, so it runs LBP's compiled code.
impl Kernel for SobelLbp {
    fn run_f32(&self, job: Job<f32>) {
        Lbp.run_f32(job);
    }

    fn run_f64(&self, job: Job<f64>) {
        Lbp.run_f64(job);
    }

    fn output(&self) -> Output {
        Output::Bits
    }

    fn exact_in_f32(&self) -> bool {
        false
    }

    /// Weight 2 on the next pixel and 1 on the two beside it, less the same on the far side.
    fn filter(&self) -> Vec<Tap> {
        let (down, right) = self.0.step();
        let ahead = [
            (down, right, 2.0),
            (down + right, right - down, 1.0),
            (down - right, right + down, 1.0),
        ];
        ahead
            .into_iter()
            .flat_map(|(row, column, weight): (isize, isize, f64)| {
                let (row, column) = (row.signum(), column.signum());
                [Tap { row, column, weight }, Tap { row: -row, column: -column, weight: -weight }]
            })
            .collect()
    }
}
