//! Takes a page's lines from a PDF's text layer.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::glyphs;
use super::layout::{self, Group};
use super::line::{Block, Item, Style, Symbol, TextLine};
use super::order;
use crate::input::Letter;
use crate::vision::{Bounds, Quad, median};

/// In heights of a capital: the least gap between words, and between the cells of a table.
const WORD_GAP: f32 = 0.2;
const WIDE_GAP: f32 = 1.5;
/// A figurine stands closer than this to the rest of its move.
const FIGURINE_GAP: f32 = 0.5;
/// In squares: a diagram font is set as large as one, and a caption in the same font far smaller.
const LOWEST_FRAME: f32 = 0.62;
/// The order in which a PDF draws its text is used unless its move numbers follow on less often
/// than this, compared with the order that the layout suggests.
const DRAWING_ORDER_TRUST: f32 = 0.9;

/// The lines and diagrams of each block, in reading order.
pub(super) fn blocks(letters: &[Letter], diagrams: &[Quad]) -> Vec<Block> {
    let letters = without_diagrams(letters, diagrams);
    let fonts = Fonts::of(&letters);
    let heights = letters.iter().map(|letter| letter.bounds.height());
    let capital = median(heights).unwrap_or(20.0).max(2.0);
    let marks: Vec<Bounds> =
        diagrams.iter().map(Bounds::of).chain(letters.iter().map(|letter| letter.bounds)).collect();
    let item = |mut group: Group| {
        if group.marks[0] < diagrams.len() {
            return Item::Diagram(group.marks[0]);
        }
        group.marks.sort_by(|&a, &b| marks[a].left.total_cmp(&marks[b].left));
        let line: Vec<&Letter> =
            group.marks.iter().map(|&at| letters[at - diagrams.len()]).collect();
        let symbols = Line { letters: &line, fonts: &fonts }.symbols();
        Item::Line(TextLine { bounds: group.bounds, symbols, lattices: Vec::new(), certainty: 1.0 })
    };
    let items = |blocks: Vec<Vec<Group>>| -> Vec<Block> {
        blocks.into_iter().map(|groups| groups.into_iter().map(item).collect()).collect()
    };
    let by_layout = items(layout::blocks(&marks, diagrams.len(), capital));
    let Some(as_drawn) = order::as_drawn(&marks, diagrams.len(), capital).map(items) else {
        return by_layout;
    };
    let [drawn, laid_out] = [&as_drawn, &by_layout].map(|blocks| order::following_numbers(blocks));
    if drawn as f32 >= DRAWING_ORDER_TRUST * laid_out as f32 { as_drawn } else { by_layout }
}

/// Leaves out what draws a diagram: its font's letters, frame included, and its coordinates.
fn without_diagrams<'a>(letters: &'a [Letter], diagrams: &[Quad]) -> Vec<&'a Letter> {
    let is_in = |areas: &[Quad], letter: &Letter| {
        areas.iter().any(|area| area.contains(letter.bounds.centre()))
    };
    let marks: Vec<Bounds> = letters.iter().map(|letter| letter.bounds).collect();
    let is_of_board = layout::of_boards(&marks, diagrams);
    let frame = |board: &Quad| Quad::rectangle(-0.2, -0.2, 1.2, 1.2).map(|at| board.at(at.x, at.y));
    let frames: Vec<Quad> = diagrams.iter().map(frame).collect();
    let on_boards = letters.iter().filter(|letter| is_in(diagrams, letter));
    let diagram_fonts: FxHashSet<usize> = on_boards.map(|letter| letter.font).collect();
    let is_frame = |letter: &Letter| {
        let is_around = |(frame, board): (&Quad, &Quad)| {
            let square = board.width() / 8.0;
            frame.contains(letter.bounds.centre()) && letter.bounds.height() > LOWEST_FRAME * square
        };
        diagram_fonts.contains(&letter.font) && frames.iter().zip(diagrams).any(is_around)
    };
    let off_boards = letters.iter().zip(is_of_board).filter(|(_, is_of_board)| !is_of_board);
    off_boards.map(|(letter, _)| letter).filter(|letter| !is_frame(letter)).collect()
}

