//! Face recognition in a linear subspace: the methods of Table 1.
//!
//! Each is fitted on the gallery alone, on raw pixels, with conventional settings that were not
//! tuned. All images must have one size.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, ArrayView2};

use super::pairs::distances;

const PCA_VARIANCE_KEPT: f64 = 0.95;
const PCA_2D_AXES: usize = 8;
/// An eigenvalue below this share of the largest is rounding noise.
const RANK_TOLERANCE: f64 = 1e-10;

/// Eigenfaces (Turk and Pentland, 1991): Euclidean distance along the fewest principal components
/// that hold 95% of the gallery's variance.
pub fn pca(probes: &[ArrayView2<u8>], gallery: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
    let faces = Eigenfaces::fit(probes, gallery)?;
    let mut missing = PCA_VARIANCE_KEPT * faces.scatter.sum();
    let needed = faces.scatter.iter().take_while(|&scatter| {
        let is_needed = missing > 0.0;
        missing -= scatter;
        is_needed
    });
    Ok(faces.distances_along(&DMatrix::identity(faces.scatter.len(), needed.count())))
}

/// Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997): for N gallery images of c people, PCA to
/// N − c dimensions, then Euclidean distance along the c − 1 best discriminants, each of unit
/// length. `labels` gives the person in each gallery image.
pub fn lda(
    probes: &[ArrayView2<u8>],
    gallery: &[ArrayView2<u8>],
    labels: &[usize],
) -> Result<Array2<f32>> {
    let count = gallery.len();
    ensure!(labels.len() == count, "{} labels for {count} gallery images", labels.len());
    let mut people = BTreeMap::<_, Vec<_>>::new();
    for (index, label) in labels.iter().enumerate() {
        people.entry(label).or_default().push(index);
    }
    ensure!(
        (2..count).contains(&people.len()),
        "LDA needs two people or more, and more images than people; it has {count} images of {}",
        people.len()
    );
    let faces = Eigenfaces::fit(probes, gallery)?;

    // Between-class against total scatter has the same eigenvectors as against within-class
    // scatter, and the total is already diagonal.
    let kept = faces.scatter.len().min(count - people.len());
    let whitening = DMatrix::from_partial_diagonal(
        faces.scatter.len(),
        kept,
        faces.scatter.map(|scatter| scatter.sqrt().recip()).rows(0, kept).as_slice(),
    );
    let whitened = &faces.gallery * &whitening;
    let mut between = DMatrix::zeros(kept, kept);
    for members in people.values() {
        let mean = whitened.select_rows(members).row_mean_tr();
        between.ger(members.len() as f64, &mean, &mean, 1.0);
    }
    let (_, discriminants) = leading_eigenpairs(between, people.len() - 1)?;
    let mut axes = whitening * discriminants;
    for mut axis in axes.column_iter_mut() {
        axis.normalize_mut();
    }
    Ok(faces.distances_along(&axes))
}

/// Two-dimensional PCA (Yang, Zhang, Frangi and Yang, 2004): each image times the 8 leading
/// eigenvectors of the image covariance matrix, compared by the sum of the Euclidean distances
/// between corresponding columns.
pub fn pca_2d(probes: &[ArrayView2<u8>], gallery: &[ArrayView2<u8>]) -> Result<Array2<f32>> {
    let [probes, gallery] = centred(probes, gallery)?;
    let scatter = gallery.iter().map(|image| image.transpose() * image).sum();
    let (_, axes) = leading_eigenpairs(scatter, PCA_2D_AXES)?;
    let [probes, gallery] = [probes, gallery]
        .map(|images| images.iter().map(|image| image * &axes).collect::<Vec<_>>());
    Ok(distances(&probes, &gallery, |a, b| (a - b).column_iter().map(|column| column.norm()).sum()))
}

/// Images as rows of coordinates along all principal components of the gallery.
struct Eigenfaces {
    probes: DMatrix<f64>,
    gallery: DMatrix<f64>,
    /// The gallery's sum of squares along each component, largest first.
    scatter: DVector<f64>,
}

impl Eigenfaces {
    fn fit(probes: &[ArrayView2<u8>], gallery: &[ArrayView2<u8>]) -> Result<Self> {
        let [probes, gallery] = centred(probes, gallery)?;
        let pixels = gallery[0].len();
        let [probes, gallery] = [probes, gallery].map(|images| {
            DMatrix::from_fn(images.len(), pixels, |image, pixel| images[image][pixel])
        });

        // There are far fewer images than pixels, so work with the inner products between images.
        let columns = gallery.transpose();
        let products = gallery * &columns;
        let (scatter, mut mixtures) = leading_eigenpairs(products.clone(), usize::MAX)?;
        for (mut mixture, scatter) in mixtures.column_iter_mut().zip(&scatter) {
            mixture /= scatter.sqrt();
        }
        Ok(Self { probes: probes * columns * &mixtures, gallery: products * mixtures, scatter })
    }

