//! The text and pictures of an OpenDocument text.

use rustc_hash::FxHashMap;

use super::files::resolve;
use super::markup::{self, Element, Node};
use super::style::Style;
use super::text::Text;
use crate::finding::error::{Error, Result};
use crate::input::flow::Look;

pub(super) const MARK: &str = "content.xml";

/// A style may have this many ancestors, which also ends one that is its own parent.
const MOST_PARENTS: usize = 10;

pub(super) fn read(text: &mut Text) -> Result<()> {
    let files = text.files;
    let manifest = files.markup("META-INF/manifest.xml").and_then(|bytes| markup::xml(&bytes));
    if manifest.is_ok_and(|manifest| !manifest.all("encryption-data").is_empty()) {
        return Err(Error::Unreadable("the document is protected by a password".into()));
    }
    let content = markup::xml(&files.markup(MARK)?)?;
    let common =
        files.markup("styles.xml").and_then(|bytes| markup::xml(&bytes)).unwrap_or_default();
    let named = |kind: &str| {
        let all = [common.all(kind), content.all(kind)].concat();
        all.into_iter().filter_map(|style| Some((style.attribute("name")?, style))).collect()
    };
    let mut walk =
        Walk { text, styles: named("style"), list_styles: named("list-style"), next_number: 1 };
    content.all("body").into_iter().try_for_each(|body| walk.element(body, Look::default()))
}

struct Walk<'a, 'f> {
    text: &'a mut Text<'f>,
    styles: FxHashMap<&'a str, &'a Element>,
    list_styles: FxHashMap<&'a str, &'a Element>,
    /// Where the latest numbered list left off.
    next_number: u32,
}

impl Walk<'_, '_> {
    fn element(&mut self, element: &Element, mut look: Look) -> Result<()> {
        let name = element.name.as_str();
        let is_paragraph = matches!(name, "p" | "h");
        if is_paragraph {
            look = Look { is_heading: name == "h", ..Look::default() };
            self.text.start_paragraph();
        }
        let has_text = is_paragraph || matches!(name, "span" | "a");
        if has_text {
            look = self.in_style(element.attribute("style-name"), look);
        }
        match name {
            "tracked-changes" | "annotation" | "note" | "table-of-content" => return Ok(()),
            "list" => return self.list(element, look),
            // Any further pictures in a frame stand in for the first, in simpler formats.
            "frame"
                if let Some(last) = element.all("image").last()
                    && element.child("text-box").is_none() =>
            {
                let link = last.attribute("href").unwrap_or_default();
                return self.text.add_picture(resolve(MARK, link), look);
            }
            "s" => self.text.add(" ", look)?,
            "tab" => self.text.add_gap(),
            "line-break" => self.text.break_line(),
            "table-row" => self.text.start_row(),
            "table-cell" => self.text.start_cell(),
            _ => {}
        }
        for child in &element.children {
            match child {
                Node::Text(words) if has_text => self.text.add(words, look)?,
                Node::Text(_) => {}
                Node::Element(child) => self.element(child, look)?,
            }
        }
        if is_paragraph {
            self.text.end_paragraph();
        }
        Ok(())
    }

    fn list(&mut self, list: &Element, look: Look) -> Result<()> {
        let style = list.attribute("style-name").and_then(|name| self.list_styles.get(name));
        let level = style.and_then(|style| style.elements().next());
        let level = level.filter(|level| level.attribute("num-format") == Some("1"));
        let start_of = |element: &Element| element.attribute("start-value")?.parse::<u32>().ok();
        let goes_on = list.attribute("continue-numbering") == Some("true")
            || list.attribute("continue-list").is_some();
        let mut number =
            if goes_on { self.next_number } else { level.and_then(start_of).unwrap_or(1) };
        for item in list.elements() {
            if let Some(level) = level
                && item.name == "list-item"
            {
                number = start_of(item).unwrap_or(number);
                let suffix = if level.attribute("num-suffix") == Some(")") { ')' } else { '.' };
                self.text.number_item(&format!("{number}{suffix}"));
                number = number.saturating_add(1);
                self.next_number = number;
            }
            self.element(item, look)?;
        }
        Ok(())
    }

    /// `look` with a named style and its ancestors.
    fn in_style(&self, name: Option<&str>, mut look: Look) -> Look {
        let named = |name: Option<&str>| self.styles.get(name?).copied();
        let line =
            std::iter::successors(named(name), |own| named(own.attribute("parent-style-name")));
        let line: Vec<&Element> = line.take(MOST_PARENTS).collect();
        for properties in line.iter().rev().filter_map(|own| own.child("text-properties")) {
            let mut style = Style::default();
            for property in ["font-weight", "text-underline-style", "color", "display"] {
                if let Some(value) = properties.attribute(property) {
                    style.set(property, value);
                }
            }
            look = style.applied_to(look);
        }
        look
    }
}
