//! Projections, against their defining equations.

use micropat_learn::{Fit, Projection};
use micropat_match::{Metric, distances};
use nalgebra::DMatrix;
use ndarray::{Array2, Axis, array, s};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Noise whose columns shrink by `decay` each, so that eigenvalues are well apart.
fn noise(rows: usize, columns: usize, decay: f32) -> Array2<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64((rows * columns) as u64);
    Array2::from_shape_fn((rows, columns), |(_, column)| {
        rng.random_range(-1.0..1.0) * decay.powi(column as i32)
    })
}

fn scatter(rows: &Array2<f32>) -> DMatrix<f64> {
    let matrix =
        DMatrix::from_fn(rows.nrows(), rows.ncols(), |row, column| f64::from(rows[[row, column]]));
    matrix.transpose() * matrix
}

/// Whitening by the book: factor the nuisance, then take the eigenvectors of what is left.
fn plain_whitening(samples: &Array2<f32>, nuisance: &Array2<f32>, fit: Fit) -> Array2<f32> {
    let (centred, width) = (samples - &samples.mean_axis(Axis(0)).unwrap(), samples.ncols());
    let ridge = if nuisance.is_empty() {
        1.0
    } else {
        f64::from(fit.ridge) * scatter(nuisance).trace() / width as f64
    };
    let inverse_root = (scatter(nuisance) + DMatrix::identity(width, width) * ridge)
        .cholesky()
        .unwrap()
        .l()
        .try_inverse()
        .unwrap();
    let eigen = (&inverse_root * scatter(&centred) * inverse_root.transpose()).symmetric_eigen();
    let mut order: Vec<_> = (0..width).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let weights =
        inverse_root.transpose() * eigen.eigenvectors.select_columns(&order[..fit.dimensions]);
    centred.dot(&Array2::from_shape_fn(weights.shape(), |at| weights[at] as f32))
}

fn cosines(rows: &Array2<f32>) -> Array2<f32> {
    distances(rows.view(), rows.view(), Metric::Cosine).unwrap()
}

fn assert_same_geometry(found: &Array2<f32>, expected: &Array2<f32>) {
    let worst = (cosines(found) - cosines(expected)).fold(0f32, |worst, gap| worst.max(gap.abs()));
    assert!(worst < 2e-3, "cosines differ by {worst}");
}

#[test]
fn whitening_solves_the_generalised_eigenproblem_on_every_route() {
    let fit = Fit { dimensions: 5, ridge: 0.1 };
    for (rows, nuisance_rows) in [(30, 0), (30, 12), (30, 200), (400, 12), (400, 200)] {
        let (samples, nuisance) = (noise(rows, 50, 0.8) + 3.0, noise(nuisance_rows, 50, 0.97));
        let projection = Projection::whitening(samples.view(), nuisance.view(), 0, fit).unwrap();
        assert_same_geometry(
            &projection.apply(samples.view()).unwrap(),
            &plain_whitening(&samples, &nuisance, fit),
        );
    }
}

#[test]
fn lda_whitens_the_scatter_within_labels() {
    let (samples, fit) = (noise(40, 20, 0.8), Fit { dimensions: 4, ridge: 0.5 });
    let labels: Vec<_> = (0..40).map(|row| row % 8).collect();
    let residuals = Array2::from_shape_fn(samples.dim(), |(row, column)| {
        samples[[row, column]] - samples.slice(s![row % 8..;8, column]).mean().unwrap()
    });
    let projection = Projection::lda(samples.view(), &labels, fit).unwrap();
    assert_same_geometry(
        &projection.apply(samples.view()).unwrap(),
        &plain_whitening(&samples, &residuals, fit),
    );
}

#[test]
fn a_row_outside_the_span_of_few_samples_stays_far_from_them() {
    let rows = noise(5, 300, 1.0);
    let pca = Projection::pca(rows.slice(s![..2, ..]), 70).unwrap();
    let cosines = cosines(&pca.apply(rows.view()).unwrap());
    assert_eq!(pca.outputs(), 70);
    assert!(cosines.slice(s![2.., ..2]).iter().all(|&distance| distance > 0.7), "{cosines}");
}

#[test]
fn neighbours_teach_a_nuisance_that_the_caller_did_not_name() {
    let classes = noise(12, 40, 1.0);
    let mut samples = Array2::from_shape_fn((96, 40), |(row, column)| classes[[row / 8, column]])
        + noise(96, 40, 1.0) * 0.02;
    samples.column_mut(0).scaled_add(1.5, &noise(96, 1, 1.0).column(0));
    let spread = |neighbours| {
        let fit = Fit { dimensions: 12, ridge: 0.1 };
        let projection = Projection::whitening(
            samples.view(),
            (noise(300, 40, 1.0) * 0.2).view(),
            neighbours,
            fit,
        )
        .unwrap();
        let cosines = cosines(&projection.apply(samples.view()).unwrap());
        (0..96)
            .step_by(8)
            .map(|first| cosines.slice(s![first..first + 8, first..first + 8]).sum())
            .sum::<f32>()
    };
    assert!(spread(7) < spread(0) / 4.0, "{} against {}", spread(7), spread(0));
}

