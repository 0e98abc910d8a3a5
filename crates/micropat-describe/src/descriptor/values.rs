//! Values of keys that have a syntax of their own.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::keys::{Value, values};
use crate::frame::{MAX_LEVEL, White};
use micropat_image::{Point, Size};
use micropat_patterns::Mapping;

values! {
    "a number of bins, u2, riu2, ri or extrema": Bins;
    "a number, or two as ACROSSxDOWN": Extent;
    "a level from 0 to 7, or a range such as 0-2": Pyramid;
    "two points as X1/Y1/X2/Y2": Anchors;
    "levels of Y, Cb and Cr, such as 4x9x9": Cube;
    "image, local or a number of grey levels": Threshold;
    "each, or a number from 1e-12 to 1e12": White;
}

/// `N` numbers with `separator` between them.
fn numbers<T: FromStr, const N: usize>(text: &str, separator: char) -> Result<[T; N], ()> {
    let numbers: Vec<T> = text
        .split(separator)
        .map(|number| number.parse().map_err(drop))
        .collect::<Result<_, _>>()?;
    numbers.try_into().map_err(drop)
}

/// Two numbers, or one that stands for both.
fn pair(text: &str, separator: char) -> Result<[usize; 2], ()> {
    numbers(text, separator).or_else(|()| numbers(text, separator).map(|[both]| [both, both]))
}

#[derive(Clone, Copy)]
pub(super) enum Bins {
    Count(u64),
    Named(&'static str, Mapping),
}

impl Bins {
    pub fn mapping(self, points: u32) -> Mapping {
        match self {
            Self::Count(count) if count == 1 << points => Mapping::Codes,
            Self::Count(count) => Mapping::Equal(count.try_into().unwrap_or(0)),
            Self::Named(_, mapping) => mapping,
        }
    }
}

impl FromStr for Bins {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let named = [
            ("u2", Mapping::U2),
            ("riu2", Mapping::Riu2),
            ("ri", Mapping::Ri),
            ("extrema", Mapping::Extrema),
        ];
        match named.into_iter().find(|&(name, _)| name == text) {
            Some((name, mapping)) => Ok(Self::Named(name, mapping)),
            None => text.parse().ok().filter(|&count| count <= 1 << 32).map(Self::Count).ok_or(()),
        }
    }
}

impl Display for Bins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Named(name, _) => name.fmt(f),
        }
    }
}

/// Across and down, both above 0.
#[derive(Clone, Copy)]
pub(super) struct Extent(pub usize, pub usize);

impl FromStr for Extent {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [across, down] = pair(text, 'x')?;
        if across.min(down) > 0 { Ok(Self(across, down)) } else { Err(()) }
    }
}

impl Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.0, self.1)
    }
}

/// The first and last number of halvings.
#[derive(Clone, Copy)]
pub(super) struct Pyramid(pub usize, pub usize);

impl FromStr for Pyramid {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let [first, last] = pair(text, '-')?;
        if first <= last && last <= MAX_LEVEL { Ok(Self(first, last)) } else { Err(()) }
    }
}

impl Display for Pyramid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == self.1 { self.0.fmt(f) } else { write!(f, "{}-{}", self.0, self.1) }
    }
}

/// Where two alignment points land.
#[derive(Clone, Copy)]
pub(super) struct Anchors(pub [Point; 2]);

impl Anchors {
    /// The eyes of a face crop: (20, 22) and (67, 22) at 88×88.
    pub fn eyes(size: Size) -> Self {
        Self::level(size, 20.0 / 87.0, 0.25)
    }

    /// Two whole pixels side by side, placed by fractions of the size from the sides and the top.
    pub fn level(size: Size, inset: f64, top: f64) -> Self {
        let (last, y) = (size.width as f64 - 1.0, (top * size.height as f64).round());
        let left = (inset * last).round();
        Self([left, last - left].map(|x| Point { x, y }))
    }
}

impl FromStr for Anchors {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let all @ [x1, y1, x2, y2]: [f64; 4] = numbers(text, '/')?;
        let points = [Point { x: x1, y: y1 }, Point { x: x2, y: y2 }];
        if all.iter().all(|value| value.is_finite()) { Ok(Self(points)) } else { Err(()) }
    }
}

impl Display for Anchors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [first, second] = self.0;
        write!(f, "{}/{}/{}/{}", first.x, first.y, second.x, second.y)
    }
}

/// The levels of a colour histogram.
#[derive(Clone, Copy)]
pub(super) struct Cube(pub [u32; 3]);

impl FromStr for Cube {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        numbers(text, 'x').map(Self)
    }
}

impl Display for Cube {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [y, cb, cr] = self.0;
        write!(f, "{y}x{cb}x{cr}")
    }
}

/// What CLBP compares a magnitude with.
#[derive(Clone, Copy)]
pub(super) enum Threshold {
    Image,
    Local,
    Fixed(f64),
}

impl FromStr for Threshold {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "image" => Ok(Self::Image),
            "local" => Ok(Self::Local),
            _ => text.parse().map(Self::Fixed).map_err(drop),
        }
    }
}

impl Display for Threshold {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Image => f.write_str("image"),
            Self::Local => f.write_str("local"),
            Self::Fixed(levels) => levels.fmt(f),
        }
    }
}

impl FromStr for White {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        match (text, text.parse()) {
            ("each", _) => Ok(Self::Each),
            (_, Ok(white @ 1e-12..=1e12)) => Ok(Self::Given(white)),
            _ => Err(()),
        }
    }
}

impl Display for White {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Given(white) => white.fmt(f),
            Self::Each => f.write_str("each"),
            Self::Shared => Ok(()),
        }
    }
}
