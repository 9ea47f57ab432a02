//! Takes a page's lines and captions from an e-book, or another document without a fixed layout.

use super::caption;
use super::caption_words::{number, side_to_move};
use super::glyphs;
use super::line::{Style, Symbol};
use crate::finding::Diagram;
use crate::input::flow::{Character, Side, Surroundings};

/// The sizes of type, near those in pixels of any scanned pages that stand among the text.
const TEXT_SIZE: f32 = 24.0;
const HEADING_SIZE: f32 = 36.0;

/// One line, which is a whole paragraph unless its author broke it.
pub(super) struct FlowLine {
    pub symbols: Vec<Symbol>,
    pub size: f32,
}

pub(super) fn lines(text: &[Character]) -> impl Iterator<Item = FlowLine> {
    text.split_inclusive(|own| own.symbol == '\n').map(|line| {
        let is_heading = line[0].look.is_heading;
        FlowLine {
            symbols: (0..line.len()).flat_map(|at| symbols(line, at)).collect(),
            size: if is_heading { HEADING_SIZE } else { TEXT_SIZE },
        }
    })
}

/// What the character at `at` stands for. Chess fonts put figurines and signs on odd characters.
fn symbols(line: &[Character], at: usize) -> Vec<Symbol> {
    let Character { symbol, look } = line[at];
    let before = at.checked_sub(1).map_or(' ', |before| line[before].symbol);
    let rest: String = line[at + 1..].iter().take(4).map(|next| next.symbol).collect();
    let is_odd = glyphs::is_private_use(symbol) || ('¢'..='§').contains(&symbol);
    let follows_move = matches!(before, '1'..='8' | '+' | '#' | '!' | '?');
    let is_promoted = before == '=' || matches!(before, '1' | '8');
    let text = match glyphs::evaluation_sign(symbol) {
        _ if symbol == '\n' => String::new(),
        _ if is_odd && (is_promoted || glyphs::could_follow_figurine(&rest)) => {
            glyphs::stand_in(symbol.into()).into()
        }
        _ if glyphs::is_private_use(symbol) => String::new(),
        Some(sign) if follows_move && !symbol.is_ascii() => format!(" {sign}"),
        _ => symbol.into(),
    };
    let style = Style {
        weight: if look.is_bold { Style::BOLD } else { Style::REGULAR },
        is_underlined: look.is_underlined,
        is_coloured: look.is_coloured,
    };
    text.chars().map(|symbol| Symbol { symbol, style, ..Symbol::default() }).collect()
}

/// Gives a picture's only diagram the captions that stand around the picture.
pub(crate) fn apply_captions(Surroundings { above, below }: &Surroundings, diagram: &mut Diagram) {
    let says_something = |lines: &[String]| lines.iter().any(|line| is_caption(line));
    let (are_above, are_below) =
        (says_something(&above.lines_at_end), says_something(&below.lines_at_end));
    // Where a series has captions on both sides, only the nearer of two lines is sure to be its own.
    let own = |side: &Side, is_here: bool, is_opposite: bool| match (is_here, is_opposite) {
        _ if !side.is_shared => side.lines.len(),
        (true, false) => side.lines.len(),
        (true, true) => side.lines.len() / 2,
        (false, _) => 0,
    };
    let above = &above.lines[..own(above, are_above, are_below)];
    let below = &below.lines[..own(below, are_below, are_above)];
    let mut lines: Vec<String> =
        diagram.caption.iter().flat_map(|own| own.lines()).map(Into::into).collect();
    lines.extend(above.iter().chain(below).filter(|line| is_caption(line)).cloned());
    caption::describe(diagram, &lines, None);
}

/// Whether a line gives a diagram's number or its side to move.
fn is_caption(line: &str) -> bool {
    number(line).is_some() || side_to_move(line).is_some()
}
