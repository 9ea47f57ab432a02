//! Turns the bytes of files into upright pages and text, within limits.

#[cfg(feature = "djvu")]
mod djvu;
mod document;
mod ebook;
mod encoding;
mod fax;
pub(crate) mod file_kind;
pub(crate) mod flow;
mod heic;
mod jpeg;
mod jpeg_2000;
pub(crate) mod limits;
mod page;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "pdf")]
mod pdf_budget;
#[cfg(feature = "pdf")]
mod pdf_draw;
#[cfg(feature = "pdf")]
mod pdf_figures;
#[cfg(feature = "pdf")]
mod pdf_streams;
#[cfg(feature = "pdf")]
mod pdf_style;
#[cfg(feature = "pdf")]
mod pdf_text;
#[cfg(feature = "pdf")]
mod pdf_visible;
mod picture;
mod raster;
mod tiff;

pub use self::document::Document;
pub(crate) use self::ebook::workbook_rows;
pub(crate) use self::encoding::{check_text, decode_text};
pub use self::page::Page;
pub(crate) use self::page::{Figure, Letter};
