//! Reads short and long algebraic notation, UCI and ICCF numerals. `_` is any one character.

use std::sync::LazyLock;

use shakmaty::{Bitboard, CastlingSide, File, Rank, Role};

use super::{Letters, Pattern};

/// Whether capitals tell pieces from files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Strict,
    Loose,
}

/// Adds every reading of `token`, which is folded and has no check sign or annotation.
pub(crate) fn read_algebraic(
    token: &[char],
    letters: &Letters,
    case: Case,
    out: &mut Vec<Pattern>,
) {
    out.extend(universal(token));
    if token.iter().all(|&symbol| symbol == '_') {
        return;
    }
    out.extend(numerals(token));
    let reader = Reader { letters, case };
    reader.body(token, None, out);
    reader.pieces(token, |role, rest| reader.body(rest, Some(role), out));
}

/// What reads the same in every notation: an unknown ply, and castling.
pub(super) fn universal(token: &[char]) -> Option<Pattern> {
    if token.iter().all(|&symbol| symbol == '_') {
        return Some(Pattern::ANY);
    }
    // Some books put a king before castling.
    let after_king = || {
        matches!(token, ['♔' | '♚' | 'K' | '_', 'O' | '0', '-', ..])
            .then(|| castling(&token[1..]))
            .flatten()
    };
    castling(token).or_else(after_king)
}

fn castling(token: &[char]) -> Option<Pattern> {
    let ring = |symbol: &char| matches!(symbol, '0' | 'O' | 'o' | '_');
    let dash = |symbol: &char| matches!(symbol, '-' | '_');
    let long = match token {
        [a, b, c] if ring(a) && *b == '_' && ring(c) => return Some(Pattern::castling(None)),
        [a, b, c] if ring(a) && dash(b) && ring(c) => false,
        [a, b, c, d, e] if [a, c, e].into_iter().all(ring) && dash(b) && dash(d) => true,
        [_, ' ', '-', ' ', _] => false,
        [_, ' ', '-', ' ', _, ' ', '-', ' ', _] => true,
        [_, _] | [_, _, _] if token.iter().all(ring) => token.len() == 3,
        _ => return None,
    };
    Some(Pattern::castling(Some(CastlingSide::from_queen_side(long))))
}

fn numerals(token: &[char]) -> Option<Pattern> {
    let square = |file: char, rank: char| Some(ranks(file)?.flip_diagonal() & ranks(rank)?);
    let [a, b, c, d, ref rest @ ..] = *token else { return None };
    let promotion = match rest {
        [] | ['_'] => None,
        [digit @ '1'..='4'] => Some(
            [Role::Queen, Role::Rook, Role::Bishop, Role::Knight][*digit as usize - '1' as usize],
        ),
        _ => return None,
    };
    let digits = token.iter().filter(|symbol| symbol.is_ascii_digit()).count();
    (digits >= 3).then_some(Pattern {
        from: square(a, b)?,
        to: square(c, d)?,
        promotion,
        ..Pattern::ANY
    })
}

fn ranks(symbol: char) -> Option<Bitboard> {
    if symbol == '_' { Some(Bitboard::FULL) } else { Rank::from_char(symbol).map(Into::into) }
}

struct Reader<'a> {
    letters: &'a Letters,
    case: Case,
}

