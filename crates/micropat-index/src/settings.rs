//! What an index remembers beside its model and its images, and when it has outgrown that model.

use micropat_learn::{Calibration, MIN_EXAMPLES};
use micropat_store::Id;
use serde::{Deserialize, Serialize};

use crate::folders::Folders;

/// A gallery with fewer images is refitted at every change, since that takes a moment.
const LARGE_GALLERY: usize = 200;

/// The names of these fields are part of the file format. A new one needs a default that keeps the
/// meaning of files without it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub tile: Option<usize>,
    pub dimension: usize,
    /// How many images have been offered from memory.
    pub numbered: u64,
    /// How often an image has been written or given another label.
    pub written: usize,
    /// The collection that the model was fitted for.
    pub fitted: Census,
    /// The highest id of that collection. The model has not seen the images after it.
    pub last_seen: Option<Id>,
    /// The value of `written` when the model and the calibration were last checked against the entries.
    pub calibrated: usize,
    pub calibration: Option<Calibration>,
    /// Whether labels have changed in a way that the calibration does not know yet.
    pub relabelled: bool,
    pub folders: Folders,
}

/// The size of a collection.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Census {
    pub images: usize,
    /// Unknown for a model that was fitted elsewhere.
    pub labels: Option<usize>,
    /// [`Settings::written`], with the images that are about to be written.
    pub written: usize,
}

impl Census {
    /// Whether the collection has grown by 50%, or by 10% with 25% more labels. Since refits lie a
    /// fixed ratio apart, all of them together take linear time.
    pub fn is_outgrown_by(self, now: Self) -> bool {
        let unseen = now.written.saturating_sub(self.written);
        let more_labels =
            self.labels.is_some_and(|then| now.labels > Some(then.saturating_add(then / 4)));
        let share = if more_labels { 10 } else { 2 };
        unseen > 0 && (self.images < MIN_EXAMPLES || unseen.saturating_mul(share) >= self.images)
    }

    /// The same for a gallery: unless it is large and has only gained a few images and labels.
    pub fn is_gallery_outgrown_by(self, now: Self) -> bool {
        let gained = now.images.saturating_sub(self.images);
        let has_few_more_labels =
            self.labels.is_some_and(|then| now.labels <= Some(then.saturating_add(then / 16)));
        self.images < LARGE_GALLERY
            || now.written.saturating_sub(self.written) != gained
            || gained > self.images / 50
            || !has_few_more_labels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refits_cost_a_fixed_multiple_of_the_collection_however_it_grows() {
        for (per_label, most) in [(usize::MAX, 3), (1, 5), (40, 5)] {
            let (mut fitted, mut described) = (Census::default(), 0);
            for images in 1..=100_000 {
                let now = Census { images, labels: Some(1 + images / per_label), written: images };
                if fitted.is_outgrown_by(now) {
                    (fitted, described) = (now, described + images);
                }
            }
            assert!(3 * fitted.images >= 2 * 100_000 && described <= most * 100_000);
        }
    }
}
