//! The chapters of an EPUB, in reading order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::resolve;
use super::html;
use super::markup::{self, Element};
use super::text::Text;
use crate::finding::error::{Error, Result};
use crate::input::flow::Look;

pub(super) const MARK: &str = "META-INF/container.xml";

pub(super) fn read(text: &mut Text) -> Result<()> {
    let files = text.files;
    let container = markup::xml(&files.markup(MARK)?)?;
    let first = container.all("rootfile").first().and_then(|file| file.attribute("full-path"));
    let name = first.ok_or_else(|| Error::Unreadable("the EPUB names no contents".into()))?;
    let package = markup::xml(&files.markup(name)?)?;
    let items: FxHashMap<_, &Element> =
        package.all("item").into_iter().map(|item| (item.attribute("id"), item)).collect();
    let locked = locked_files(text);
    for reference in package.all("itemref") {
        let Some(item) = items.get(&reference.attribute("idref")) else { continue };
        let chapter = resolve(name, item.attribute("href").unwrap_or_default());
        if locked.contains(&chapter) {
            return Err(Error::Unreadable("the EPUB is protected against copying (DRM)".into()));
        }
        if item.attribute("media-type").is_some_and(|kind| kind.starts_with("image/")) {
            text.add_picture(chapter, Look::default())?;
        } else {
            html::read(text, &chapter, &files.markup(&chapter)?)?;
        }
    }
    Ok(())
}

/// The files that are encrypted. In a book without DRM, those are at most its fonts.
fn locked_files(text: &Text) -> FxHashSet<String> {
    let list = text.files.markup("META-INF/encryption.xml").and_then(|bytes| markup::xml(&bytes));
    let list = list.unwrap_or_default();
    let links = list.all("CipherReference").into_iter().filter_map(|file| file.attribute("URI"));
    links.map(|link| resolve("", link)).collect()
}
