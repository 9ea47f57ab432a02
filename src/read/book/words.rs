//! Finds the words of a book that may be moves.

use std::ops::Range;

use shakmaty::Color;

use super::piece_list::LONGEST_LIST_GAP;
use super::volume::Volume;
use super::word::{ListedPiece, Looks, Notation, Word};
use super::{brackets, glyphs, runs};
use crate::chess::notation::symbols::fold;
use crate::chess::notation::words;
use crate::read::text::{self, Kind, Token, Written, heading};

/// A result ends a game if no more words of prose than this stand between it and the last move.
const WORDS_BEFORE_RESULT: usize = 4;
/// So many characters before a move are searched for a puzzle's number, or for a word like "threat".
const LEAD_IN: usize = 160;
/// So many characters after a move are searched for words such as "Black resigns".
const CLOSING_SENTENCE: usize = 60;
/// After so many words of prose, a move without a number seldom goes on with the line before.
const FAR: usize = 16;
/// What stands between two moves of one side if the reply does not matter.
const ANY_REPLY: [&str; 14] = [
    "and",
    "and then",
    "followed by",
    "any",
    "&",
    "en",
    "und",
    "nebst",
    "et",
    "puis",
    "y",
    "e",
    "och",
    "и",
];

pub(super) fn find(volume: &Volume) -> Notation {
    let is_scanned = |at: usize| !volume.pages[volume.page_at(at)].is_digital;
    let plain = |(at, &symbol): (usize, &char)| match symbol {
        // In a scan a brace is a misread bracket, and must not turn a page into a comment.
        '{' if is_scanned(at) => '(',
        '}' if is_scanned(at) => ')',
        _ if glyphs::behind_stand_in(symbol).is_some() => '♔',
        _ => symbol,
    };
    let text: Vec<char> = volume.text.iter().enumerate().map(plain).collect();
    let tokens = text::print_tokens(&text);
    let brackets = brackets::pairs(&text, &tokens, is_scanned);
    let mut finder = Finder {
        volume,
        tokens: &tokens,
        notation: Notation { words: Vec::new(), brackets, results: Vec::new(), tags: Vec::new() },
        closers: Vec::new(),
        prose_counts: vec![usize::MAX],
        shared_depth: 0,
    };
    for at in 0..tokens.len() {
        finder.take(at);
    }
    runs::settle(volume, &mut finder.notation.words);
    finder.notation
}

struct Finder<'a> {
    volume: &'a Volume<'a>,
    tokens: &'a [Token],
    notation: Notation,
    /// Where each open bracket closes.
    closers: Vec<usize>,
    /// At each depth, the words of prose since the last move.
    prose_counts: Vec<usize>,
    shared_depth: usize,
}

