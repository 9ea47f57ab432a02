//! One decoded page.

use std::panic::UnwindSafe;
use std::sync::LazyLock;

use image::{DynamicImage, GrayImage, RgbImage};

use super::flow::Flow;
use super::limits::check_size;
use crate::finding::error::Result;
use crate::finding::{Corners, Source};
use crate::vision::{Bounds, Point, Pyramid, Quad, is_light_on_dark};

/// One character of a PDF's text layer.
#[derive(Clone, Debug)]
pub(crate) struct Letter {
    /// What the PDF says it is; empty if it does not say.
    pub text: String,
    pub code: u32,
    /// A number that it shares with the letters that are known to be of its font.
    pub font: usize,
    /// Whether the PDF draws a space before it.
    pub follows_space: bool,
    pub is_coloured: bool,
    pub is_underlined: bool,
    /// The mean width of its strokes, in thousandths of its size.
    pub stroke: f32,
    /// Whether it is drawn like a figurine, whatever it is said to be.
    pub is_pictorial: bool,
    /// From its origin to the next one's, and from the height of a capital to the baseline.
    pub bounds: Bounds,
}

/// An upright picture, ready to be read.
pub struct Page {
    /// A digital page is drawn only if something asks for its pixels.
    pixels: LazyLock<Pixels, Box<dyn FnOnce() -> Pixels + Send + UnwindSafe>>,
    /// The width and height of those pixels.
    sides: [u32; 2],
    /// The text layer of a PDF page, if it can be trusted.
    pub(crate) letters: Option<Vec<Letter>>,
    /// The only places where a board can be, if a PDF tells.
    pub(crate) figures: Option<Vec<Figure>>,
    /// What it holds of a document without a fixed layout.
    pub(crate) flow: Option<Flow>,
    /// Pixels of the input for each pixel here: above 1 when a huge photo was decoded smaller.
    reduction: f32,
    /// Where it lies on the input, if it is only a part of that.
    origin: Point,
    pub(super) source: Source,
    /// Whether it is a picture of its own, and not one of a document's several pages.
    pub(crate) is_alone: bool,
}

/// A part of a digital page that is drawn, and not written.
#[cfg_attr(not(feature = "pdf"), allow(dead_code))]
pub(crate) struct Figure {
    /// In pixels of the whole page.
    pub bounds: Bounds,
    /// The figure and what is around it. Its corners are those of the whole page.
    pub view: Page,
}

struct Pixels {
    /// Eight bits deep, grey or RGB.
    picture: DynamicImage,
    /// Dark on light, as the readers expect.
    grey: Pyramid,
    /// Whether the picture is light on dark, so that `grey` is its negative.
    is_inverted: bool,
}

impl Pixels {
    fn as_given(picture: DynamicImage) -> Self {
        let (width, height) = (picture.width(), picture.height());
        let (grey, picture) = if picture.color().has_color() || picture.color().has_alpha() {
            let colour = on_white(picture);
            (
                GrayImage::from_raw(width, height, tones(&colour)).expect("one tone a pixel"),
                colour.into(),
            )
        } else {
            let grey = picture.into_luma8();
            (grey.clone(), grey.into())
        };
        Self { picture, grey: Pyramid::new(grey), is_inverted: false }
    }

    fn dark_on_light(picture: DynamicImage) -> Self {
        let mut pixels = Self::as_given(picture);
        if is_light_on_dark(&pixels.grey) {
            log::debug!("the page is light on dark, and is read as its negative");
            pixels.grey.invert();
            pixels.is_inverted = true;
        }
        pixels
    }
}

impl Page {
    /// A page from a picture in memory. What is transparent counts as white paper.
    ///
    /// # Errors
    ///
    /// If the picture has no pixels or too many.
    pub fn new(picture: DynamicImage) -> Result<Self> {
        Self::reduced(picture, 1.0)
    }

    pub(super) fn reduced(picture: DynamicImage, reduction: f32) -> Result<Self> {
        let sides = [picture.width(), picture.height()];
        check_size(sides[0], sides[1])?;
        let pixels = Pixels::dark_on_light(picture);
        Ok(Self { reduction, ..Self::with_pixels(sides, || pixels) })
    }

    /// A page on white paper, which `draw` makes when it is first looked at.
    #[cfg(feature = "pdf")]
    pub(super) fn undrawn(
        sides: [u32; 2],
        draw: impl FnOnce() -> RgbImage + Send + UnwindSafe + 'static,
    ) -> Self {
        Self::with_pixels(sides, || Pixels::as_given(draw().into()))
    }

    /// The part of a page on white paper that begins at `origin`.
    #[cfg(feature = "pdf")]
    pub(super) fn part(picture: RgbImage, origin: Point) -> Self {
        Self { origin, ..Self::undrawn(picture.dimensions().into(), || picture) }
    }

    fn with_pixels(
        sides: [u32; 2],
        pixels: impl FnOnce() -> Pixels + Send + UnwindSafe + 'static,
    ) -> Self {
        Self {
            pixels: LazyLock::new(Box::new(pixels)),
            sides,
            letters: None,
            figures: None,
            flow: None,
            reduction: 1.0,
            origin: Point::default(),
            source: Source::new("", Some(1)),
            is_alone: true,
        }
    }

    /// The name of its document, and its number there.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The picture, eight bits deep. A JPEG of more than 40 megapixels is reduced, and the text of
    /// an e-book has one white pixel.
    pub fn picture(&self) -> &DynamicImage {
        &self.pixels.picture
    }

    /// The picture in grey and dark on light, as the readers expect.
    pub(crate) fn grey(&self) -> &Pyramid {
        &self.pixels.grey
    }

    /// Whether the picture is light on dark, so that [`Self::grey`] is its negative.
    pub(crate) fn is_inverted(&self) -> bool {
        self.pixels.is_inverted
    }

    /// The width and height of the picture.
    pub(crate) fn extent(&self) -> Point {
        Point::new(self.sides[0] as f32, self.sides[1] as f32)
    }

    /// The width and height of the input, in the pixels that corners are given in.
    pub fn size(&self) -> [u32; 2] {
        self.sides.map(|side| (side as f32 * self.reduction) as u32)
    }

    /// A place on the page, in pixels of the input.
    pub(crate) fn corners(&self, quad: &Quad) -> Corners {
        let on_input = quad.map(|corner| corner * self.reduction + self.origin);
        on_input.0.map(|corner| [corner.x, corner.y].map(|value| value.round() as i32))
    }

    /// The reverse of [`Self::corners`].
    pub(crate) fn quad(&self, corners: &Corners) -> Quad {
        Quad::from_pixels(*corners).map(|corner| (corner - self.origin) * (1.0 / self.reduction))
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn tones(rgb: &[u8]) -> Vec<u8> {
    let mut tones = vec![0; rgb.len() / 3];
    for (tone, &[red, green, blue]) in tones.iter_mut().zip(rgb.as_chunks().0) {
        *tone = ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8;
    }
    tones
}

fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let layered = picture.into_rgba8();
    let mut flat = RgbImage::new(layered.width(), layered.height());
    for (flat, &[red, green, blue, alpha]) in
        flat.as_chunks_mut().0.iter_mut().zip(layered.as_chunks().0)
    {
        let blend = |value: u8| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8;
        *flat =
            if alpha == 255 { [red, green, blue] } else { [blend(red), blend(green), blend(blue)] };
    }
    flat
}
