//! E-books and documents: EPUB, HTML, DOCX, ODT and CBZ, as their text and pictures in order.

mod docx;
mod epub;
mod files;
mod html;
mod markup;
mod odt;
mod pages;
mod style;
mod text;
mod workbook;

pub(crate) use self::files::Neighbours;
pub(super) use self::pages::Pages;
pub(crate) use self::workbook::workbook_rows;
