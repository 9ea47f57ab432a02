//! The sizes past which an input is refused. `docs/limits.md` lists them.

use crate::finding::error::{Error, Result};

/// The most pixels that a picture may have. It admits the 200-megapixel cameras of phones.
pub(super) const MAX_PIXELS: u64 = 260_000_000;
/// The most pages that a document may have.
pub(super) const MAX_PAGES: usize = 10_000;
/// The most bytes of a text that is read in one piece.
pub(crate) const MAX_TEXT_BYTES: usize = 64 << 20;

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::Unreadable("the picture has no pixels".into())),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Error::TooLarge(format!(
            "{width}×{height} pixels is more than the limit of {} megapixels",
            MAX_PIXELS / 1_000_000
        ))),
    }
}