    /// Euclidean distances after projecting on the columns of `axes`.
    fn distances_along(&self, axes: &DMatrix<f64>) -> Array2<f32> {
        let [probes, gallery] = [&self.probes, &self.gallery].map(|images| {
            (images * axes).row_iter().map(|row| row.transpose()).collect::<Vec<_>>()
        });
        distances(&probes, &gallery, |a, b| a.metric_distance(b))
    }
}

/// The probes and the gallery, less the gallery's mean image.
fn centred(
    probes: &[ArrayView2<u8>],
    gallery: &[ArrayView2<u8>],
) -> Result<[Vec<DMatrix<f64>>; 2]> {
    let first = gallery.first().context("the gallery is empty")?;
    let (height, width) = first.dim();
    for (rows, columns) in
        probes.iter().map(ArrayView2::dim).chain(gallery.iter().map(ArrayView2::dim))
    {
        ensure!(
            (rows, columns) == (height, width),
            "images differ in size: {columns}×{rows} and {width}×{height}"
        );
    }
    ensure!(gallery.iter().any(|image| image != first), "the gallery needs two different images");
    let matrix =
        |image: &ArrayView2<u8>| DMatrix::from_fn(height, width, |y, x| f64::from(image[[y, x]]));
    let mean = gallery.iter().map(matrix).sum::<DMatrix<f64>>() / gallery.len() as f64;
    let centre =
        |images: &[ArrayView2<u8>]| images.iter().map(|image| matrix(image) - &mean).collect();
    Ok([centre(probes), centre(gallery)])
}

/// Up to `limit` non-zero eigenvalues of a scatter matrix, largest first, and their eigenvectors as
/// columns. Distances do not depend on the eigenvectors' signs.
fn leading_eigenpairs(scatter: DMatrix<f64>, limit: usize) -> Result<(DVector<f64>, DMatrix<f64>)> {
    let eigen = scatter.symmetric_eigen();
    let values = &eigen.eigenvalues;
    let noise = RANK_TOLERANCE * values.amax();
    let mut order: Vec<_> = (0..values.len()).filter(|&index| values[index] > noise).collect();
    ensure!(!order.is_empty(), "nothing in the gallery tells its members apart");
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order.truncate(limit);
    Ok((values.select_rows(&order), eigen.eigenvectors.select_columns(&order)))
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;
    use ndarray::array;

    use super::*;

    fn images(pixels: &[[u8; 2]]) -> Vec<ArrayView2<'_, u8>> {
        pixels.iter().map(|pair| ArrayView2::from_shape((1, 2), pair).unwrap()).collect()
    }

    fn assert_row(distances: Result<Array2<f32>>, expected: [f32; 4]) {
        let distances = distances.unwrap();
        assert_eq!(distances.dim(), (1, 4));
        assert_abs_diff_eq!(distances.as_slice().unwrap(), &expected[..], epsilon = 1e-4);
    }

    /// Two people who differ in the second pixel, while the first holds 99% of the variance.
    const GALLERY: [[u8; 2]; 4] = [[0, 0], [100, 0], [0, 10], [100, 10]];
    const PROBE: [[u8; 2]; 1] = [[30, 8]];

    #[test]
    fn pca_keeps_only_the_axis_with_the_variance() {
        assert_row(pca(&images(&PROBE), &images(&GALLERY)), [30.0, 70.0, 30.0, 70.0]);
    }

    #[test]
    fn lda_keeps_only_the_axis_that_separates_people() {
        let labels = [7, 7, 3, 3];
        assert_row(lda(&images(&PROBE), &images(&GALLERY), &labels), [8.0, 8.0, 2.0, 2.0]);
    }

    #[test]
    fn pca_2d_sums_the_distances_along_its_axes() {
        assert_row(pca_2d(&images(&PROBE), &images(&GALLERY)), [38.0, 78.0, 32.0, 72.0]);
    }

    #[test]
    fn unusable_input_is_an_error() {
        let (probe, gallery) = (images(&PROBE), images(&GALLERY));
        for method in [pca, pca_2d] {
            assert!(method(&probe, &[]).is_err());
            assert!(method(&probe, &images(&[[1, 2], [1, 2]])).is_err());
            assert!(method(&[array![[1], [2]].view()], &gallery).is_err());
            assert_eq!(method(&[], &gallery).unwrap().dim(), (0, 4));
        }
        for labels in [&[0, 1][..], &[0, 0, 0, 0], &[0, 1, 2, 3]] {
            assert!(lda(&probe, &gallery, labels).is_err());
        }
    }
}
