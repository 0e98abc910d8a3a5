//! Groups items by their labels, and draws samples that are the same on every run.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::{SliceRandom, index};

/// Numbers labels from 0, in order of first appearance.
#[derive(Clone, Debug, Default)]
pub struct Classes(HashMap<String, usize>);

impl Classes {
    /// The number of a label.
    pub fn of(&mut self, label: &str) -> usize {
        let next = self.count();
        self.0.get(label).copied().unwrap_or_else(|| *self.0.entry(label.into()).or_insert(next))
    }

    /// How many labels have been numbered.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn labels(&self) -> Vec<&str> {
        let mut labels = vec![""; self.count()];
        self.0.iter().for_each(|(label, &class)| labels[class] = label);
        labels
    }
}

/// The positions of each label, with labels in order of first appearance.
pub fn by_label<'l>(labelled: impl Iterator<Item = (usize, &'l str)>) -> Vec<Vec<usize>> {
    let (mut classes, mut groups) = (Classes::default(), Vec::<Vec<usize>>::new());
    for (position, label) in labelled {
        let class = classes.of(label);
        groups.resize(classes.count(), Vec::new());
        groups[class].push(position);
    }
    groups
}

/// The first `most` of the positions after a shuffle. A smaller sample is part of a larger one.
pub fn shuffled(mut positions: Vec<usize>, most: usize) -> Vec<usize> {
    positions.shuffle(&mut seeded());
    positions.truncate(most);
    positions
}

/// At most `most` of the positions.
pub fn draw(positions: &[usize], most: usize) -> Vec<usize> {
    let drawn = index::sample(&mut seeded(), positions.len(), most.min(positions.len()));
    drawn.into_iter().map(|at| positions[at]).collect()
}

/// At most `most` members of the groups, several of each group that is drawn.
pub fn draw_groups(mut groups: Vec<Vec<usize>>, most: usize) -> Vec<usize> {
    let (mut rng, members) = (seeded(), groups.iter().map(Vec::len).sum::<usize>());
    let each = if members > most { (most / groups.len()).max(8) } else { most };
    groups.iter_mut().for_each(|group| group.shuffle(&mut rng));
    groups.shuffle(&mut rng);
    let drawn = groups.iter().flat_map(|group| group.iter().take(each));
    drawn.take(most).copied().collect()
}

fn seeded() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}
