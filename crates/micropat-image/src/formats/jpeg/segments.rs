//! The marked segments of a JPEG, for what the decoder does not tell.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

const FRAMES: RangeInclusive<u8> = 0xc0..=0xc3;
const PROGRESSIVE_FRAME: u8 = 0xc2;
const RESTART: u8 = 0xd0;
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const APP1: u8 = 0xe1;

struct Segment<'a> {
    marker: u8,
    body: &'a [u8],
    /// The position after the body.
    end: usize,
}

/// The segments up to the end marker, passing over coded pixels and stray bytes.
fn segments(file: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    let mut position = 2;
    std::iter::from_fn(move || {
        let start = next_marker(file, position)?;
        let &[_, marker, high, low] = file[start..].first_chunk()?;
        position = start + 2 + usize::from(u16::from_be_bytes([high, low]));
        let body = file.get(start + 4..position)?;
        (marker != END_OF_IMAGE).then_some(Segment { marker, body, end: position })
    })
}

/// The position of the next marker. Restart markers count as part of the coded pixels.
fn next_marker(file: &[u8], from: usize) -> Option<usize> {
    let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7 | 0xff);
    Some(from + file.get(from..)?.windows(2).position(is_marker)?)
}

/// The id, sampling factors and table of each component in a frame's header.
fn components(frame: &[u8]) -> &[[u8; 3]] {
    frame.get(6..).unwrap_or_default().as_chunks().0
}

/// The horizontal and vertical sampling factors of each component.
pub(super) fn sampling(file: &[u8]) -> Vec<[u8; 2]> {
    let frame = segments(file).find(|segment| FRAMES.contains(&segment.marker));
    let components = frame.map_or(&[][..], |frame| components(frame.body));
    components.iter().map(|[_, factors, _]| [factors >> 4, factors & 0xf]).collect()
}

/// The EXIF data. Later segments continue the first, so a second structure has no effect.
pub(super) fn exif(file: &[u8]) -> Option<Vec<u8>> {
    let headers = segments(file).take_while(|segment| segment.marker != START_OF_SCAN);
    let parts = headers.filter(|segment| segment.marker == APP1);
    let exif: Vec<_> = parts.filter_map(|part| part.body.strip_prefix(b"Exif\0\0")).collect();
    Some(exif.concat()).filter(|exif| !exif.is_empty())
}

/// A copy with an end marker after the last scan, if all scans are there and that marker is not.
pub(super) fn with_end_marker(file: &[u8]) -> Option<Vec<u8>> {
    let start = last_scan(file)?;
    let end = next_marker(file, start).unwrap_or(file.len());
    if file[end..].starts_with(&[0xff, END_OF_IMAGE]) {
        return None;
    }
    // An unfinished download ends in zeros, which would decode as pixels. A scan may end in a few.
    let zeros = file[start..end].iter().rev().take_while(|&&byte| byte == 0).count();
    let coded = &file[..end - zeros.saturating_sub(2)];
    // The decoder would fill in a short progressive scan. Ones are no code, so they stop it, whether
    // it next expects codes or a restart marker.
    let ones = [0xff, 0].repeat(1 << 12);
    Some([coded, &ones, &[0xff, RESTART], &ones, &[0xff, END_OF_IMAGE]].concat())
}

/// Where the coded pixels start of the scan that completes the picture.
fn last_scan(file: &[u8]) -> Option<usize> {
    // For each component, a bit for each of the 64 coefficients that is still to come in full.
    let mut missing = BTreeMap::new();
    let mut progressive = false;
    for Segment { marker, body, end } in segments(file) {
        if FRAMES.contains(&marker) {
            progressive = marker == PROGRESSIVE_FRAME;
            missing = components(body).iter().map(|&[id, ..]| (id, u64::MAX)).collect();
        } else if marker == START_OF_SCAN {
            let (members, &[first, last, precision]) = body.get(1..)?.split_last_chunk()?;
            let completed = match (progressive, precision & 0xf) {
                (false, _) => u64::MAX,
                (true, 0) => (first..=last.min(63)).fold(0, |bits, index| bits | 1 << index),
                (true, _) => 0,
            };
            for id in members.iter().step_by(2) {
                *missing.get_mut(id)? &= !completed;
            }
            if missing.values().all(|&bits| bits == 0) {
                return Some(end);
            }
        }
    }
    None
}
