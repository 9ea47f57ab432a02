//! Turns files into upright pages and text, within limits.

mod encoding;
mod page;
mod pdf;
mod pdf_text;
mod raster;
mod tiff;

use std::sync::Arc;

pub(crate) use self::encoding::decode_text;
pub use self::page::Page;
pub(crate) use self::pdf_text::Letter;
use crate::error::{Error, Result};

/// The most pixels that a picture may have.
const MAX_PIXELS: u64 = 260_000_000;
/// The most pages that a PDF or TIFF may have.
const MAX_PAGES: usize = 10_000;

/// A picture or a PDF, whose pages are decoded one at a time.
///
/// The format is told from the content: JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC or PDF.
pub struct Document(Content);

enum Content {
    Picture(Arc<Vec<u8>>),
    Tiff(tiff::Pages),
    Pdf(Box<pdf::Pages>),
}

impl Document {
    /// Takes a file's content.
    ///
    /// # Errors
    ///
    /// If it is empty, neither a picture nor a PDF, or too damaged to count its pages.
    pub fn new(bytes: impl Into<Arc<Vec<u8>>>) -> Result<Self> {
        let bytes = bytes.into();
        let document = Self(if bytes.is_empty() {
            return Err(Error::Unreadable("the file is empty".into()));
        } else if tiff::is_tiff(&bytes) {
            Content::Tiff(tiff::Pages::new(bytes)?)
        } else if raster::is_picture(&bytes) {
            Content::Picture(bytes)
        } else if pdf::is_pdf(&bytes) {
            Content::Pdf(Box::new(pdf::Pages::new(bytes)?))
        } else {
            return Err(Error::Unreadable(
                "not a picture or a PDF (JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC and PDF are read)"
                    .into(),
            ));
        });
        if document.page_count() > MAX_PAGES {
            return Err(Error::TooLarge(format!("it has more than {MAX_PAGES} pages; split it")));
        }
        Ok(document)
    }

    /// Whether `bytes` start like a picture or a PDF.
    pub(crate) fn recognises(bytes: &[u8]) -> bool {
        tiff::is_tiff(bytes) || raster::is_picture(bytes) || pdf::is_pdf(bytes)
    }

    /// How many pages there are.
    pub fn page_count(&self) -> usize {
        match &self.0 {
            Content::Picture(_) => 1,
            Content::Tiff(pages) => pages.count(),
            Content::Pdf(pages) => pages.count(),
        }
    }

    /// Decodes one page, counting from 1.
    ///
    /// # Errors
    ///
    /// If there is no such page, or it is damaged or too large.
    pub fn page(&self, number: usize) -> Result<Page> {
        if !(1..=self.page_count()).contains(&number) {
            return Err(Error::Invalid(format!(
                "there is no page {number}: the last is {}",
                self.page_count()
            )));
        }
        match &self.0 {
            Content::Picture(bytes) => raster::decode(bytes),
            Content::Tiff(pages) => pages.decode(number - 1),
            Content::Pdf(pages) => pages.render(number - 1),
        }
    }
}

fn check_size(width: u32, height: u32) -> Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::Unreadable("the picture has no pixels".into())),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooLarge(format!(
            "{width}×{height} pixels is more than the limit of {} megapixels",
            MAX_PIXELS / 1_000_000
        ))),
    }
}
