//! An image as planes of luma and chroma.

use ndarray::{Array2, Array3, ArrayView2, ArrayView3, ArrayViewMut2, Axis, CowArray, Ix3};

use crate::align::Alignment;
use crate::plane::with_samples;
use crate::resize::block_means;
use crate::{Error, Guess, Plane, Point, Region, Result, Sample, Size, colour, depth, ycbcr};

/// An image as planes of full-range Rec. 601 YCbCr, all of one size and sample type.
///
/// Luma runs from 0 to [`white`](Self::white), though floats may stray outside. Chroma lies
/// within half of white on either side of [`Plane::neutral`], which is exactly what grey gives.
///
/// Deep data that is a copy of an 8-bit picture becomes that picture, so it gives the same results:
///
/// ```
/// use micropat_image::Image;
///
/// let bytes = ndarray::array![[0_u8, 117, 255]];
/// let floats = bytes.mapv(|v| f32::from(v) / 255.0);
/// assert_eq!(Image::from_grey(floats.view())?, Image::from_grey(bytes.view())?);
///
/// let twelve_bit = ndarray::array![[0_u16, 1000, 3001]];
/// assert_eq!(Image::from_grey(twelve_bit.view())?.white(), 4095.0);
/// # Ok::<(), micropat_image::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Image<'a> {
    luma: Plane<'a>,
    chroma: Option<[Plane<'a>; 2]>,
    white: f32,
    /// What one level of the planes was in the source, if that was narrowed to 8 bits.
    step: f32,
    guess: Option<Guess>,
}

/// What a file says about its samples beyond their values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Encoding {
    pub white: Option<u16>,
    pub premultiplied: bool,
    pub ycbcr: bool,
}

impl<'a> Image<'a> {
    /// Borrows a grey image. Only a deep copy of an 8-bit picture is converted.
    ///
    /// # Errors
    /// If the array is empty, over [`MAX_PIXELS`](crate::MAX_PIXELS), or not finite.
    pub fn from_grey<T: Sample>(samples: ArrayView2<'a, T>) -> Result<Self> {
        Self::from_channels(samples.insert_axis(Axis(2)), false)
    }

    /// Converts rows × columns × channels of grey, grey and alpha, RGB or RGBA. Alpha is laid on
    /// white. Chroma is computed if `colour` is set and there is RGB.
    ///
    /// # Errors
    /// As for [`from_grey`](Self::from_grey), and if there are not 1 to 4 channels.
    pub fn from_channels<T: Sample>(samples: ArrayView3<'a, T>, colour: bool) -> Result<Self> {
        Self::from_encoded(samples.into(), Encoding::default(), colour)
    }

    pub(crate) fn from_encoded<T: Sample>(
        samples: CowArray<'a, T, Ix3>,
        encoding: Encoding,
        colour: bool,
    ) -> Result<Self> {
        let channels = samples.dim().2;
        if !(1..=4).contains(&channels) {
            return Err(Error::Channels(channels));
        }
        let size = Size::of(samples.shape()).checked()?;
        let guess = |white| {
            let is_guessed = size_of::<T>() > 1 && encoding.white.map(f32::from) != Some(white);
            is_guessed.then_some(Guess { size, float: T::FLOAT, white })
        };

        if let Some((bytes, step)) = depth::as_bytes(samples.view())
            && encoding.white.is_none_or(|white| f32::from(white) == 255.0 * step)
        {
            let image =
                Self::from_encoded(bytes.into(), Encoding { white: None, ..encoding }, colour)?;
            // Small whole numbers may as well be a dark frame from a deep camera.
            let white =
                if step == 1.0 { 255.0 } else { depth::white(samples.view(), encoding.white)? };
            return Ok(Self { step, guess: guess(white), ..image });
        }
        let (samples, white) = if channels.is_multiple_of(2) {
            let (opaque, white) =
                depth::on_white(samples.view(), encoding.white, encoding.premultiplied)?;
            (opaque.into(), white)
        } else {
            let white = depth::white(samples.view(), encoding.white)?;
            (samples, white)
        };
        let (luma, chroma) = if channels < 3 {
            (T::plane(samples.index_axis_move(Axis(2), 0)), None)
        } else if colour {
            let [luma, cb, cr] = planes(samples.view(), encoding)?.map(Plane::from);
            (luma, Some([cb, cr]))
        } else {
            let [luma] = planes(samples.view(), encoding)?;
            (luma.into(), None)
        };
        Ok(Self { luma, chroma, white, step: 1.0, guess: guess(white) })
    }

