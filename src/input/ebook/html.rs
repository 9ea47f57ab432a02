//! The text and pictures of a web page, or of a chapter of an EPUB.

use rustc_hash::FxHashMap;
use simplecss::StyleSheet;

use super::files::resolve;
use super::markup::{self, Element, Node};
use super::style::Style;
use super::text::Text;
use crate::finding::error::{Error, Result};
use crate::input::flow::Look;

/// Adds the page `html`, which is the file `name`.
pub(super) fn read(text: &mut Text, name: &str, html: &[u8]) -> Result<()> {
    let root = markup::html(html)?;
    let mut css = String::new();
    let links = root.all("link");
    for link in links.iter().filter(|link| link.attribute("rel") == Some("stylesheet")) {
        match text.files.markup(&resolve(name, link.attribute("href").unwrap_or_default())) {
            Ok(bytes) => css += &String::from_utf8_lossy(&bytes),
            Err(error @ Error::TooLarge(_)) => return Err(error),
            Err(error) => log::debug!("a style sheet is left out: {error}"),
        }
    }
    css.extend(root.all("style").into_iter().map(Element::text));
    let sheet = StyleSheet::parse(&css);
    let mut walk = Walk { text, name, sheet, css_bytes: css.len(), styles: FxHashMap::default() };
    walk.children(&root, Look::default(), false)?;
    text.end_paragraph();
    Ok(())
}

struct Walk<'a, 'f> {
    text: &'a mut Text<'f>,
    name: &'a str,
    sheet: StyleSheet<'a>,
    css_bytes: usize,
    /// What the sheet says of each name and class.
    styles: FxHashMap<(&'a str, &'a str), Style>,
}

impl<'a> Walk<'a, '_> {
    fn children(&mut self, parent: &'a Element, look: Look, keeps_lines: bool) -> Result<()> {
        let is_numbered =
            parent.name == "ol" && matches!(parent.attribute("type"), None | Some("1"));
        let number_in = |element: &Element, name| element.attribute(name)?.parse::<u32>().ok();
        let mut number = number_in(parent, "start").unwrap_or(1);
        for child in &parent.children {
            match child {
                Node::Text(words) if keeps_lines => self.text.add_lines(words, look)?,
                Node::Text(words) => self.text.add(words, look)?,
                Node::Element(element) => {
                    if is_numbered && element.name == "li" {
                        number = number_in(element, "value").unwrap_or(number);
                        self.text.number_item(&format!("{number}."));
                        number = number.saturating_add(1);
                    }
                    self.element(element, look, keeps_lines)?;
                }
            }
        }
        Ok(())
    }

    fn element(&mut self, element: &'a Element, outer: Look, keeps_lines: bool) -> Result<()> {
        let look = self.look(element, outer)?;
        let name = element.name.as_str();
        if look.is_hidden || matches!(name, "title" | "script" | "style" | "template" | "nav") {
            return Ok(());
        }
        let is_paragraph = look.is_heading != outer.is_heading
            || matches!(name, "p" | "pre" | "blockquote" | "table" | "ol" | "ul" | "hr");
        let is_line = matches!(
            name,
            "div" | "li" | "dt" | "dd" | "center" | "section" | "article" | "figure" | "figcaption"
        );
        match name {
            "br" => self.text.break_line(),
            "tr" => self.text.start_row(),
            "td" | "th" => self.text.start_cell(),
            "img" | "image" => {
                if let Some(link) = element.attribute("src").or(element.attribute("href")) {
                    self.text.add_picture(resolve(self.name, link), look)?;
                }
            }
            _ if is_paragraph => self.text.start_paragraph(),
            _ if is_line => self.text.end_line(),
            _ => {}
        }
        self.children(element, look, keeps_lines || name == "pre")?;
        if is_paragraph {
            self.text.end_paragraph();
        } else if is_line {
            self.text.end_line();
        }
        Ok(())
    }

    fn look(&mut self, element: &'a Element, mut look: Look) -> Result<Look> {
        /// Trying a sheet on an element is as much work as parsing this share of it.
        const BYTES_PER_WORK: usize = 64;
        match element.name.as_str() {
            "b" | "strong" | "th" => look.is_bold = true,
            "u" => look.is_underlined = true,
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                look.is_bold = true;
                look.is_heading = true;
            }
            _ => {}
        }
        let key = (element.name.as_str(), element.attribute("class").unwrap_or_default());
        if !self.styles.contains_key(&key) {
            self.text.files.spend(self.css_bytes / BYTES_PER_WORK)?;
            self.styles.insert(key, Style::from_rules(&self.sheet, element));
        }
        let mut own = Style::inline(element.attribute("style").unwrap_or_default());
        if let Some(colour) = element.attribute("color") {
            own.set("color", colour);
        }
        Ok(own.applied_to(self.styles[&key].applied_to(look)))
    }
}
