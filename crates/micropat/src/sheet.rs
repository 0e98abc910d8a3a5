//! Turns queries and entries into a contact sheet of thumbnails.

use std::collections::HashMap;
use std::path::Path;

use ::image::{ExtendedColorType, codecs::jpeg::JpegEncoder};
use micropat_describe::Collection;
use micropat_image::{self as image, Image, ReadOptions, Size};
use micropat_index::Item;
use micropat_report::{Block, Picture};
use rayon::prelude::*;

/// The longer side of a thumbnail, enough for a dense screen.
const SIDE: usize = 160;
const JPEG_QUALITY: u8 = 80;

/// One picture of a sheet.
pub(crate) struct Shot<'a> {
    pub item: Item,
    /// The collection that the item's number points into. An entry of an index has none.
    pub among: Option<&'a Collection<'a>>,
    /// The lines of the caption above the item's name.
    pub caption: String,
}

/// Where pixels are to be had.
#[derive(PartialEq, Eq, Hash)]
enum Origin<'a> {
    File(&'a Path),
    /// In memory, for the shot at this position.
    Own(usize),
}

/// A sheet of these groups. A file is decoded once, however many shots show it.
pub(crate) fn sheet(groups: &[Vec<Shot>]) -> Block {
    let mut by_origin = HashMap::<_, Vec<_>>::new();
    for (position, shot) in groups.iter().flatten().enumerate() {
        let origin = (shot.item.path.as_deref()).map_or(Origin::Own(position), Origin::File);
        by_origin.entry(origin).or_default().push((position, shot));
    }
    let mut pictures: Vec<_> = (by_origin.into_par_iter())
        .flat_map_iter(|(_, shots)| {
            let (positions, shots): (Vec<_>, Vec<_>) = shots.into_iter().unzip();
            positions.into_iter().zip(pictures(&shots))
        })
        .collect();
    pictures.sort_unstable_by_key(|&(position, _)| position);
    let mut pictures = pictures.into_iter().map(|(_, picture)| picture);
    let group = |shots: &Vec<Shot>| pictures.by_ref().take(shots.len()).collect();
    Block::Sheet(groups.iter().map(group).collect())
}

/// The pictures of one or more shots of one image.
fn pictures(shots: &[&Shot]) -> Vec<Picture> {
    let all_whole = shots.iter().all(|shot| shot.item.region.is_none());
    let options = ReadOptions { colour: true, shrink_to: all_whole.then_some(SIDE) };
    let each = |image: Option<&Image>| shots.iter().map(|shot| shot.picture(image)).collect();
    let Shot { item, among, .. } = shots[0];
    let shown = match (&item.path, among.zip(item.number)) {
        (Some(path), _) => (image::read(path, options).ok()).map(|file| each(Some(&file.image))),
        (None, Some((among, input))) if input < among.inputs().len() => {
            among.inputs()[input].source.read(options, |image, _| each(Some(image))).ok()
        }
        (None, _) => None,
    };
    shown.unwrap_or_else(|| each(None))
}

impl Shot<'_> {
    fn picture(&self, image: Option<&Image>) -> Picture {
        let name = self.item.name();
        let file = Path::new(&name).file_name().unwrap_or_default().display();
        let region = (self.item.region).map_or(String::new(), |region| format!("\n[{region}]"));
        let caption = format!("{}\n{file}{region}", self.caption);
        let picture = match image.and_then(|image| self.thumbnail(image)) {
            Some(jpeg) => Picture::jpeg(&jpeg, caption),
            None => Picture::placeholder(self.absence(), caption),
        };
        picture.hinted(name)
    }

    fn thumbnail(&self, whole: &Image) -> Option<Vec<u8>> {
        let part = (self.item.region).map_or(Ok(whole.view()), |region| whole.crop(region));
        let part = part.ok()?;
        let Size { width, height } = part.size();
        let longer = width.max(height).max(SIDE);
        let [width, height] = [width, height].map(|side| (side * SIDE).div_ceil(longer));
        let pixels = part.resize(Size { width, height }).ok()?.to_rgb8();
        let mut jpeg = Vec::new();
        let (width, height) = (width as u32, height as u32);
        JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
            .encode(pixels.as_slice()?, width, height, ExtendedColorType::Rgb8)
            .ok()?;
        Some(jpeg)
    }

    fn absence(&self) -> &'static str {
        match &self.item.path {
            None => "no file",
            Some(path) if path.exists() => "cannot be shown",
            Some(_) => "file not found",
        }
    }
}
