//! The readers, which turn pages and text into findings.

pub(crate) mod book;
pub(crate) mod diagram;
mod look_alikes;
pub(crate) mod networks;
pub(crate) mod options;
pub(crate) mod page_result;
pub(crate) mod pixels;
pub(crate) mod players;
pub(crate) mod print;
pub(crate) mod route;
pub(crate) mod sheet;
pub(crate) mod text;
