//! What can go wrong, and what is worth a remark.

use std::{fmt, io, path::PathBuf};

use crate::{MAX_PIXELS, Point, Region, Size};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input cannot be used.
///
/// A message about one image leaves out its path, which the caller knows.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("no such file or folder")]
    Missing,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("the file is empty")]
    EmptyFile,
    #[error("not a JPEG, PNG, TIFF, PNM, BMP, GIF or WebP image")]
    NotAnImage,
    #[error("{0} is not supported; convert the file to PNG, JPEG or plain TIFF")]
    Unsupported(String),
    #[error("the file is cut off")]
    CutOff,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    #[error("{0} is over the limit of {MAX_PIXELS} pixels")]
    TooLarge(Size),
    #[error("not enough memory for {0} samples")]
    OutOfMemory(usize),
    #[error("an image of {0} has no pixels")]
    NoPixels(Size),
    #[error("an image has 1 to 4 channels on its last axis, not {0}")]
    Channels(usize),
    #[error("the pixel at x={x}, y={y} is {value}; pixels must be finite")]
    NotFinite { x: usize, y: usize, value: f32 },
    #[error("white must be a positive number, not {0}")]
    White(f32),
    #[error("`{0}` is not a size; write width and height as in 88x88")]
    SizeSyntax(String),
    #[error("the box {region} does not lie within the {size} image")]
    Outside { region: Region, size: Size },
    #[error("no {side}x{side} tile fits in the {size} image")]
    NoTile { side: usize, size: Size },
    #[error("cannot align on {} and {}: the points must be finite and apart", .0[0], .0[1])]
    Points([Point; 2]),
    #[error("the point {point} does not lie within the {size} image")]
    PointOutside { point: Point, size: Size },
    #[error("cannot read {}: {cause}", path.display())]
    Input { path: PathBuf, cause: io::Error },
    #[error("{}, line {line}: {cause}", path.display())]
    List { path: PathBuf, line: usize, cause: String },
    #[error("the pattern is malformed: {0}")]
    Pattern(String),
    #[error("the label pattern `{0}` finds no label in its path")]
    NoLabel(String),
    #[error(
        "the image has an EXIF orientation that turns or mirrors it and the mask has none, so it is \
         unknown which way the mask belongs; give the mask the same orientation if it was drawn on \
         the stored pixels, or else save the image upright"
    )]
    MaskOrientation,
    #[error("no mask named {0}.* or {0}_mask.* in {1}", name.display(), folder.display())]
    NoMask { name: PathBuf, folder: PathBuf },
    #[error("two masks fit, {} and {}; remove one", .0.display(), .1.display())]
    TwoMasks(PathBuf, PathBuf),
    #[error("the mask holds {0}; labels are whole numbers from 0 to 16777215")]
    MaskValue(f32),
    #[error(
        "the mask's levels blend into each other, so its objects cannot be told apart; \
         save it as PNG or TIFF without smoothing"
    )]
    BlendedMask,
}

impl Error {
    /// A decoder's complaint about the data.
    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self::Damaged(cause.to_string().trim().trim_matches('"').to_owned())
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing,
            io::ErrorKind::UnexpectedEof => Self::CutOff,
            _ if error.raw_os_error().is_some() => Self::Unreadable(error),
            _ => Self::damaged(error),
        }
    }
}

/// Something that the user should know about a file that was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warning {
    /// The file has several pages, planes or frames.
    FirstFrame,
    /// The file has several channels that are not colours.
    FirstChannel,
    /// The file has channels beyond its colours and alpha.
    ExtraChannels,
    /// The file has a table of colours that is only for display.
    LookupTable,
    /// ImageJ's lookup table has no order, so it was taken for the picture's own colours.
    IndexedColours,
    /// Nearly all of the picture is transparent, so its alpha may really be data.
    HiddenByAlpha,
    /// A JPEG has all its scans but no end marker, so nothing shows where its pixels end.
    NoEndMarker,
    /// The orientation could not be read.
    BrokenExif,
    /// A mask with blurred or noisy edges was made binary.
    SoftMask,
    /// Levels are counted from 0, and many pixels lie below that.
    Negative,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FirstFrame => "only the first of several pages, planes or frames was used",
            Self::FirstChannel => "only the first of several channels was used",
            Self::ExtraChannels => "the channels beyond the colours were left out",
            Self::LookupTable => "the stored values were used, not ImageJ's display lookup table",
            Self::IndexedColours => "ImageJ's lookup table has no order, so its colours were used",
            Self::HiddenByAlpha => {
                "transparency hides nearly all of the picture; if the last channel is data, \
                 do not save it as alpha"
            }
            Self::NoEndMarker => "the JPEG has no end marker, so its last rows may be damaged",
            Self::BrokenExif => "the EXIF data is broken, so the image was not turned upright",
            Self::Negative => {
                "many of its values are negative, and histograms of levels count those as 0; add an \
                 offset to the images, or use a descriptor without levels, such as lbp"
            }
            Self::SoftMask => "the mask has soft edges and was cut at half its level",
        })
    }
}
