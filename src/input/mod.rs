//! Turns files into upright pages and text, within limits.

mod encoding;
mod page;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "pdf")]
mod pdf_text;
mod raster;
mod tiff;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::encoding::decode_text;
pub(crate) use self::page::Letter;
pub use self::page::Page;
use crate::finding::Source;
use crate::finding::error::{Error, Result};

/// The most pixels that a picture may have.
const MAX_PIXELS: u64 = 260_000_000;
/// The most pages that a PDF or TIFF may have.
const MAX_PAGES: usize = 10_000;

/// A picture or a PDF, whose pages are decoded one at a time.
///
/// The format is told from the content: JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC or PDF.
///
/// ```
/// let document = scanmate::Document::open("tests/fixtures/puzzles.tif")?;
/// let last = document.page(document.page_count())?;
/// assert_eq!(last.source().file, "tests/fixtures/puzzles.tif");
/// # Ok::<(), scanmate::Error>(())
/// ```
pub struct Document {
    name: String,
    content: Content,
}

enum Content {
    Picture(Arc<Vec<u8>>),
    Tiff(tiff::Pages),
    #[cfg(feature = "pdf")]
    Pdf(Box<pdf::Pages>),
}

impl Document {
    /// Reads a file, under its path as its name.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or as for [`Self::new`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(std::fs::read(&path)?)?.with_name(&path.as_ref().to_string_lossy()))
    }

    /// The same document under the name that its findings will give as their source.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Takes a file's content.
    ///
    /// # Errors
    ///
    /// If it is empty, neither a picture nor a PDF, or too damaged to count its pages.
    pub fn new(bytes: impl Into<Arc<Vec<u8>>>) -> Result<Self> {
        let bytes = bytes.into();
        let content = if bytes.is_empty() {
            return Err(Error::Unreadable("the file is empty".into()));
        } else if tiff::is_tiff(&bytes) {
            Content::Tiff(tiff::Pages::new(bytes)?)
        } else if raster::is_picture(&bytes) {
            Content::Picture(bytes)
        } else if is_pdf(&bytes) {
            #[cfg(not(feature = "pdf"))]
            return Err(Error::Unreadable(
                "this build reads no PDFs: it lacks the feature `pdf`".into(),
            ));
            #[cfg(feature = "pdf")]
            Content::Pdf(Box::new(pdf::Pages::new(bytes)?))
        } else {
            return Err(Error::Unreadable(
                "not a picture or a PDF (JPEG, PNG, WebP, TIFF, BMP, GIF, HEIC and PDF are read)"
                    .into(),
            ));
        };
        let document = Self { name: String::new(), content };
        if document.page_count() > MAX_PAGES {
            return Err(Error::TooLarge(format!("it has more than {MAX_PAGES} pages; split it")));
        }
        Ok(document)
    }

    /// Whether `bytes` start like a picture or a PDF.
    pub(crate) fn recognises(bytes: &[u8]) -> bool {
        tiff::is_tiff(bytes) || raster::is_picture(bytes) || is_pdf(bytes)
    }

    /// How many pages there are.
    pub fn page_count(&self) -> usize {
        match &self.content {
            Content::Picture(_) => 1,
            Content::Tiff(pages) => pages.count(),
            #[cfg(feature = "pdf")]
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
        let mut page = match &self.content {
            Content::Picture(bytes) => raster::decode(bytes),
            Content::Tiff(pages) => pages.decode(number - 1),
            #[cfg(feature = "pdf")]
            Content::Pdf(pages) => pages.render(number - 1),
        }?;
        page.source = Source::new(&self.name, Some(number));
        Ok(page)
    }
}

/// A few bytes may come before a PDF's header; but a text may mention one, too.
fn is_pdf(bytes: &[u8]) -> bool {
    let holds = |reach: usize, mark: &[u8]| {
        bytes[..bytes.len().min(reach)].windows(mark.len()).any(|part| part == mark)
    };
    bytes.starts_with(b"%PDF-") || holds(1024, b"%PDF-") && holds(4096, b" 0 obj")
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