/// What a page shows of each of its fonts.
struct Fonts(FxHashMap<usize, Font>);

struct Font {
    /// The usual width of its strokes. Single glyphs vary too much to tell bold from regular.
    weight: f32,
    /// Whether it draws digits or many letters, which a font of chess symbols does not.
    is_text: bool,
}

impl Fonts {
    fn of(letters: &[&Letter]) -> Self {
        /// A font with more different glyphs on a page is one of text, unless this share are figurines.
        const MOST_SYMBOLS: usize = 7;
        const FIGURINE_SHARE: f32 = 0.2;
        let mut by_font: FxHashMap<usize, Vec<&Letter>> = FxHashMap::default();
        for &letter in letters {
            by_font.entry(letter.font).or_default().push(letter);
        }
        let font = |mut own: Vec<&Letter>| {
            own.sort_by_key(|letter| letter.code);
            own.dedup_by_key(|letter| letter.code);
            let has_digit = own.iter().any(|letter| letter.text.starts_with(char::is_numeric));
            let weight = median(own.iter().map(|letter| letter.stroke)).unwrap_or_default();
            let has_figurines = own.iter().filter(|letter| letter.is_pictorial).count() as f32
                >= FIGURINE_SHARE * own.len() as f32;
            Font { weight, is_text: has_digit || own.len() > MOST_SYMBOLS && !has_figurines }
        };
        let mut fonts =
            Self(by_font.into_iter().map(|(number, own)| (number, font(own))).collect());
        // If a PDF draws its glyphs one by one, its fonts may not be known, and each looks like one of symbols.
        let in_text = letters.iter().filter(|letter| fonts.get(letter).is_text).count();
        if 2 * in_text < letters.len() {
            for font in fonts.0.values_mut() {
                font.is_text = true;
            }
        }
        fonts
    }

    fn get(&self, letter: &Letter) -> &Font {
        &self.0[&letter.font]
    }
}

/// The letters of one line, from left to right.
struct Line<'a> {
    letters: &'a [&'a Letter],
    fonts: &'a Fonts,
}

