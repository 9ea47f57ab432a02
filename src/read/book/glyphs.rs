//! The glyphs of chess fonts, which stand on arbitrary characters: figurines and evaluation signs.

use crate::chess::notation::symbols::fold;

/// Until legality has told which piece it is, a figurine waits in this private-use plane.
const STAND_INS: u32 = 0xF0000;

/// The stand-in for the figurine that a font draws for the character `code`.
pub(super) fn stand_in(code: u32) -> char {
    char::from_u32(STAND_INS + code % 0xFFFE).unwrap_or('_')
}

/// The character that a stand-in was made from.
pub(super) fn behind_stand_in(symbol: char) -> Option<char> {
    char::from_u32(u32::from(symbol).checked_sub(STAND_INS)?)
}

/// Whether `text` starts like the rest of a piece's move.
pub(super) fn could_follow_figurine(text: &str) -> bool {
    let text: Vec<char> = text.chars().map(fold).collect();
    let is_origin_or_link =
        |symbol: &char| matches!(symbol, 'a'..='h' | '1'..='8' | 'x' | 'X' | ':');
    let is_target_at = |at: usize| {
        matches!(text.get(at..at + 2), Some(['a'..='h', '1'..='8']))
            && text[..at].iter().all(is_origin_or_link)
    };
    (0..3).any(is_target_at) || text.starts_with(&['O', '-', 'O'])
}

/// The sign that a chess font draws for `symbol` after a move.
///
/// Letters are the layout of LaTeX's SkakNew, and the rest that of ChessBase's fonts and their kin.
pub(super) fn evaluation_sign(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        'f' | '²' => "⩲",
        'g' | '³' => "⩱",
        'c' => "±",
        'e' | 'µ' | 'μ' => "∓",
        'h' => "+-",
        'i' => "-+",
        'j' => "=",
        'k' | '÷' => "∞",
        'n' | '©' => "=∞",
        'A' | '‚' => "→",
        'C' | 'ƒ' => "↑",
        'D' => "⨀",
        'E' => "∆",
        'F' | '™' => "□",
        'T' => "⨁",
        'V' | '„' => "⇆",
        'b' | '¹' => "⌓",
        't' | '‰' => "⟳",
        _ => return None,
    })
}

/// Whether `symbol` means nothing outside its own font.
pub(super) fn is_private_use(symbol: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&symbol)
}
