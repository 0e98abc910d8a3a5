//! The objects of a mask.

use micropat_image::Mask;

/// The number of pixels of each object in the mask's list.
pub(crate) fn areas(mask: &Mask) -> Vec<usize> {
    let mut areas = vec![0; mask.values.len() + 1];
    mask.labels.for_each(|&label| areas[label as usize] += 1);
    areas.split_off(1)
}

/// The shorter side of each object's bounding box.
pub(crate) fn extents(mask: &Mask) -> Vec<usize> {
    let mut boxes = vec![[usize::MAX, usize::MAX, 0, 0]; mask.values.len() + 1];
    for (y, row) in mask.labels.rows().into_iter().enumerate() {
        for (x, &label) in row.iter().enumerate().filter(|(_, label)| **label > 0) {
            let [left, top, right, _] = boxes[label as usize];
            boxes[label as usize] = [left.min(x), top.min(y), right.max(x + 1), y + 1];
        }
    }
    let shorter = |[left, top, right, bottom]: [usize; 4]| {
        right.saturating_sub(left).min(bottom.saturating_sub(top))
    };
    boxes.into_iter().skip(1).map(shorter).collect()
}

/// The mask with only some of its objects, which are given by rising positions.
pub(crate) fn select(mask: &Mask, objects: &[usize]) -> Mask {
    let mut numbers = vec![0; mask.values.len() + 1];
    objects.iter().zip(1..).for_each(|(object, number)| numbers[object + 1] = number);
    Mask {
        labels: mask.labels.mapv(|label| numbers[label as usize]),
        values: objects.iter().map(|&object| mask.values[object]).collect(),
        warnings: Vec::new(),
    }
}