impl Line<'_> {
    fn symbols(&self) -> Vec<Symbol> {
        let mut symbols: Vec<Symbol> = Vec::new();
        let mut after_figurine = false;
        for (at, letter) in self.letters.iter().enumerate() {
            let leads_move = self.leads_move(at);
            let meets_word = symbols.last().is_some_and(|last| last.symbol.is_alphanumeric());
            if at > 0 && !after_figurine {
                let spaces = self.spaces_before(at).max(usize::from(leads_move && meets_word));
                symbols.extend(std::iter::repeat_n(Symbol::space(), spaces));
            }
            after_figurine = leads_move;
            let style = Style {
                weight: self.fonts.get(letter).weight,
                is_underlined: letter.is_underlined,
                is_coloured: letter.is_coloured,
            };
            let place = letter.bounds.quad();
            let text = self.text(at, leads_move);
            symbols.extend(text.chars().map(|symbol| Symbol { symbol, style, place }));
        }
        symbols
    }

    /// What the letter at `at` stands for.
    fn text(&self, at: usize, leads_move: bool) -> String {
        let letter = self.letters[at];
        let symbol = letter.text.chars().next();
        if symbol.is_some_and(|symbol| ('♔'..='♟').contains(&symbol)) {
            return letter.text.clone();
        }
        if leads_move || self.is_promoted_piece(at) {
            return glyphs::stand_in(symbol.map_or(letter.code, u32::from)).into();
        }
        match symbol {
            None => String::new(),
            Some(symbol) if glyphs::is_private_use(symbol) => String::new(),
            Some('X') if self.is_symbol(at) => "x".into(),
            Some('ﬀ'..='ﬆ') => letter.text.nfkc().collect(),
            Some(symbol) => match glyphs::evaluation_sign(symbol) {
                // The space keeps `+` and `-+` apart.
                Some(sign) if self.is_evaluation(at) => format!(" {sign}"),
                _ => letter.text.clone(),
            },
        }
    }

    /// The gap before the letter at `at`, in heights of a capital.
    fn gap_before(&self, at: usize) -> f32 {
        match (at.checked_sub(1), self.letters.get(at)) {
            (Some(before), Some(letter)) => {
                (letter.bounds.left - self.letters[before].bounds.right) / letter.bounds.height()
            }
            _ => f32::MAX,
        }
    }

    fn spaces_before(&self, at: usize) -> usize {
        let gap = self.gap_before(at);
        if gap > WIDE_GAP {
            2
        } else {
            usize::from(gap > WORD_GAP || self.letters[at].follows_space)
        }
    }

    /// Whether the letter is of a font of symbols, and stands beside text.
    fn is_symbol(&self, at: usize) -> bool {
        let is_text = |letter: &&Letter| self.fonts.get(letter).is_text;
        let near = &self.letters[at.saturating_sub(2)..self.letters.len().min(at + 3)];
        !is_text(&self.letters[at]) && near.iter().any(is_text)
    }

    /// Whether the letter is a figurine that starts a move.
    fn leads_move(&self, at: usize) -> bool {
        let letter = self.letters[at];
        let is_punctuation =
            |symbol: char| "–—“„‘«×†.([…→↔".contains(symbol) || symbol.is_numeric();
        let is_in_move = self.gap_before(at) < WORD_GAP
            && !self.letters[at - 1].text.starts_with(['.', '…', '(', '['])
            && letter.text.starts_with(|symbol| matches!(symbol, 'X' | 'x' | 'a'..='h'));
        let is_odd_character =
            !letter.text.starts_with(|symbol: char| symbol.is_ascii() || symbol.is_alphabetic());
        let is_of_text = is_in_move
            || letter
                .text
                .starts_with(|symbol: char| symbol == 'X' || symbol.is_ascii_punctuation());
        let is_figurine =
            letter.is_pictorial || !is_of_text && (is_odd_character || self.is_symbol(at));
        let rest: String = self.letters[at + 1..].iter().take(4).map(|next| &*next.text).collect();
        is_figurine
            && !letter.text.starts_with(is_punctuation)
            && self.gap_before(at + 1) < FIGURINE_GAP
            && glyphs::could_follow_figurine(&rest)
    }

    fn is_promoted_piece(&self, at: usize) -> bool {
        let letter = self.letters[at];
        self.gap_before(at) < FIGURINE_GAP
            && matches!(self.letters[at - 1].text.as_str(), "=" | "8" | "1")
            && (letter.is_pictorial
                || self.is_symbol(at) && letter.text.starts_with(['Q', 'R', 'B']))
    }

    /// Whether the letter stands where a sign would, and is no ordinary text there.
    fn is_evaluation(&self, at: usize) -> bool {
        let ends_move = |symbol: char| matches!(symbol, '1'..='8' | '+' | '†' | '#' | '!' | '?');
        let follows_move =
            self.gap_before(at) < WORD_GAP && self.letters[at - 1].text.starts_with(ends_move);
        let starts_word = self.gap_before(at + 1) < WORD_GAP
            && self.letters[at + 1].text.starts_with(char::is_alphanumeric);
        // A font of which a page shows few letters passes for one of symbols.
        let ends_word = self.gap_before(at) < WORD_GAP
            && self.letters[at - 1].font == self.letters[at].font
            && self.letters[at - 1].text.starts_with(char::is_alphabetic);
        let is_outline_label = at == 0 && self.letters.get(1).is_some_and(|next| next.text == ")");
        if self.letters[at].text.is_ascii() {
            self.is_symbol(at) && !starts_word && !ends_word && !is_outline_label
        } else {
            follows_move || self.is_symbol(at) && !starts_word
        }
    }
}
