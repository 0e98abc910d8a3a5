//! Finds the flat bars that a video frame, a screenshot or a scan has round its picture.

use ndarray::{ArrayView1, ArrayView2, Axis, Slice};

use crate::plane::with_samples;
use crate::{Image, Plane, Region, Sample};

/// How far the samples of a bar stray after JPEG compression. Deeper files are not compressed so.
const BYTE_TOLERANCE: f32 = 2.0;

/// Compression smears the picture this many lines into a bar.
const RINGING: usize = 8;

/// What is left must have this many lines, and a fifth of the image's.
const MIN_LINES: usize = 16;

impl Image<'_> {
    /// The part of the image that lies between any flat bars at its edges.
    ///
    /// A bar has one level, and ends where a picture starts along most of a straight line. The
    /// background of an object is thus no bar, and nor is a flat stripe among others.
    pub fn inside_bars(&self) -> Region {
        with_samples!(self.luma(), samples => inside_bars(samples.view()))
    }
}

fn inside_bars<T: Sample>(image: ArrayView2<T>) -> Region {
    let tolerance = if size_of::<T>() == 1 { BYTE_TOLERANCE } else { 0.0 };
    let [[top, bottom], [left, right]] = [image.view(), image.t()].map(|lines| {
        let backwards = lines.slice_axis_move(Axis(0), Slice::new(0, None, -1));
        [lines, backwards].map(|lines| Edge::of(lines, tolerance))
    });
    let between =
        |first: &Edge<T>, last: &Edge<T>| first.flat..first.lines.nrows().saturating_sub(last.flat);
    let (rows, columns) = (between(&top, &bottom), between(&left, &right));

    let kept = |first: Edge<T>, last: Edge<T>, along: std::ops::Range<usize>| {
        let len = first.lines.nrows();
        let (start, end) = (first.bar(along.clone().into()), last.bar(along.into()));
        let left = len.saturating_sub(start + end);
        if left >= MIN_LINES.max(len / 5) { (start, left) } else { (0, len) }
    };
    if rows.is_empty() || columns.is_empty() {
        return Region { x: 0, y: 0, width: image.ncols(), height: image.nrows() };
    }
    let ((y, height), (x, width)) = (kept(top, bottom, columns), kept(left, right, rows));
    Region { x, y, width, height }
}

/// The lines of an image from one edge inwards.
struct Edge<'a, T> {
    lines: ArrayView2<'a, T>,
    level: f32,
    tolerance: f32,
    /// How many lines have the level of the first pixel throughout.
    flat: usize,
}

impl<'a, T: Sample> Edge<'a, T> {
    fn of(lines: ArrayView2<'a, T>, tolerance: f32) -> Self {
        let level = lines[[0, 0]].into();
        let flat =
            lines.rows().into_iter().take_while(|line| is_at(*line, level, tolerance)).count();
        Self { lines, level, tolerance, flat }
    }

    /// How many lines its bar has, judged by the part of them that lies beside the picture.
    fn bar(&self, along: Slice) -> usize {
        if self.flat < 2 || self.flat + RINGING >= self.lines.nrows() {
            return 0;
        }
        let line = |at| self.lines.row(at).slice_axis_move(Axis(0), along);
        let offsets = |at| line(at).into_iter().map(|&sample| (sample.into() - self.level).abs());
        let strength = |at| offsets(at).sum::<f32>();
        let is_flat = |at| is_at(line(at), line(at)[0].into(), self.tolerance);
        // Without ringing, even a dark picture starts on the first line.
        let clear = offsets(self.flat).filter(|&offset| offset > 4.0 * self.tolerance).count();
        if 10 * clear >= 9 * line(self.flat).len() && !is_flat(self.flat) {
            return self.flat;
        }
        let inside = self.flat + RINGING;
        let start = (self.flat..inside).find(|&at| 2.0 * strength(at) >= strength(inside));
        let is_picture = |&at: &usize| {
            let differing = offsets(at).filter(|&offset| offset > self.tolerance).count();
            2 * differing >= line(at).len()
                && 3.0 * strength(at - 2) <= strength(inside)
                && !is_flat(at)
        };
        start.filter(is_picture).unwrap_or(0)
    }
}

fn is_at<T: Sample>(line: ArrayView1<T>, level: f32, tolerance: f32) -> bool {
    line.iter().all(|&sample| (sample.into() - level).abs() <= tolerance)
}
