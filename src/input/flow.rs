//! The text of a document whose pages have no fixed layout, such as an e-book.

/// How a character is set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub is_bold: bool,
    pub is_underlined: bool,
    pub is_coloured: bool,
    pub is_heading: bool,
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Character {
    /// A picture no larger than a letter is a private-use character, the same wherever it recurs.
    pub symbol: char,
    pub look: Look,
}

/// What one page of such a document holds.
#[derive(Clone, Debug)]
pub(crate) enum Flow {
    /// A line feed ends a line, and an empty line a paragraph. Two spaces stand for a wide gap.
    Text(Vec<Character>),
    /// A picture within the text, which is the page's own.
    Picture(Box<Surroundings>),
}

/// The short lines around a picture, which may be its captions.
///
/// A series is pictures with nothing but short lines between them. Its two ends show whether its
/// captions stand above or below.
#[derive(Clone, Debug, Default)]
pub(crate) struct Surroundings {
    pub above: Side,
    pub below: Side,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Side {
    /// The nearest first.
    pub lines: Vec<String>,
    /// Whether another picture stands beyond them, to which they may belong.
    pub is_shared: bool,
    /// The lines on this side of the whole series.
    pub lines_at_end: Vec<String>,
}