#[test]
fn degenerate_samples_give_finite_results_and_bad_ones_errors() {
    let fit = Fit { dimensions: 8, ridge: 0.1 };
    for samples in [
        Array2::zeros((3, 6)),
        Array2::from_elem((20, 6), 0.3),
        noise(1, 6, 1.0),
        noise(9, 1, 1.0),
        noise(9, 6, 1.0) * 1e13,
    ] {
        for nuisance in [Array2::zeros((9, samples.ncols())), samples.clone()] {
            for (whitening, dimensions) in [Projection::whitening, Projection::robust_whitening]
                .into_iter()
                .flat_map(|it| [(it, 1), (it, 8)])
            {
                let projection =
                    whitening(samples.view(), nuisance.view(), 3, Fit { dimensions, ..fit })
                        .unwrap();
                let mapped = projection.apply(noise(4, samples.ncols(), 1.0).view()).unwrap();
                assert!(mapped.ncols() == dimensions && mapped.iter().all(|it| it.is_finite()));
            }
        }
    }
    let good = noise(4, 3, 1.0);
    assert!(Projection::pca(Array2::zeros((0, 3)).view(), 2).is_err());
    assert!(Projection::pca(array![[1.0, f32::NAN]].view(), 2).is_err());
    assert!(Projection::pca(good.view(), 0).is_err());
    assert!(Projection::lda(good.view(), &[0], fit).is_err());
    assert!(Projection::pca(good.view(), 2).unwrap().apply(good.t()).is_err());
}

#[test]
fn a_fit_is_the_same_at_any_thread_count_and_after_storage() {
    let (samples, nuisance) = (noise(500, 250, 0.98), noise(600, 250, 0.99));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            Projection::whitening(
                samples.view(),
                nuisance.view(),
                4,
                Fit { dimensions: 8, ridge: 0.1 },
            )
            .unwrap()
        })
    });
    assert_eq!(one, three);
    assert_eq!(
        serde_json::from_str::<Projection>(&serde_json::to_string(&one).unwrap()).unwrap(),
        one
    );
    for damaged in [
        r#"{"mean":[],"weights":[1]}"#,
        r#"{"mean":[1,2],"weights":[1,2,3]}"#,
        r#"{"mean":[1],"weights":[]}"#,
    ] {
        assert!(serde_json::from_str::<Projection>(damaged).is_err());
    }
}

#[test]
fn robust_whitening_keeps_a_direction_that_only_the_nuisance_shows() {
    let (mut samples, mut nuisance) = (noise(200, 40, 1.0), noise(400, 40, 1.0) * 0.1);
    samples.column_mut(0).fill(0.0);
    nuisance.column_mut(0).mapv_inplace(|value| 3.0 * value);
    let mut pair = samples.select(Axis(0), &[0, 0]);
    pair.column_mut(0).assign(&array![-1.0, 1.0]);
    let [plain, robust] = [Projection::whitening, Projection::robust_whitening].map(|whitening| {
        let fit = Fit { dimensions: 16, ridge: 0.01 };
        let projection = whitening(samples.view(), nuisance.view(), 0, fit).unwrap();
        cosines(&projection.apply(pair.view()).unwrap())[[0, 1]]
    });
    assert!(plain < 0.01 && robust > 0.5, "{plain} and {robust}");
}

#[test]
fn robust_whitening_merges_groups_only_where_most_samples_have_one() {
    let is_changed_by_neighbours = |grouped: usize| {
        let centres = noise(96, 120, 1.0);
        let centre = |row: usize| if row < grouped { row / 6 } else { row };
        let samples =
            Array2::from_shape_fn((96, 120), |(row, column)| centres[[centre(row), column]])
                + noise(97, 120, 1.0).slice_move(s![1.., ..]) * 0.2;
        let (nuisance, fit) = (noise(600, 120, 1.0) * 0.05, Fit { dimensions: 64, ridge: 0.1 });
        let [with, without] =
            [8, 0].map(|k| Projection::robust_whitening(samples.view(), nuisance.view(), k, fit));
        with.unwrap() != without.unwrap()
    };
    assert!(is_changed_by_neighbours(96) && !is_changed_by_neighbours(12));
}