    /// The brightness.
    pub fn luma(&self) -> &Plane<'a> {
        &self.luma
    }

    /// Cb and Cr, unless the image is grey or colour was not asked for.
    pub fn chroma(&self) -> Option<&[Plane<'a>; 2]> {
        self.chroma.as_ref()
    }

    /// The luma of white: 255 for 8 bits; for deep data, what the file says or else the first of
    /// 1, 15, 255, 4095 and 65535 that suits the largest sample.
    pub fn white(&self) -> f32 {
        self.white
    }

    /// Set if white came from that ladder, and so might be too low for a dark image.
    pub fn guess(&self) -> Option<Guess> {
        self.guess.filter(|_| self.step == 1.0)
    }

    /// What the image says about the white of its camera: as [`guess`](Self::guess), but also for a
    /// scaled copy of an 8-bit picture, whose own white is certain.
    pub fn evidence(&self) -> Option<Guess> {
        self.guess
    }

    /// Sets white, in the units of the file or array that the image came from. An 8-bit image takes
    /// none above 255, so that one value serves a collection of 8-bit and deep files.
    ///
    /// # Errors
    /// If `white` is not a positive, finite number.
    pub fn with_white(self, white: f32) -> Result<Self> {
        // Rounding in the step must not make white 254.99998.
        let scaled = if white == 255.0 * self.step { 255.0 } else { white / self.step };
        let had_bytes =
            matches!(self.luma, Plane::U8(_)) && self.step == 1.0 && self.guess.is_none();
        if scaled.is_normal() && scaled > 0.0 {
            Ok(Self { white: if had_bytes { scaled.min(255.0) } else { scaled }, ..self })
        } else {
            Err(Error::White(white))
        }
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.luma.size()
    }

    /// Whether it is one colour all over, but for the rounding of whole-numbered samples.
    pub fn is_flat(&self) -> bool {
        fn spans_at_most<T: Sample>(samples: ArrayView2<T>, range: f32) -> bool {
            let (mut least, mut most) = (f32::INFINITY, f32::NEG_INFINITY);
            samples.iter().all(|&sample| {
                (least, most) = (least.min(sample.into()), most.max(sample.into()));
                most - least <= range
            })
        }
        [&self.luma].into_iter().chain(self.chroma.iter().flatten()).all(|plane| match plane {
            Plane::U8(samples) => spans_at_most(samples.view(), 2.0),
            Plane::U16(samples) => spans_at_most(samples.view(), 2.0),
            Plane::F32(samples) => spans_at_most(samples.view(), 0.0),
        })
    }

    /// Borrows the planes.
    pub fn view(&self) -> Image<'_> {
        self.map(Plane::view)
    }

    /// Copies the planes that are borrowed.
    pub fn into_owned(self) -> Image<'static> {
        let chroma = self.chroma.map(|planes| planes.map(Plane::into_owned));
        let Self { white, step, guess, .. } = self;
        Image { luma: self.luma.into_owned(), chroma, white, step, guess }
    }

    /// Borrows a part of the image.
    ///
    /// # Errors
    /// If the region is empty or reaches outside.
    pub fn crop(&self, region: Region) -> Result<Image<'_>> {
        if !region.fits(self.size()) {
            return Err(Error::Outside { region, size: self.size() });
        }
        Ok(self.map(|plane| plane.crop(region)))
    }

    /// Borrows every whole `side` × `side` tile, row by row.
    ///
    /// # Errors
    /// If not even one fits.
    pub fn tiles(&self, side: usize) -> Result<Vec<(Region, Image<'_>)>> {
        let size = self.size();
        let first = Region { x: 0, y: 0, width: side, height: side };
        if !first.fits(size) {
            return Err(Error::NoTile { side, size });
        }
        let starts = |length| (0..=length - side).step_by(side);
        starts(size.height)
            .flat_map(|y| starts(size.width).map(move |x| Region { x, y, ..first }))
            .map(|region| Ok((region, self.crop(region)?)))
            .collect()
    }

    /// Scales every plane with [`Plane::resize`].
    ///
    /// # Errors
    /// If `size` is empty or over [`MAX_PIXELS`](crate::MAX_PIXELS).
    pub fn resize(&self, size: Size) -> Result<Image<'static>> {
        self.try_map(|plane| plane.resize(size))
    }

    /// The mean of each `side` × `side` block, which is what a JPEG gives at a reduced size. Blocks
    /// at the right and bottom edges may be smaller.
    ///
    /// # Errors
    /// If there is no memory for them.
    pub fn block_means(&self, side: usize) -> Result<Image<'static>> {
        self.try_map(|plane| with_samples!(plane, samples => Ok(block_means(samples.view(), side.max(1))?.into())))
    }

    /// Turns, scales and shifts the image so that the points `from` land on the points `to` of an
    /// image of `size`. Shrinking averages by area, and the edges continue outwards.
    ///
    /// # Errors
    /// If a pair of points coincides or is not finite, if `from` lies outside the image, or if
    /// `size` is empty or over [`MAX_PIXELS`](crate::MAX_PIXELS).
    pub fn align(&self, from: [Point; 2], to: [Point; 2], size: Size) -> Result<Image<'static>> {
        let alignment = Alignment::new(from, to, self.size())?;
        self.try_map(|plane| alignment.apply(plane, size))
    }

    /// A copy in which `edit` has changed each plane: 0 is Y, 1 is Cb and 2 is Cr. It is given 8-bit
    /// levels, with chroma about 0, and the result is rounded to the image's own type.
    pub fn edited(&self, edit: impl Fn(usize, ArrayViewMut2<f32>)) -> Image<'static> {
        fn like<T: Sample>(
            _: ArrayView2<T>,
            levels: &Array2<f32>,
            gain: f32,
            zero: f32,
        ) -> Array2<T> {
            levels.mapv(|level| T::nearest(level * gain + zero))
        }
        let one = |index, plane: &Plane| {
            let (gain, zero) = (self.white / 255.0, if index == 0 { 0.0 } else { plane.neutral() });
            let mut levels = plane.to_floats().mapv_into(|sample| (sample - zero) / gain);
            edit(index, levels.view_mut());
            with_samples!(plane, samples => like(samples.view(), &levels, gain, zero).into())
        };
        let chroma = self.chroma().map(|[cb, cr]| [one(1, cb), one(2, cr)]);
        let Self { white, step, guess, .. } = *self;
        Image { luma: one(0, &self.luma), chroma, white, step, guess }
    }

    /// Rows × columns × 3 bytes of RGB for display, with white at 255.
    pub fn to_rgb8(&self) -> Array3<u8> {
        let Size { width, height } = self.size();
        let (neutral, gain) = (self.luma.neutral(), 255.0 / self.white);
        let pixels = Array2::from_shape_fn((height, width), |at| {
            let [cb, cr] = self
                .chroma()
                .map_or([0.0; 2], |[cb, cr]| [cb.at(at) - neutral, cr.at(at) - neutral]);
            ycbcr::to_rgb(self.luma.at(at), cb, cr).map(|value| (value * gain + 0.5) as u8)
        });
        Array3::from_shape_fn((height, width, 3), |(y, x, channel)| pixels[(y, x)][channel])
    }

    pub(crate) fn map<'s, 'b>(&'s self, change: impl Fn(&'s Plane<'a>) -> Plane<'b>) -> Image<'b> {
        let Ok(image) = self.try_map(|plane| Ok::<_, std::convert::Infallible>(change(plane)));
        image
    }

    fn try_map<'s, 'b, E>(
        &'s self,
        change: impl Fn(&'s Plane<'a>) -> Result<Plane<'b>, E>,
    ) -> Result<Image<'b>, E> {
        let chroma = match &self.chroma {
            Some([cb, cr]) => Some([change(cb)?, change(cr)?]),
            None => None,
        };
        let Self { white, step, guess, .. } = *self;
        Ok(Image { luma: change(&self.luma)?, chroma, white, step, guess })
    }
}

/// Images are equal when their planes and white are, whatever depth they came from.
impl PartialEq for Image<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.luma == other.luma && self.chroma == other.chroma && self.white == other.white
    }
}

fn planes<T: Sample, const N: usize>(
    pixels: ArrayView3<T>,
    encoding: Encoding,
) -> Result<[Array2<T>; N]> {
    if encoding.ycbcr { colour::split(pixels) } else { colour::convert(pixels) }
}
