//! Which directory holds the picture, and whether the file holds more than that one.

use crate::formats::directory::Directory;
use crate::formats::sniff;
use crate::formats::tag::Tag;
use crate::{Error, Result};

/// More directories than any file spends on the previews and masks of one page.
const MOST_DIRECTORIES: usize = 256;

/// Moves from the first directory to the first that is no preview or mask, if there is one.
/// Says whether other pages or planes follow.
pub(super) fn go_to_picture(directory: &mut Directory) -> Result<bool> {
    let raw = || Error::Unsupported(sniff::RAW.to_owned());
    if directory.count(Tag::DngVersion) > 0 {
        return Err(raw());
    }
    let (first, has_children) = (directory.start, directory.count(Tag::SubIfds) > 0);
    let mut walk = Walk { pending: vec![first], seen: Vec::new() };
    let picture = match walk.next_page(directory)? {
        Some(page) => page,
        None if has_children => return Err(raw()),
        // One level of a pyramid that was saved alone still calls itself reduced.
        None => first,
    };
    // A later page that cannot be read is left out all the same.
    let has_more = !matches!(walk.next_page(directory), Ok(None));
    if directory.start != picture {
        directory.go_to(picture)?;
    }
    Ok(has_more || is_stack(directory))
}

/// Visits each directory once, since a damaged file may link them in a loop.
struct Walk {
    /// The last is visited first.
    pending: Vec<u64>,
    seen: Vec<u64>,
}

impl Walk {
    fn next_page(&mut self, directory: &mut Directory) -> Result<Option<u64>> {
        while let Some(start) = self.pending.pop()
            && self.seen.len() < MOST_DIRECTORIES
        {
            if start == 0 || self.seen.contains(&start) {
                continue;
            }
            self.seen.push(start);
            if directory.start != start {
                directory.go_to(start)?;
            }
            self.pending.push(directory.next);
            if is_page(directory) {
                return Ok(Some(start));
            }
            // A preview may have the full picture as its child.
            let children = directory.numbers(Tag::SubIfds)?;
            self.pending.extend(children.into_iter().take(MOST_DIRECTORIES).rev());
        }
        Ok(None)
    }
}

fn is_page(directory: &mut Directory) -> bool {
    const REDUCED_OR_MASK: u32 = 0b101;
    const OLD_REDUCED: u32 = 2;
    let mut kind = |tag| directory.number(tag).ok().flatten().unwrap_or(0);
    kind(Tag::NewSubfileType) & REDUCED_OR_MASK == 0 && kind(Tag::SubfileType) != OLD_REDUCED
}

/// Whether this one directory stands for several planes, as ImageJ, tifffile, MetaMorph and the
/// volume extension each have a way to say.
fn is_stack(directory: &mut Directory) -> bool {
    let description = directory.text(Tag::ImageDescription);
    let images = description.lines().find_map(|line| line.strip_prefix("images=")?.parse().ok());
    description.starts_with("ImageJ=") && images > Some(1_u64)
        || description.contains(r#""truncated": true"#)
        || directory.count(Tag::MetaMorphPlanes) > 1
        || matches!(directory.number(Tag::ImageDepth), Ok(Some(2..)))
}
