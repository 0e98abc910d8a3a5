//! The orientation of a PNG, which may be in its text chunks.

use png::Info;

use super::orientation::Orientation;

/// The most bytes that a compressed text may grow to.
const LONGEST: usize = 1 << 24;

/// `None` if the EXIF data is broken.
pub(super) fn orientation(info: &Info) -> Option<Orientation> {
    let profile = || Some(raw_profile(&text(info, "Raw profile type exif")?).unwrap_or_default());
    let exif = info.exif_metadata.as_deref().map(<[u8]>::to_vec).or_else(profile);
    let xmp = text(info, "XML:com.adobe.xmp").unwrap_or_default();
    Orientation::of_metadata(exif.as_deref(), xmp.as_bytes())
}

/// The text with this keyword, from any of the three kinds of chunk.
fn text(info: &Info, keyword: &str) -> Option<String> {
    let plain = || {
        let chunk = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == keyword)?;
        Some(chunk.text.clone())
    };
    let compressed = || {
        let chunks = &info.compressed_latin1_text;
        let mut chunk = chunks.iter().find(|chunk| chunk.keyword == keyword)?.clone();
        chunk.decompress_text_with_limit(LONGEST).and_then(|()| chunk.get_text()).ok()
    };
    let international = || {
        let mut chunk = info.utf8_text.iter().find(|chunk| chunk.keyword == keyword)?.clone();
        chunk.decompress_text_with_limit(LONGEST).and_then(|()| chunk.get_text()).ok()
    };
    plain().or_else(compressed).or_else(international)
}

/// The bytes of a profile as ImageMagick writes it: a name, a length, then lines of hexadecimal.
fn raw_profile(text: &str) -> Option<Vec<u8>> {
    let digits = text.split_ascii_whitespace().skip(2).flat_map(str::chars);
    let digits: Vec<u8> =
        digits.map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    Some(digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect())
}