impl Finder<'_> {
    fn take(&mut self, at: usize) {
        let Token { kind, span } = &self.tokens[at];
        let depth = self.closers.len();
        match kind {
            Kind::Move(_) if self.is_in_title(at) => {}
            Kind::Move(_) | Kind::Maybe(_) if is_decimal_part(&self.volume.text, span) => {}
            Kind::Move(_) | Kind::Maybe(_) if self.numbers_heading(span) => {}
            Kind::Move(written) => self.add_word(at, written, false),
            Kind::Maybe(written)
                if self.prose_counts[depth] == 0 || self.number_before(at).is_some() =>
            {
                self.add_word(at, written, true);
            }
            Kind::Open(_) => {
                let brackets = &self.notation.brackets;
                if let Ok(index) = brackets.binary_search_by_key(&span.start, |pair| pair.start) {
                    self.closers.push(brackets[index].end);
                    self.prose_counts.push(usize::MAX);
                }
            }
            Kind::Close if self.closers.last() == Some(&span.start) => {
                self.closers.pop();
                self.prose_counts.pop();
                self.shared_depth = self.shared_depth.min(depth - 1);
            }
            Kind::Result(result) if depth == 0 => {
                self.notation.results.push((span.clone(), result));
                let is_near = self.prose_counts[0] <= WORDS_BEFORE_RESULT;
                if let Some(last) = self.notation.words.iter_mut().rfind(|word| word.depth == 0) {
                    last.ends_game |= is_near;
                }
                self.prose_counts[0] = usize::MAX;
            }
            Kind::Tag(name, value) => {
                self.notation.tags.push((span.clone(), name.clone(), value.clone()));
            }
            // A lone character is a speck, or a misread sign.
            Kind::Word | Kind::Maybe(_) if span.len() > 1 => {
                self.prose_counts[depth] = self.prose_counts[depth].saturating_add(1);
            }
            _ => {}
        }
    }

    /// The token of the number that leads the move at `at`, and the ply that it names.
    fn number_before(&self, at: usize) -> Option<(usize, usize)> {
        let is_filler = |index: &usize| {
            self.tokens[*index].is_break() || self.tokens[*index].kind == Kind::Comma
        };
        let index = (at.saturating_sub(3)..at).rfind(|index| !is_filler(index))?;
        let Kind::Number(ply) = self.tokens[index].kind else { return None };
        Some((index, ply))
    }

    fn add_word(&mut self, at: usize, written: &Written, is_malformed: bool) {
        let (volume, span) = (self.volume, self.tokens[at].span.clone());
        let depth = self.closers.len();
        let number = self.number_before(at);
        let first_token = number.map_or(at, |(token, _)| token);
        let dots = dots_before(&volume.text[..span.start]).filter(|_| number.is_none());
        let has_dots = dots.is_some();
        let start = dots.unwrap_or(self.tokens[first_token].span.start);
        let signs = self.tokens[at + 1..].iter().map_while(|token| match token.kind {
            Kind::Nag(nag) => Some((nag, token.span.end)),
            _ => None,
        });
        let (nags, ends): (Vec<u8>, Vec<usize>) = signs.unzip();
        let end = ends.last().copied().unwrap_or(span.end);
        let previous_end = self.notation.words.last().map_or(0, |word| word.extent.end);
        let gap = previous_end.min(start)..start;
        let lead_in = start.saturating_sub(LEAD_IN).max(gap.start)..start;
        let opens_game = number.is_some_and(|(_, ply)| ply == 0) && self.has_title(gap.clone());
        let starts_line = self.starts_line(start);
        let is_adjacent = self.prose_counts[depth] == 0;
        let is_in_sentence = if is_adjacent {
            let previous = self.notation.words.iter().rfind(|word| word.depth == depth);
            previous.is_some_and(|word| word.is_in_sentence)
        } else {
            !starts_line && !has_dots && depth == self.shared_depth
        };
        let between = volume.prose(lead_in.clone());
        self.notation.words.push(Word {
            text: volume.text[span.start..written.end].iter().map(|&symbol| fold(symbol)).collect(),
            sign: written.sign,
            descriptive: written.language,
            nags,
            number: number.map(|(_, ply)| ply),
            has_dots,
            is_malformed,
            is_adjacent,
            is_near: self.prose_counts[depth] <= 1,
            is_far: (FAR..usize::MAX).contains(&self.prose_counts[depth]),
            starts_line,
            is_in_sentence: is_in_sentence && number.is_none(),
            depth,
            shared_depth: self.shared_depth,
            looks: self.looks(at),
            is_seamless: false,
            file: volume.file_at(span.start),
            diagrams_before: volume.diagrams_in(gap.clone()),
            follows_heading: depth == 0 && (opens_game || self.names_players(gap)),
            piece_list: if number.is_some() { self.piece_list(start) } else { Vec::new() },
            labels: labels(&volume.text, lead_in.clone()),
            is_listed: false,
            is_threat: words::announces_threat(&between),
            follows_any_reply: leaves_reply_open(&between),
            ends_game: depth == 0 && self.is_result_announced(at, end),
            extent: start..end,
            span,
        });
        self.prose_counts[depth] = 0;
        self.shared_depth = depth;
    }

    /// Whether no letter stands before `at` on its line.
    fn starts_line(&self, at: usize) -> bool {
        let line_start = self.volume.line_at(at).map_or(0, |line| line.span.start);
        !self.volume.text[line_start.min(at)..at].iter().any(|symbol| symbol.is_alphabetic())
    }

    /// Whether words such as "Black resigns" follow the token `at`, which ends at `end`, before any
    /// further move.
    fn is_result_announced(&self, at: usize, end: usize) -> bool {
        let sentence_end = self.volume.text.len().min(end + CLOSING_SENTENCE);
        let mut later =
            self.tokens[at + 1..].iter().take_while(|token| token.span.start < sentence_end);
        let next_move = later.find(|token| matches!(token.kind, Kind::Number(_) | Kind::Move(_)));
        let words_end = next_move.map_or(sentence_end, |token| token.span.start).max(end);
        let sentence: String = self.volume.text[end..words_end].iter().collect();
        words::announced_result(&sentence, Color::White).is_some()
    }

    fn looks(&self, at: usize) -> Looks {
        /// So much of a line is looked at on each side.
        const MOST_TOKENS: usize = 40;
        let is_inside_line = |token: &&Token| !token.is_break();
        let before = self.tokens[..at].iter().rev().take_while(is_inside_line);
        let after = self.tokens[at..].iter().take_while(is_inside_line);
        let is_prose = |token: &Token| token.kind == Kind::Word && token.span.len() > 2;
        let before: Vec<&Token> = before.take(MOST_TOKENS).collect();
        let after: Vec<&Token> = after.take(MOST_TOKENS).collect();
        let closing_words = after.iter().find(|token| is_prose(token)).zip(after.last());
        let is_closed_by_result = closing_words.is_some_and(|(first, last)| {
            let words = self.volume.prose(first.span.start..last.span.end);
            words.split(' ').count() <= WORDS_BEFORE_RESULT
                && words::announced_result(&words, Color::White).is_some()
        });
        let has_prose = before.iter().any(|token| is_prose(token))
            || closing_words.is_some() && !is_closed_by_result;
        // Old books part the moves of a note by commas and semicolons.
        let commas = before.iter().chain(&after).filter(|token| token.kind == Kind::Comma).count();
        let is_bracketed = !self.closers.is_empty();
        let word = self.volume.word(&self.tokens[at].span);
        let style = word.map(|word| word.printed.style).unwrap_or_default();
        Looks {
            is_bold: word.is_some_and(|word| self.volume.is_bold(word.page, style.weight)),
            is_underlined: style.is_underlined,
            is_coloured: style.is_coloured,
            is_displayed: !has_prose && !is_bracketed && commas < 2,
            is_bracketed,
        }
    }

    /// Whether the move at `at` is the only one in a title such as `4...Nf6 VARIATION`.
    fn is_in_title(&self, at: usize) -> bool {
        let Some(line) = self.volume.line_at(self.tokens[at].span.start) else { return false };
        line.is_in_capitals
            && text::move_spans(&self.volume.text[line.span.clone()]).len() == 1
            && words::announced_result(
                &self.volume.prose(self.tokens[at].span.end..line.span.end),
                Color::White,
            )
            .is_none()
    }

    /// Whether `span` holds the `A2` of `A2. White: Smith`.
    fn numbers_heading(&self, span: &Range<usize>) -> bool {
        let line = self.volume.line_at(span.start).filter(|line| line.span.start == span.start);
        matches!(self.volume.text[span.clone()], ['A'..='Z', '0'..='9', ..])
            && line.is_some_and(|line| heading::names_players(&self.volume.line_text(line)))
    }

    /// Whether a short line of words in bold or large type stands in `gap`.
    fn has_title(&self, gap: Range<usize>) -> bool {
        let mut lines = self.volume.lines_in(gap.clone()).iter();
        lines.any(|line| line.span.end <= gap.end && self.volume.is_title(line))
    }

    /// The pieces that are listed just before `end`, if their print leaves no doubt.
    fn piece_list(&self, end: usize) -> Vec<ListedPiece> {
        let mut list = Vec::new();
        let mut earliest_end = end.saturating_sub(LEAD_IN);
        for word in self.notation.words.iter().rev() {
            let is_listed = word.number.is_none() && word.span.end >= earliest_end;
            let Some(piece) = ListedPiece::parse(&word.text).filter(|_| is_listed) else { break };
            if self.volume.word(&word.span).is_some_and(|own| own.printed.lattice.is_some()) {
                return Vec::new();
            }
            list.push(piece);
            earliest_end = word.span.start.saturating_sub(LONGEST_LIST_GAP);
            if list.len() == 32 {
                break;
            }
        }
        list.reverse();
        list
    }

    fn names_players(&self, gap: Range<usize>) -> bool {
        let has_tags = self.notation.tags.last().is_some_and(|(span, ..)| span.start >= gap.start);
        let whole_lines =
            self.volume.lines_in(gap.clone()).iter().filter(|line| line.span.end <= gap.end);
        let lines: Vec<String> = whole_lines.map(|line| self.volume.line_text(line)).collect();
        has_tags || lines.iter().any(|line| heading::names_players(line))
    }
}

