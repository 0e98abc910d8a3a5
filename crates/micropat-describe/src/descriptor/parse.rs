//! Reads a descriptor string term by term.

use std::str::FromStr;

use micropat_match::Metric;

use super::joined::{Descriptor, Term};
use super::keys::Keys;
use super::part::{self, Feature, Part};
use super::presets::{Expansion, PRESETS};
use super::reduction::{self, LearnedTerm};
use crate::frame::White;
use crate::{Error, Result};

const MAX_TERMS: usize = 256;

impl FromStr for Descriptor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_ascii_lowercase().replace(char::is_whitespace, "");
        let mut join = Join::default();
        for term in text.split('+') {
            join.add(Keys::parse(term)?)?;
            if join.parts.len() > MAX_TERMS {
                return Err(Keys::parse(term)?
                    .error(format_args!("a descriptor has at most {MAX_TERMS} terms")));
            }
        }
        if join.parts.is_empty() {
            return Err(Keys::parse(&text)?.error("it needs histograms to work on, as in lbp+pca"));
        }
        let has_dct = join.parts.iter().any(|part| matches!(part.feature, Feature::Dct(_)));
        let own = match join.own_metric {
            Some(metric) => metric,
            None if join.parts.iter().any(|part| part.energy().is_some()) => Metric::Hellinger,
            None if has_dct => Metric::L1,
            None => Metric::Intersection,
        };
        Ok(Self {
            parts: join.parts,
            learned: join.learned,
            metric: join.metric.unwrap_or(own),
            terms: join.terms,
        })
    }
}

#[derive(Default)]
struct Join {
    parts: Vec<Part>,
    learned: Option<LearnedTerm>,
    terms: Vec<Term>,
    /// As the user gave it.
    metric: Option<Metric>,
    /// As a preset or a learned term suggests.
    own_metric: Option<Metric>,
}

impl Join {
    fn add(&mut self, mut keys: Keys) -> Result<()> {
        if reduction::NAMES.contains(&keys.name) {
            let printed = self.learn(keys)?;
            self.terms.push(Term::Whole(printed));
            return Ok(());
        }
        let preset = PRESETS.iter().find(|(name, _)| *name == keys.name);
        if preset.is_none() && Part::names().all(|name| name != keys.name) {
            let names: Vec<_> = PRESETS
                .iter()
                .map(|(name, _)| *name)
                .chain(Part::names())
                .chain(reduction::NAMES)
                .collect();
            return Err(keys.error(format_args!(
                "unknown descriptor `{}`; the choices are {}",
                keys.name,
                names.join(", ")
            )));
        }
        let metric = keys.unprinted("metric")?;
        if let Some((_, preset)) = preset {
            let expansion = preset(&mut keys)?;
            return self.expand(keys, expansion, metric.unwrap_or(Metric::Cosine));
        }
        self.choose(&keys, metric)?;
        self.terms.push(Term::Part(self.parts.len()));
        self.parts.push(Part::parse(keys)?);
        Ok(())
    }

    fn choose(&mut self, keys: &Keys, metric: Option<Metric>) -> Result<()> {
        if let Some((first, second)) =
            self.metric.zip(metric).filter(|(first, second)| first != second)
        {
            return Err(
                keys.error(format_args!("a join has one metric, not both {first} and {second}"))
            );
        }
        self.metric = self.metric.or(metric);
        Ok(())
    }

    fn learn(&mut self, keys: Keys) -> Result<String> {
        if self.learned.is_some() {
            return Err(keys.error(
                "a descriptor learns only one of pca, lda and whiten, and each preset brings one",
            ));
        }
        self.own_metric = Some(Metric::Hellinger);
        Ok(self.learned.insert(LearnedTerm::parse(keys)?).printed.clone())
    }

    /// Learned vectors are compared by cosine, so any other metric asks for the plain histograms.
    fn expand(&mut self, mut keys: Keys, preset: Expansion, metric: Metric) -> Result<()> {
        let white = keys.optional::<White>("white")?;
        let white = white.map_or(String::new(), |white| format!(",white={white}"));
        let parts = preset
            .terms
            .iter()
            .map(|term| Part::parse(Keys::parse(&format!("{term},{}{white}", preset.shared))?));
        let parts: Vec<Part> = parts.collect::<Result<_>>()?;
        let own = |part: &Part| part.weight * part.channels().len().max(1) as f32;
        let (weight, total) = (part::weight(&mut keys)?, parts.iter().map(own).sum::<f32>());
        let share = |part: &Part| (weight * own(part) / total).max(part::MIN_WEIGHT);
        self.parts.extend(parts.into_iter().map(|part| Part { weight: share(&part), ..part }));

        if metric == Metric::Cosine {
            self.learn(Keys::parse(preset.reduction)?)?;
        } else {
            self.choose(&keys, Some(metric))?;
        }
        self.terms.push(Term::Whole(format!("{},weight={weight},metric={metric}", keys.finish()?)));
        Ok(())
    }
}
