//! Finds the queries that are copies of gallery images, and so are found for nothing.

use std::collections::HashMap;

use micropat_describe::{Collection, Row, Vectors};
use micropat_image::FileState;

/// The rows of a collection, with their vectors.
pub(super) struct Side<'a> {
    pub images: &'a Collection<'a>,
    pub rows: &'a [Row],
    pub vectors: &'a Vectors,
}

/// The position of each query that has a copy in the gallery, with that of the copy. Copies have
/// equal vectors, and if they are files, equal bytes and no two boxes.
pub(super) fn copies(queries: &Side, gallery: &Side) -> Vec<(usize, usize)> {
    let mut by_vector = HashMap::<_, Vec<_>>::new();
    gallery
        .vectors
        .hashes()
        .into_iter()
        .zip(0..)
        .for_each(|(hash, at)| by_vector.entry(hash).or_default().push(at));
    let is_one_collection = std::ptr::eq(queries.images.inputs(), gallery.images.inputs());
    let mut known = HashMap::new();
    let mut content = |side: &Side, row: Row| {
        let path = &side.images.inputs()[row.input].entry()?.path;
        *known.entry(path.clone()).or_insert_with(|| FileState::of(path).ok()?.content_hash(path))
    };
    let copy = |(at, (&query, hash)): (usize, (&Row, u64))| {
        // A flat picture has the vector of every other, and is no copy for that.
        let others = by_vector.get(&hash).filter(|_| !query.flat)?.iter().copied();
        let mut others =
            others.filter(|&other| !is_one_collection || gallery.rows[other].input != query.input);
        let other = others.find(|&other| {
            let other: Row = gallery.rows[other];
            let contents = content(queries, query).zip(content(gallery, other));
            let boxes = query.region.zip(other.region);
            contents
                .is_none_or(|(ours, theirs)| ours == theirs && boxes.is_none_or(|(a, b)| a == b))
        });
        Some((at, other?))
    };
    queries.rows.iter().zip(queries.vectors.hashes()).enumerate().filter_map(copy).collect()
}