/// Whether `span` holds the last figures of `19,00` or of the GBR code `0014.00`, and not castling.
fn is_decimal_part(text: &[char], span: &Range<usize>) -> bool {
    let follows_figures = match &text[..span.start] {
        [.., figure, ','] => figure.is_ascii_digit(),
        [.., a, b, c, d, '.'] => [a, b, c, d].iter().all(|figure| figure.is_ascii_digit()),
        _ => false,
    };
    follows_figures && text[span.clone()].iter().all(char::is_ascii_digit)
}

/// Whether the text `between` two moves stands for any reply to the first. So does a problemist's `K~`.
fn leaves_reply_open(between: &str) -> bool {
    const LONGEST_SIGN: usize = 3;
    let between = between.trim_matches([',', ' ']);
    ANY_REPLY.contains(&between)
        || between.ends_with('~') && between.chars().count() <= LONGEST_SIGN
}

/// Where the dots start that end `text`, if they are enough to mark a move as Black's.
fn dots_before(text: &[char]) -> Option<usize> {
    let length = text.iter().rev().take_while(|own| matches!(own, '.' | '…' | ' ')).count();
    let dots = &text[text.len() - length..];
    let is_ellipsis = dots.contains(&'…') || matches!(dots, [.., '.', '.'] | [.., '.', '.', ' ']);
    if is_ellipsis { Some(text.len() - length) } else { None }
}

