//! A file of one or more pages.

use std::sync::Arc;

#[cfg(feature = "djvu")]
use super::djvu;
use super::ebook::{self, Neighbours};
use super::file_kind::{self, FileKind};
use super::limits::MAX_PAGES;
use super::page::Page;
#[cfg(feature = "pdf")]
use super::pdf;
use super::{heic, raster, tiff};
use crate::finding::Source;
use crate::finding::error::{Error, Result};

/// A picture, a PDF or an e-book, whose pages are decoded one at a time.
///
/// The format is told from the content: JPEG, JPEG 2000, PNG, WebP, TIFF, BMP, GIF, HEIC, PDF,
/// DjVu, CBZ, EPUB, HTML, DOCX or ODT. The last four have no pages of their own: each picture in
/// them is a page, and so is each stretch of text.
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
    #[cfg(feature = "djvu")]
    DjVu(Box<djvu::Pages>),
    Ebook(ebook::Pages),
    Heic(heic::Pages),
    Tiff(tiff::Pages),
    #[cfg(feature = "pdf")]
    Pdf(pdf::Pages),
}

impl Document {
    /// Takes a file's content.
    ///
    /// # Errors
    ///
    /// If it is empty, of none of these formats, too large, or too damaged to count its pages.
    pub fn new(bytes: impl Into<Arc<Vec<u8>>>) -> Result<Self> {
        Self::among(bytes.into(), None)
    }

    /// The same for a file whose pictures may lie beside it, as a web page's do.
    pub(crate) fn among(bytes: Arc<Vec<u8>>, neighbours: Option<Neighbours>) -> Result<Self> {
        let content = match file_kind::by_content(&bytes) {
            Some(FileKind::Picture) if tiff::is_tiff(&bytes) => {
                Content::Tiff(tiff::Pages::new(bytes)?)
            }
            Some(FileKind::Picture) if heic::is_heic(&bytes) => {
                Content::Heic(heic::Pages::new(bytes)?)
            }
            Some(FileKind::Picture) => Content::Picture(bytes),
            #[cfg(feature = "pdf")]
            Some(FileKind::Pdf) => Content::Pdf(pdf::Pages::new(bytes)?),
            #[cfg(not(feature = "pdf"))]
            Some(FileKind::Pdf) => {
                let cause = "this build reads no PDFs: it lacks the feature `pdf`";
                return Err(Error::Unreadable(cause.into()));
            }
            #[cfg(feature = "djvu")]
            Some(FileKind::DjVu) => Content::DjVu(djvu::Pages::new(&bytes)?.into()),
            #[cfg(not(feature = "djvu"))]
            Some(FileKind::DjVu) => {
                let cause = "this build reads no DjVu; convert it with ddjvu -format=pdf";
                return Err(Error::Unreadable(cause.into()));
            }
            Some(FileKind::Package | FileKind::Zip) => {
                Content::Ebook(ebook::Pages::of_archive(bytes)?)
            }
            Some(FileKind::Html) => Content::Ebook(ebook::Pages::of_html(&bytes, neighbours)?),
            Some(FileKind::Unsupported(format)) => return Err(format.refusal()),
            _ if bytes.is_empty() => return Err(Error::Unreadable("the file is empty".into())),
            _ => {
                let formats = "JPEG, JPEG 2000, PNG, WebP, TIFF, BMP, GIF, HEIC, PDF, DjVu, CBZ, \
                    EPUB, HTML, DOCX and ODT";
                return Err(Error::Unreadable(format!(
                    "not a picture or a document ({formats} are read)"
                )));
            }
        };
        Self::of(content)
    }

    /// A plain text as the pages of a book.
    pub(crate) fn of_text(bytes: &[u8]) -> Result<Self> {
        Self::of(Content::Ebook(ebook::Pages::of_plain_text(bytes)?))
    }

    fn of(content: Content) -> Result<Self> {
        let document = Self { name: String::new(), content };
        if document.page_count() > MAX_PAGES {
            return Err(Error::TooLarge(format!("it has more than {MAX_PAGES} pages; split it")));
        }
        Ok(document)
    }

    /// The same document under the name that its findings will give as their source.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    /// How many pages there are.
    pub fn page_count(&self) -> usize {
        match &self.content {
            Content::Picture(_) => 1,
            #[cfg(feature = "djvu")]
            Content::DjVu(pages) => pages.count(),
            Content::Ebook(pages) => pages.count(),
            Content::Heic(pages) => pages.count(),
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
        let count = self.page_count();
        if !(1..=count).contains(&number) {
            return Err(Error::Invalid(format!("there is no page {number}: the last is {count}")));
        }
        let mut page = match &self.content {
            Content::Picture(bytes) => raster::decode(bytes),
            #[cfg(feature = "djvu")]
            Content::DjVu(pages) => pages.render(number - 1),
            Content::Ebook(pages) => pages.page(number - 1),
            Content::Heic(pages) => pages.decode(number - 1),
            Content::Tiff(pages) => pages.decode(number - 1),
            #[cfg(feature = "pdf")]
            Content::Pdf(pages) => pages.render(number - 1),
        }?;
        page.source = Source::new(&self.name, Some(number));
        page.is_alone = count == 1;
        Ok(page)
    }
}
