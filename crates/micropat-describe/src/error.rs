//! What can go wrong.

use micropat_dct as dct;
use micropat_image as image;
use micropat_patterns as patterns;

/// The most values that the vector of one image may have.
pub const MAX_DIMENSION: usize = 1 << 26;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed, or why one image was skipped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A descriptor string is wrong.
    #[error("in `{term}`: {problem}")]
    Descriptor {
        /// The term of the string that is at fault.
        term: String,
        /// What is wrong with it, with the valid choices.
        problem: String,
    },
    /// The descriptor has no columns until it has seen a collection.
    #[error(
        "`dct` has no columns before it is fitted: fit a model on a collection, or apply a saved one"
    )]
    NotFitted,
    /// Code images were asked of `dct` or `energy`.
    #[error("`dct` and `energy` have no code image; try lbp or cdp")]
    NoCodeImage,
    /// A vector would be longer than [`MAX_DIMENSION`].
    #[error(
        "the descriptor would have {0} values, over the limit of {MAX_DIMENSION}; use fewer cells or bins"
    )]
    TooLong(u64),
    /// The histograms are too long to learn a projection of.
    #[error("pca, lda and whiten take at most 262,144 values; use fewer cells or bins")]
    TooLongToReduce,
    /// The tiles of one image would not fit in memory.
    #[error("its tiles' vectors would take over 2 GB; use larger tiles or fewer bins")]
    TooManyTiles,
    /// Results of this many bytes would not fit in memory.
    #[error(
        "not enough memory for {} MB of vectors; use fewer images, tiles, cells or bins, as with bins=u2",
        .0 >> 20
    )]
    OutOfMemory(usize),
    /// An image has alignment points, and the descriptor no size to align it to.
    #[error("alignment points need a descriptor with size=WIDTHxHEIGHT")]
    PointsWithoutSize,
    /// An image is cut in two ways at once.
    #[error("tiles, masks and alignment points cannot be combined")]
    ConflictingCuts,
    /// Doubles are too close to each other to be kept as singles.
    #[error(
        "its pixels differ too little for their size to be told apart in float32; subtract their \
         offset or rescale them, or accept the loss with astype('float32')"
    )]
    LostPrecision,
    /// Images of different sizes were cut into different numbers of cells.
    #[error(
        "{name} has {found} cells where other images have {expected}, so their vectors cannot be \
         compared; add size=WIDTHxHEIGHT to the descriptor, or use grid= instead of cell="
    )]
    MixedCells {
        /// The image that differs.
        name: String,
        /// Its cells, across × down.
        found: image::Size,
        /// Those of the others.
        expected: image::Size,
    },
    /// A deep image is brighter than the white of the images that a model or an index has seen.
    #[error(
        "it suggests that white is {found}, but the index or model has settled on {known}; fit it \
         again together with this image, as `micropat index --refit` does"
    )]
    AboveWhite {
        /// The white that its largest sample suggests.
        found: f32,
        /// That of the earlier images.
        known: f32,
    },
    /// An image in memory has no name to find its mask by.
    #[error("only files can be paired with masks")]
    MaskWithoutFile,
    /// A mask does not cover its image.
    #[error("the mask is {mask}, but the image is {image}")]
    MaskSize {
        /// The size of the mask.
        mask: image::Size,
        /// The size of the image.
        image: image::Size,
    },
    /// A mask selects nothing.
    #[error("its mask is empty")]
    EmptyMask,
    /// Scaling or the border leaves an object of a mask no pixel to count.
    #[error("object {0} of its mask has no pixel left to count; leave out size= or border=valid")]
    EmptyObject(u32),
    /// The same file, with the same box and points, has been named before.
    #[error("it has been given before, and counts once")]
    Repeated,
    /// An image's mask could not be used.
    #[error("its mask: {0}")]
    Mask(image::Error),
    /// One input failed, in a strict collection or as the first of many that all did.
    #[error("{name}: {cause}")]
    Input {
        /// The input's path or position.
        name: String,
        /// Why it failed.
        cause: Box<Error>,
    },
    /// Nothing was left to work on.
    #[error("no image could be read")]
    NoImages,
    /// Bytes are not a model that this version can use.
    #[error("not a usable micropat model: {0}")]
    Model(String),
    /// A split left nothing to search for.
    #[error("no label has more images than the gallery takes, so no probe is left")]
    NoProbes,
    /// The observer asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// A file, a list or an array could not be read.
    #[error(transparent)]
    Image(#[from] image::Error),
    /// An image does not suit a pattern.
    #[error(transparent)]
    Patterns(#[from] patterns::Error),
    /// An image does not suit the DCT descriptor.
    #[error(transparent)]
    Dct(#[from] dct::Error),
    /// A model could not be learned or applied.
    #[error(transparent)]
    Learn(#[from] micropat_learn::Error),
}

impl Error {
    /// Whether the call is at fault rather than one image, so that skipping would hide it.
    pub(crate) fn ends_the_run(&self) -> bool {
        use Error::{ConflictingCuts, MaskWithoutFile, PointsWithoutSize, TooManyTiles};
        matches!(
            self,
            Self::OutOfMemory(_)
                | TooManyTiles
                | PointsWithoutSize
                | ConflictingCuts
                | MaskWithoutFile
        )
    }
}