/// The numbers in `span` that start a line, stand in brackets, or follow a word such as "Diagram",
/// the last first.
fn labels(text: &[char], span: Range<usize>) -> Vec<u32> {
    let mut labels = Vec::new();
    for at in span.clone().filter(|&at| text[at].is_ascii_digit()) {
        let digits: String =
            text[at..span.end].iter().take_while(|own| own.is_ascii_digit()).collect();
        let marks = text[..at]
            .iter()
            .rev()
            .take_while(|own| matches!(own, ' ' | '(' | '[' | '#' | '.' | '-' | '№'));
        let before = &text[..at - marks.count()];
        let letters = before.iter().rev().take_while(|own| own.is_alphabetic()).count();
        let word: String = before[before.len() - letters..].iter().collect();
        let is_bracketed =
            text[..at].ends_with(&[' ', '(']) && text.get(at + digits.len()) == Some(&')');
        // A magazine's numbers have the letter of their section, as `H1160` does.
        let is_lettered = matches!(text[..at], [.., '\n', 'A'..='Z']);
        let is_label = before.last().is_none_or(|&last| last == '\n')
            || is_bracketed
            || is_lettered
            || words::titles_diagram(&word.to_lowercase());
        if is_label && let Ok(number) = digits.parse() {
            labels.insert(0, number);
        }
    }
    labels
}