impl Reader<'_> {
    fn files(&self, symbol: char) -> Option<Bitboard> {
        let lower = || symbol.to_lowercase().next().filter(|_| self.case == Case::Loose);
        if symbol == '_' {
            Some(Bitboard::FULL)
        } else {
            self.letters.file(symbol).or_else(|| self.letters.file(lower()?)).map(Into::into)
        }
    }

    /// Calls `found` for each piece whose letter starts `text`, with the text after it.
    fn pieces<'t>(&self, text: &'t [char], mut found: impl FnMut(Role, &'t [char])) {
        let upper = |symbol: char| symbol.to_uppercase().next().map(super::symbols::fold);
        let same = |(&written, &letter): (&char, &char)| {
            written == letter
                || written == '_'
                || (self.case == Case::Loose && upper(written) == upper(letter))
        };
        for (role, spelling) in &self.letters.folded {
            // An unknown character is not taken for a pawn's letter, which is rarely written.
            if text.len() >= spelling.len()
                && text.iter().zip(spelling).all(same)
                && (text[0], *role) != ('_', Role::Pawn)
            {
                found(*role, &text[spelling.len()..]);
            }
        }
    }

    /// What follows the piece's letter: an origin, a link, a target and a promotion.
    fn body(&self, text: &[char], role: Option<Role>, out: &mut Vec<Pattern>) {
        // A colon after the square allows a capture without demanding one: it may be punctuation.
        let (text, trailing_capture) = match text {
            [rest @ .., ':'] => (rest, true),
            _ => (text, false),
        };
        for origin_length in 0..text.len().min(3) {
            let (origin, rest) = text.split_at(origin_length);
            let origins = match *origin {
                [] => [Some(Bitboard::FULL), None],
                [one] => [self.files(one), ranks(one).filter(|_| role.is_some() && one != '_')],
                [file, rank, ..] => {
                    [self.files(file).zip(ranks(rank)).map(|(files, ranks)| files & ranks), None]
                }
            };
            for from in origins.into_iter().flatten() {
                let links = [
                    Some((rest, false)),
                    matches!(rest[0], 'x' | 'X' | ':' | '_').then(|| (&rest[1..], true)),
                    (matches!(rest[0], '-' | '_') && (role.is_some() || origin_length == 2))
                        .then(|| (&rest[1..], false)),
                ];
                for (rest, capture) in links.into_iter().flatten() {
                    let is_long = origin_length == 2;
                    let mut pattern = Pattern {
                        role,
                        from,
                        captures: capture.then_some(true),
                        castles: Some(false),
                        ..Pattern::ANY
                    };
                    if is_long && role.is_none_or(|role| role == Role::King) {
                        pattern.castles = None;
                    } else if role.is_none() {
                        pattern.role = Some(Role::Pawn);
                        pattern.captures = Some(origin_length == 1 || capture)
                            .filter(|&captures| captures || !trailing_capture);
                    }
                    self.target(rest, pattern, origin_length, out);
                }
            }
        }
    }

    fn target(
        &self,
        text: &[char],
        pattern: Pattern,
        origin_length: usize,
        out: &mut Vec<Pattern>,
    ) {
        let Some((&first, rest)) = text.split_first() else { return };
        let files = self.files(first);
        if let Some((files, ranks)) = files.zip(rest.first().and_then(|&rank| ranks(rank))) {
            self.promotion(&rest[1..], Pattern { to: files & ranks, ..pattern }, out);
        }
        let has_gap = first == '_' || pattern.from == Bitboard::FULL && origin_length > 0;
        if let Some(to) = files.filter(|_| {
            pattern.role == Some(Role::Pawn)
                && origin_length == 1
                && !has_gap
                && !rest.starts_with(&['_'])
        }) {
            self.promotion(rest, Pattern { to, ..pattern }, out);
        }
        if pattern.captures == Some(true)
            && pattern.role != Some(Role::Pawn)
            && origin_length == 0
            && !has_gap
        {
            self.pieces(text, |victim, rest| {
                out.extend(rest.is_empty().then_some(Pattern { victim: Some(victim), ..pattern }))
            });
        }
    }

    fn promotion(&self, text: &[char], pattern: Pattern, out: &mut Vec<Pattern>) {
        let letter = match text {
            [] => return out.push(pattern),
            _ if pattern.role.is_some_and(|role| role != Role::Pawn) => return,
            ['(', letter @ .., ')'] | ['=' | '/', letter @ ..] => letter,
            ['_', letter @ ..] if !letter.is_empty() => letter,
            _ => text,
        };
        let mut promote = |role: Role| out.push(Pattern { promotion: Some(role), ..pattern });
        match letter {
            // UCI is English and in lower case, whatever the language around it.
            [uci @ ('q' | 'r' | 'b' | 'n')] if pattern.role.is_none() => {
                Role::from_char(*uci).into_iter().for_each(promote)
            }
            _ => Reader {
                letters: self.letters,
                case: if pattern.to.count() == 1 { Case::Loose } else { self.case },
            }
            .pieces(letter, |role, rest| {
                if rest.is_empty() {
                    promote(role);
                }
            }),
        }
    }
}

/// Whether a folded word has the shape of an algebraic move in some language.
pub(crate) fn looks_algebraic(word: &[char]) -> bool {
    static FILES: LazyLock<Vec<char>> = LazyLock::new(|| {
        Letters::distinct()
            .iter()
            .flat_map(|letters| File::ALL.map(|file| letters.of_file(file)))
            .filter(|file| !file.is_ascii())
            .collect()
    });
    let is_file = |symbol: char| {
        matches!(symbol, 'a'..='h' | 'A'..='H' | '_')
            || (!symbol.is_ascii() && FILES.contains(&symbol))
    };
    let square = word.windows(2).rposition(|pair| is_file(pair[0]) && ranks(pair[1]).is_some());
    let square_is_last = square.is_some_and(|at| {
        let (head, tail) = (&word[..at], &word[at + 2..]);
        let has_ending = tail.is_empty()
            || tail == [':']
            || (matches!(word[at + 1], '1' | '8' | '_')
                && tail.len() <= 5
                && !tail.iter().any(char::is_ascii_digit));
        has_ending
            && head.len() <= 6
            && head.iter().take_while(|symbol| symbol.is_alphabetic()).count() <= 5
            && !head.first().is_some_and(char::is_ascii_digit)
    });
    let has_gap = word.contains(&'_')
        && word.len() <= 5
        && word.iter().filter(|symbol| symbol.is_lowercase()).count() <= 2;
    square_is_last || has_gap || universal(word).is_some()
}
