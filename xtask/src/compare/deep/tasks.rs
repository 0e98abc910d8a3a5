//! What `texture` and the networks are asked to find, and how their vectors are scored.

use std::iter::once;

use anyhow::Result;
use micropat::image::{self, Image, ReadOptions};
use micropat::learn::sampling::Classes;
use micropat::matching::metrics::{self, Protocol};
use micropat::matching::{Metric, distances, nearest, quantise};
use micropat::{Collection, Input};
use ndarray::{Array2, s};

use crate::altered::{KINDS, Library};
use crate::datasets::Datasets;
use crate::reproduce::labelled;

pub const TILE: usize = 128;

pub const TASKS: [fn(&Datasets) -> Result<Task>; 6] = [
    |sets| Task::retrieval("VisTex-40 retrieval rate", sets, "vistex", Some(TILE)),
    |sets| {
        let mut task =
            Task::retrieval("The same, fitted on 20 of the 40", sets, "vistex", Some(TILE))?;
        let half = task.examples.chunks(16).step_by(2).flatten().cloned().collect();
        task.others.push(std::mem::replace(&mut task.examples, half));
        Ok(task)
    },
    |sets| Task::retrieval("Steel retrieval rate", sets, "steel", None),
    |sets| Task::retrieval("EuroSAT retrieval rate", sets, "eurosat", None),
    |sets| Task::copies("Altered copies of 74 VisTex images", sets, &["vistex", "vistex-tuning"]),
    |sets| Task::copies("Altered copies of 300 butterflies", sets, &["butterflies"]),
];

pub struct Task {
    title: &'static str,
    /// What a model is fitted on.
    pub examples: Vec<Image<'static>>,
    others: Vec<Vec<Image<'static>>>,
    /// With labels, the last set is searched with itself. Without, each of the other sets has a
    /// copy of each example.
    labels: Option<Vec<usize>>,
}

impl Task {
    fn retrieval(
        title: &'static str,
        sets: &Datasets,
        name: &str,
        tile: Option<usize>,
    ) -> Result<Self> {
        let (mut examples, mut labels, mut classes) = (Vec::new(), Vec::new(), Classes::default());
        for entry in labelled(&sets.folder(name)?)? {
            let image = image::read(&entry.path, ReadOptions::default())?.image;
            let label = tile.map_or(entry.label, |_| entry.name.display().to_string());
            match tile {
                Some(side) => {
                    examples.extend(image.tiles(side)?.into_iter().map(|(_, it)| it.into_owned()))
                }
                None => examples.push(image),
            }
            labels.resize(examples.len(), classes.of(&label));
        }
        Ok(Self { title, examples, others: Vec::new(), labels: Some(labels) })
    }

    fn copies(title: &'static str, sets: &Datasets, names: &[&str]) -> Result<Self> {
        let mut paths = Vec::new();
        for name in names {
            paths.extend(labelled(&sets.folder(name)?)?.into_iter().map(|entry| entry.path));
        }
        let library = Library::read(&paths)?;
        let others = KINDS.into_iter().map(|(_, alter)| library.copies(alter));
        Ok(Self {
            title,
            examples: library.originals()?,
            others: others.collect::<Result<_>>()?,
            labels: None,
        })
    }

    /// Whether its images are whole pictures rather than patches of texture.
    pub fn has_pictures(&self) -> bool {
        self.labels.is_none()
    }

    /// The sets of images that need vectors, the examples first.
    pub fn sets(&self) -> impl Iterator<Item = &[Image<'static>]> {
        once(&self.examples).chain(&self.others).map(Vec::as_slice)
    }

    /// What each of its scores is.
    pub fn titles(&self) -> Vec<String> {
        match self.labels {
            Some(_) => vec![self.title.into()],
            None => {
                vec![format!("{}, right first hit", self.title), "The worst kind of these".into()]
            }
        }
    }

    /// Scores the vectors of its sets, at a byte a value as an index keeps them.
    pub fn score(&self, vectors: &[Array2<f32>]) -> Result<Vec<f64>> {
        let vectors = Vec::from_iter(vectors.iter().map(|rows| quantise(rows.view())));
        if let (Some(labels), Some(rows)) = (&self.labels, vectors.last()) {
            let between = |some| distances(rows.slice(s![some, ..]), rows.view(), Metric::Cosine);
            return Ok(vec![metrics::evaluate(labels, labels, Protocol::Retrieval, between)?.arr]);
        }
        let (mut mean, mut worst) = (0.0, 1f64);
        for queries in &vectors[1..] {
            let hits = nearest(queries.view(), vectors[0].view(), 1, Metric::Cosine)?.indices;
            let right = hits.iter().enumerate().filter(|&(query, &hit)| query == hit).count();
            let rate = right as f64 / hits.len() as f64;
            (mean, worst) = (mean + rate / self.others.len() as f64, worst.min(rate));
        }
        Ok(vec![mean, worst])
    }
}

pub fn collection<'a>(images: &'a [Image]) -> Collection<'a> {
    Collection::from_iter(images.iter().map(|image| Input::image(image.view(), ""))).strict(true)
}
