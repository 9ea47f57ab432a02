//! One decoded page.

use image::{DynamicImage, GrayImage, RgbImage};

use super::flow::Flow;
use super::limits::check_size;
use crate::finding::error::Result;
use crate::finding::{Corners, Source};
use crate::vision::{Bounds, Pyramid, Quad, is_light_on_dark};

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
    /// Eight bits deep, grey or RGB.
    picture: DynamicImage,
    /// Dark on light, as the readers expect.
    pub(crate) grey: Pyramid,
    /// Whether the picture is light on dark, so that `grey` is its negative.
    pub(crate) is_inverted: bool,
    /// The text layer of a PDF page, if it can be trusted.
    pub(crate) letters: Option<Vec<Letter>>,
    /// What it holds of a document without a fixed layout.
    pub(crate) flow: Option<Flow>,
    /// Pixels of the input for each pixel here: above 1 when a huge photo was decoded smaller.
    reduction: f32,
    pub(super) source: Source,
    /// Whether it is a picture of its own, and not one of a document's several pages.
    pub(crate) is_alone: bool,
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
        check_size(picture.width(), picture.height())?;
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
        let mut grey = Pyramid::new(grey);
        let is_inverted = is_light_on_dark(&grey);
        if is_inverted {
            log::debug!("the page is light on dark, and is read as its negative");
            grey.invert();
        }
        Ok(Self {
            picture,
            grey,
            is_inverted,
            letters: None,
            flow: None,
            reduction,
            source: Source::new("", Some(1)),
            is_alone: true,
        })
    }

    /// The name of its document, and its number there.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The picture, eight bits deep. A JPEG of more than 40 megapixels is reduced, and the text of
    /// an e-book has one white pixel.
    pub fn picture(&self) -> &DynamicImage {
        &self.picture
    }

    /// The width and height of the input, in the pixels that corners are given in.
    pub fn size(&self) -> [u32; 2] {
        [self.picture.width(), self.picture.height()]
            .map(|side| (side as f32 * self.reduction) as u32)
    }

    /// A place on the page, in pixels of the input.
    pub(crate) fn corners(&self, quad: &Quad) -> Corners {
        quad.0
            .map(|corner| [corner.x, corner.y].map(|value| (value * self.reduction).round() as i32))
    }

    /// The reverse of [`Self::corners`].
    pub(crate) fn quad(&self, corners: &Corners) -> Quad {
        Quad::from_pixels(*corners).map(|corner| corner * (1.0 / self.reduction))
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
