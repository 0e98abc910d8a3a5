//! The `key=value` pairs of one term. Asking for a key also records how the term prints back.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Error, Result};

pub(super) struct Keys<'a> {
    term: &'a str,
    pub name: &'a str,
    given: Vec<(&'a str, &'a str)>,
    known: Vec<&'static str>,
    printed: Vec<String>,
}

/// A type that a key can have.
pub(super) trait Value: FromStr + Display {
    /// What to type, for the error message.
    const EXPECTED: &'static str;
}

macro_rules! values {
    ($($expected:literal: $($value:ty),+;)+) => {
        $($(impl Value for $value { const EXPECTED: &'static str = $expected; })+)+
    };
}
pub(super) use values;

values! {
    "a whole number": u32, usize;
    "a number": f32, f64;
    "true or false": bool;
    "WIDTHxHEIGHT, such as 88x88": micropat_image::Size;
    "intersection, l1, chi-square, hellinger, l2 or cosine": micropat_match::Metric;
}

impl<'a> Keys<'a> {
    pub fn parse(term: &'a str) -> Result<Self> {
        let (name, pairs) = term.split_once(':').unwrap_or((term, ""));
        let mut keys =
            Self { term, name, given: Vec::new(), known: Vec::new(), printed: Vec::new() };
        for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
            let (key, value) = pair
                .split_once('=')
                .ok_or_else(|| keys.error(format_args!("expected key=value, not `{pair}`")))?;
            if keys.has(key) {
                return Err(keys.error(format_args!("`{}` is given twice", key)));
            }
            keys.given.push((key, value));
        }
        Ok(keys)
    }

    pub fn error(&self, problem: impl Display) -> Error {
        Error::Descriptor { term: self.term.to_owned(), problem: problem.to_string() }
    }

    /// Blames this term for a kernel's complaint.
    pub fn check<T>(&self, result: Result<T, impl Display>) -> Result<T> {
        result.map_err(|problem| self.error(problem))
    }

    pub fn has(&self, key: &str) -> bool {
        self.given.iter().any(|&(given, _)| given == key)
    }

    fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.known.push(key);
        self.given.iter().find(|&&(given, _)| given == key).map(|&(_, value)| value)
    }

    /// A key that the caller prints, if at all.
    pub fn unprinted<T: Value>(&mut self, key: &'static str) -> Result<Option<T>> {
        let text = self.text(key);
        let wrong = |text| self.error(format_args!("{key} must be {}, not `{text}`", T::EXPECTED));
        text.map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }

    /// A key without a default.
    pub fn optional<T: Value>(&mut self, key: &'static str) -> Result<Option<T>> {
        let value = self.unprinted(key)?;
        self.printed.extend(value.as_ref().map(|value| format!("{key}={value}")));
        Ok(value)
    }

    pub fn get<T: Value>(&mut self, key: &'static str, default: T) -> Result<T> {
        let value = self.unprinted(key)?.unwrap_or(default);
        self.printed.push(format!("{key}={value}"));
        Ok(value)
    }

    pub fn within<T: Value + PartialOrd>(
        &mut self,
        key: &'static str,
        default: T,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let value = self.get(key, default)?;
        if !range.contains(&value) {
            return Err(self.error(format_args!(
                "{key} must be from {} to {}, not {value}",
                range.start(),
                range.end()
            )));
        }
        Ok(value)
    }

    /// One of some named choices, of which the first is the default.
    pub fn choice<T: Copy>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text(key).unwrap_or(choices[0].0);
        let Some(&(name, value)) = choices.iter().find(|(name, _)| *name == text) else {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            return Err(
                self.error(format_args!("{key} must be one of {}, not `{text}`", names.join(", ")))
            );
        };
        self.printed.push(format!("{key}={name}"));
        Ok(value)
    }

    /// The term in full, or an error if it has a key that nobody asked for.
    pub fn finish(self) -> Result<String> {
        match self.given.iter().find(|(key, _)| !self.known.contains(key)) {
            Some((key, _)) => Err(self.error(format_args!(
                "unknown key `{key}`; the keys are {}",
                self.known.join(", ")
            ))),
            None => Ok(format!("{}:{}", self.name, self.printed.join(","))),
        }
    }
}
