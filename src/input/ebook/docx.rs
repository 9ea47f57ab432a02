//! The text and pictures of a Word document.

use rustc_hash::FxHashMap;

use super::files::{Files, resolve};
use super::markup::{self, Element};
use super::style::Style;
use super::text::Text;
use crate::finding::error::{Error, Result};
use crate::input::flow::Look;

pub(super) const MARK: &str = "word/document.xml";

/// A style may be based on this many others in turn, which also ends one that is based on itself.
const MOST_BASES: usize = 10;

pub(super) fn read(text: &mut Text) -> Result<()> {
    let files = text.files;
    let document = markup::xml(&files.markup(MARK)?)?;
    let styles = optional(files, "word/styles.xml")?;
    let links = optional(files, "word/_rels/document.xml.rels")?;
    let numbering = optional(files, "word/numbering.xml")?;
    let mut walk = Walk {
        text,
        styles: by_attribute(styles.all("style"), "styleId"),
        links: by_attribute(links.all("Relationship"), "Id"),
        lists: by_attribute(numbering.all("num"), "numId"),
        list_styles: by_attribute(numbering.all("abstractNum"), "abstractNumId"),
        next_numbers: FxHashMap::default(),
    };
    walk.element(&document, Look::default())
}

/// A part that a plain document may lack.
fn optional(files: &Files, name: &str) -> Result<Element> {
    match files.markup(name) {
        Ok(bytes) => markup::xml(&bytes),
        Err(error @ Error::TooLarge(_)) => Err(error),
        Err(_) => Ok(Element::default()),
    }
}

type Index<'a> = FxHashMap<&'a str, &'a Element>;

fn by_attribute<'a>(elements: Vec<&'a Element>, name: &str) -> Index<'a> {
    elements.into_iter().filter_map(|element| Some((element.attribute(name)?, element))).collect()
}

/// The value of a property, such as `<w:b w:val="0"/>`.
fn value<'a>(properties: &'a Element, name: &str) -> Option<&'a str> {
    properties.child(name).map(|property| property.attribute("val").unwrap_or_default())
}

/// What the properties of a run say.
fn style(properties: &Element) -> Style {
    let switch = |name| value(properties, name).map(|on| !matches!(on, "0" | "false" | "none"));
    let mut style = Style {
        is_bold: switch("b"),
        is_underlined: switch("u"),
        is_hidden: switch("vanish"),
        ..Style::default()
    };
    if let Some(colour) = value(properties, "color") {
        style.set("color", colour);
    }
    style
}

struct Walk<'a, 'f> {
    text: &'a mut Text<'f>,
    styles: Index<'a>,
    links: Index<'a>,
    lists: Index<'a>,
    list_styles: Index<'a>,
    /// For each list and level.
    next_numbers: FxHashMap<(&'a str, &'a str), u32>,
}

impl<'a> Walk<'a, '_> {
    fn element(&mut self, element: &'a Element, mut look: Look) -> Result<()> {
        match element.name.as_str() {
            // Properties, tracked deletions, and the second form of something that is given twice.
            "pPr" | "rPr" | "del" | "moveFrom" | "Fallback" => return Ok(()),
            "p" => look = self.start_paragraph(element.child("pPr")),
            "r" if let Some(properties) = element.child("rPr") => {
                look = self.in_style(value(properties, "rStyle"), look);
                look = style(properties).applied_to(look);
            }
            "t" => self.text.add(&element.text(), look)?,
            "noBreakHyphen" => self.text.add("-", look)?,
            "sym" => {
                let code =
                    element.attribute("char").and_then(|hex| u32::from_str_radix(hex, 16).ok());
                self.text.add(&String::from_iter(code.and_then(char::from_u32)), look)?;
            }
            "tab" => self.text.add_gap(),
            "br" | "cr" => self.text.break_line(),
            "tr" => self.text.start_row(),
            "tc" => self.text.start_cell(),
            "blip" | "imagedata" => {
                let id =
                    ["embed", "link", "id"].into_iter().find_map(|name| element.attribute(name));
                if let Some(link) = id.and_then(|id| self.links.get(id)?.attribute("Target")) {
                    self.text.add_picture(resolve(MARK, link), look)?;
                }
            }
            _ => {}
        }
        for child in element.elements() {
            self.element(child, look)?;
        }
        if element.name == "p" {
            self.text.end_paragraph();
        }
        Ok(())
    }

    fn start_paragraph(&mut self, properties: Option<&'a Element>) -> Look {
        self.text.start_paragraph();
        let Some(properties) = properties else { return Look::default() };
        let style = value(properties, "pStyle");
        let of_style = || self.styles.get(style?)?.child("pPr")?.child("numPr");
        if let Some(label) =
            properties.child("numPr").or_else(of_style).and_then(|at| self.label(at))
        {
            self.text.number_item(&label);
        }
        self.in_style(style, Look::default())
    }

    /// `look` with a named style and those that it is based on.
    fn in_style(&self, name: Option<&str>, mut look: Look) -> Look {
        let named = |name: Option<&str>| self.styles.get(name?).copied();
        let bases = std::iter::successors(named(name), |own| named(value(own, "basedOn")));
        for own in bases.take(MOST_BASES).collect::<Vec<_>>().into_iter().rev() {
            look = own.child("rPr").map(style).unwrap_or_default().applied_to(look);
            look.is_heading |= own.child("pPr").and_then(|all| all.child("outlineLvl")).is_some();
        }
        look
    }

    /// Counts an item of a list, and gives its label if that is a number.
    fn label(&mut self, place: &'a Element) -> Option<String> {
        /// Word's lists have nine levels, among a few other properties.
        const MOST_PROPERTIES: usize = 32;
        let (id, depth) = (value(place, "numId")?, value(place, "ilvl").unwrap_or("0"));
        let at_depth = |parent: &'a Element| {
            let mut levels = parent.elements().take(MOST_PROPERTIES);
            levels.find(|level| level.attribute("ilvl") == Some(depth))
        };
        let list = self.lists.get(id)?;
        let level = at_depth(self.list_styles.get(value(list, "abstractNumId")?)?)?;
        if value(level, "numFmt")? != "decimal" {
            return None;
        }
        let start = at_depth(list).and_then(|own| value(own, "startOverride"));
        let start = start.or(value(level, "start")).and_then(|start| start.parse().ok());
        let next = self.next_numbers.entry((id, depth)).or_insert(start.unwrap_or(1));
        let number = std::mem::replace(next, next.saturating_add(1));
        let has_bracket = value(level, "lvlText").is_some_and(|form| form.ends_with(')'));
        Some(format!("{number}{}", if has_bracket { ')' } else { '.' }))
    }
}
