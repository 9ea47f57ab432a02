//! The little of a style that marks a main line or a heading, and how CSS says it.

use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

use super::markup::Element;
use crate::input::flow::Look;

/// What a style says. What it leaves open is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub is_bold: Option<bool>,
    pub is_underlined: Option<bool>,
    pub is_coloured: Option<bool>,
    pub is_heading: Option<bool>,
    pub is_hidden: Option<bool>,
}

impl Style {
    pub fn applied_to(self, look: Look) -> Look {
        Look {
            is_bold: self.is_bold.unwrap_or(look.is_bold),
            is_underlined: self.is_underlined.unwrap_or(look.is_underlined),
            is_coloured: self.is_coloured.unwrap_or(look.is_coloured),
            is_heading: self.is_heading.unwrap_or(look.is_heading),
            is_hidden: self.is_hidden.unwrap_or(look.is_hidden),
        }
    }

    /// Takes in one property. OpenDocument's have much the same names and values.
    pub fn set(&mut self, property: &str, value: &str) {
        /// The lightest numeric weight that stands out from regular type.
        const SEMIBOLD: u16 = 600;
        let value = value.trim().to_ascii_lowercase();
        match property.to_ascii_lowercase().as_str() {
            "font-weight" => {
                let is_heavy = value.parse().is_ok_and(|weight: u16| weight >= SEMIBOLD);
                self.is_bold = Some(is_heavy || value.starts_with("bold"));
            }
            "font" => self.is_bold = Some(value.contains("bold")),
            "text-decoration" => self.is_underlined = Some(value.contains("underline")),
            "text-underline-style" => self.is_underlined = Some(value != "none"),
            "color" => self.is_coloured = Some(is_colour(&value)),
            "display" if value == "none" => self.is_hidden = Some(true),
            _ => {}
        }
    }

    fn set_all<'a>(&mut self, declarations: impl IntoIterator<Item = Declaration<'a>>) {
        for Declaration { name, value, .. } in declarations {
            self.set(name, value);
        }
    }

    /// The style in a `style` attribute.
    pub fn inline(declarations: &str) -> Self {
        let mut style = Self::default();
        style.set_all(DeclarationTokenizer::from(declarations));
        style
    }

    /// What the rules of `sheet` say of an element by its own name and attributes.
    pub fn from_rules(sheet: &StyleSheet, element: &Element) -> Self {
        let mut style = Self::default();
        for rule in sheet.rules.iter().filter(|rule| rule.selector.matches(&Alone(element))) {
            style.set_all(rule.declarations.iter().copied());
        }
        style
    }
}

/// Whether a colour, by name or in hexadecimal, is other than black or grey.
fn is_colour(value: &str) -> bool {
    /// Of 15, in the leading digit of each channel.
    const LEAST_SPREAD: u32 = 4;
    const NAMES: [&str; 8] = ["red", "blue", "green", "navy", "maroon", "purple", "brown", "teal"];
    let digits: Option<Vec<u32>> =
        value.trim_start_matches('#').chars().map(|digit| digit.to_digit(16)).collect();
    match digits.as_deref() {
        Some(&[red, green, blue] | &[red, _, green, _, blue, _]) => {
            red.max(green).max(blue) - red.min(green).min(blue) >= LEAST_SPREAD
        }
        _ => NAMES.iter().any(|name| value.ends_with(name)),
    }
}

/// An element without its context, so that all with one name and class have one style.
struct Alone<'a>(&'a Element);

impl simplecss::Element for Alone<'_> {
    fn parent_element(&self) -> Option<Self> {
        None
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        None
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.name.eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        name == "class" && self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass<'_>) -> bool {
        false
    }
}
