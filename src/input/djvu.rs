//! The pages of a DjVu, which are read as scans.

use djvu_rs::DjVuDocument;
use djvu_rs::djvu_render::{RenderOptions, RenderRequest};

use super::limits::check_size;
use super::page::Page;
use super::picture::{self, damaged};
use crate::finding::error::Result;

const NAME: &str = "DjVu";
/// A page is rendered at no more than this many pixels a side. Scans of 600 dots an inch have more
/// than any reader needs.
const LONGEST_SIDE: u32 = 3600;

pub(super) struct Pages(DjVuDocument);

impl Pages {
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let document = DjVuDocument::parse(bytes).map_err(|error| damaged(NAME, error))?;
        if document.page_count() == 0 {
            return Err(damaged(NAME, "it has no pages"));
        }
        Ok(Self(document))
    }

    pub fn count(&self) -> usize {
        self.0.page_count()
    }

    pub fn render(&self, index: usize) -> Result<Page> {
        let page = self.0.page(index).map_err(|error| damaged(NAME, error))?;
        let (width, height) = (u32::from(page.width()), u32::from(page.height()));
        check_size(width, height)?;
        let own_side = width.max(height);
        let side = own_side.min(LONGEST_SIDE);
        let request = RenderRequest::new(RenderOptions::fit_to_box(page, side, side));
        let pixmap = request.pixmap(page);
        page.evict_render_cache();
        let pixmap = pixmap.map_err(|error| damaged(NAME, error))?;
        let picture = picture::from_samples(NAME, (pixmap.width, pixmap.height), 4, pixmap.data)?;
        Page::reduced(picture, own_side as f32 / side as f32)
    }
}
