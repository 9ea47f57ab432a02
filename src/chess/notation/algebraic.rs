//! Reads short and long algebraic notation, UCI and ICCF numerals. `_` is any one character.

use std::sync::LazyLock;

use shakmaty::{Bitboard, CastlingSide, File, Rank, Role, Square};

use super::letters::Letters;
use super::pattern::Pattern;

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
    match usual_reading(token, letters).filter(|_| case == Case::Strict) {
        Some(only) => out.push(only),
        None => read_any(token, letters, case, out),
    }
}

/// The one reading of a move such as `e4`, `exd5`, `Nf3` or `Nxf3`. Nine moves in ten are written
/// so, and this finds theirs several times faster.
fn usual_reading(token: &[char], letters: &Letters) -> Option<Pattern> {
    let [ref start @ .., file @ 'a'..='h', rank] = *token else { return None };
    let to = Square::from_coords(File::from_char(file)?, Rank::from_char(rank)?).into();
    let is_capture = start.ends_with(&['x']);
    let mut head =
        Head { role: None, origin: &[], from: Bitboard::FULL, is_capture, may_capture: false };
    let mut spellings = letters.folded.iter().filter(|(_, spelling)| spelling[0] == token[0]);
    match (start, spellings.next(), spellings.next()) {
        _ if letters.uses_local_files => return None,
        ([], None, _) => {}
        ([from @ 'a'..='h', 'x'], None, _) if *from != file => {
            head.origin = &start[..1];
            head.from = File::from_char(*from)?.into();
        }
        ([piece] | [piece, 'x'], Some((role, spelling)), None)
            if spelling.len() == 1 && !piece.is_lowercase() && !"X_:-".contains(*piece) =>
        {
            head.role = Some(*role);
        }
        _ => return None,
    }
    Some(Pattern { to, ..head.pattern() })
}

fn read_any(token: &[char], letters: &Letters, case: Case, out: &mut Vec<Pattern>) {
    if let [_, .., ' ', 'x' | '-', ' ', _, '1'..='8'] = token {
        let unspaced: Vec<char> = token.iter().copied().filter(|&symbol| symbol != ' ').collect();
        return read_algebraic(&unspaced, letters, case, out);
    }
    out.extend(universal(token));
    if token.iter().all(|&symbol| symbol == '_') {
        return;
    }
    out.extend(numerals(token));
    let reader = Reader { letters, case };
    reader.body(token, None, out);
    reader.pieces(token, |role, rest| {
        // A space or a stop may part the piece from its square.
        let rest = if let [' ' | '.', rest @ ..] = rest { rest } else { rest };
        reader.body(rest, Some(role), out);
    });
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
        let lower = || (self.case == Case::Loose).then(|| symbol.to_lowercase().next())?;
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
        let (text, may_capture) = match text {
            [rest @ .., ':'] => (rest, true),
            _ => (text, false),
        };
        for length in 0..text.len().min(3) {
            let (origin, rest) = text.split_at(length);
            let may_take = matches!(rest[0], 'x' | 'X' | ':' | '_');
            let may_step = matches!(rest[0], '-' | '_') && (role.is_some() || length == 2);
            let links = [
                Some((rest, false)),
                may_take.then(|| (&rest[1..], true)),
                may_step.then(|| (&rest[1..], false)),
            ];
            for from in self.origins(origin).into_iter().flatten() {
                for &(target, is_capture) in links.iter().flatten() {
                    let head = Head { role, origin, from, is_capture, may_capture };
                    self.target(target, &head, out);
                }
            }
        }
    }

    /// The squares that `origin` may name: as a file, or as a rank.
    fn origins(&self, origin: &[char]) -> [Option<Bitboard>; 2] {
        match *origin {
            [] => [Some(Bitboard::FULL), None],
            ['_'] => [Some(Bitboard::FULL), None],
            [one] => [self.files(one), ranks(one)],
            [file, rank, ..] => {
                [self.files(file).zip(ranks(rank)).map(|(files, ranks)| files & ranks), None]
            }
        }
    }

    /// Adds the readings of `text` as what follows `head`.
    fn target(&self, text: &[char], head: &Head, out: &mut Vec<Pattern>) {
        let Some((&first, rest)) = text.split_first() else { return };
        let pattern = head.pattern();
        let files = self.files(first);
        if let Some((files, ranks)) = files.zip(rest.first().and_then(|&rank| ranks(rank))) {
            // `ee4` names the file of a pawn that stays on it.
            let is_push =
                head.role.is_none() && !head.is_capture && head.from == files && first != '_';
            let captures = if is_push { Some(false) } else { pattern.captures };
            self.promotion(&rest[1..], Pattern { to: files & ranks, captures, ..pattern }, out);
        }
        if first == '_' || head.from == Bitboard::FULL && !head.origin.is_empty() {
            return;
        }
        // `ed`
        let is_from_file =
            pattern.role == Some(Role::Pawn) && head.origin.len() == 1 && !head.is_from_rank();
        if let Some(to) = files.filter(|_| is_from_file && !rest.starts_with(&['_'])) {
            self.promotion(rest, Pattern { to, ..pattern }, out);
        }
        // `BxN`
        if head.is_capture && pattern.role != Some(Role::Pawn) && head.origin.is_empty() {
            self.pieces(text, |victim, rest| {
                if rest.is_empty() {
                    out.push(Pattern { victim: Some(victim), ..pattern });
                }
            });
        }
    }

    /// Adds `pattern` with each promotion that `text`, which follows its square, may name.
    fn promotion(&self, text: &[char], pattern: Pattern, out: &mut Vec<Pattern>) {
        let letter = match text {
            [] => return out.push(pattern),
            _ if pattern.role.is_some_and(|role| role != Role::Pawn) => return,
            ['(', letter @ .., ')'] | ['=' | '/', letter @ ..] => letter,
            ['_', letter @ ..] if !letter.is_empty() => letter,
            _ => text,
        };
        // UCI is English and in lower case, whatever the language around it.
        if let ([uci @ ('q' | 'r' | 'b' | 'n')], None) = (letter, pattern.role) {
            return out.push(Pattern { promotion: Role::from_char(*uci), ..pattern });
        }
        // After a whole square, a letter can only be a piece.
        let case = if pattern.to.count() == 1 { Case::Loose } else { self.case };
        Reader { case, ..*self }.pieces(letter, |role, rest| {
            if rest.is_empty() {
                out.push(Pattern { promotion: Some(role), ..pattern });
            }
        });
    }
}

/// What a move says before its target.
struct Head<'a> {
    role: Option<Role>,
    origin: &'a [char],
    /// The squares that `origin` names.
    from: Bitboard,
    is_capture: bool,
    /// Whether a colon after the move allows a capture.
    may_capture: bool,
}

impl Head<'_> {
    fn is_from_rank(&self) -> bool {
        matches!(self.origin, ['1'..='8'])
    }

    fn pattern(&self) -> Pattern {
        let captures = self.is_capture.then_some(true);
        let pattern = Pattern {
            role: self.role,
            from: self.from,
            captures,
            castles: Some(false),
            ..Pattern::ANY
        };
        match self.role {
            // `e1g1` and `Ke1-g1` may be castling, and `g1f3` is any piece's move.
            None | Some(Role::King) if self.origin.len() == 2 => {
                Pattern { castles: None, ..pattern }
            }
            Some(_) => pattern,
            None => {
                let is_capture = self.is_capture || self.origin.len() == 1 && !self.is_from_rank();
                let captures =
                    if !is_capture && self.may_capture { None } else { Some(is_capture) };
                Pattern { role: Some(Role::Pawn), captures, ..pattern }
            }
        }
    }
}

/// Whether a folded word has the shape of an algebraic move in some language.
pub(crate) fn looks_algebraic(word: &[char]) -> bool {
    static FILES: LazyLock<Vec<char>> = LazyLock::new(|| {
        Letters::distinct()
            .iter()
            .flat_map(|letters| File::ALL.map(|file| super::symbols::fold(letters.of_file(file))))
            .filter(|file| !file.is_ascii())
            .collect()
    });
    // The Serbian h-file folds to `x`.
    let is_cyrillic = word.iter().any(|symbol| ('А'..='я').contains(symbol));
    let is_file = |symbol: char| {
        matches!(symbol, 'a'..='h' | 'A'..='H' | '_')
            || symbol == 'x' && is_cyrillic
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_reading_is_the_only_one_in_every_set_of_letters() {
        let mut count = 0;
        for letters in Letters::distinct() {
            let pieces = letters.folded.iter().map(|(_, spelling)| spelling.iter().collect());
            for start in pieces.chain(["", "a", "b", "e", "N"].map(String::from)) {
                for end in ["b1", "e4", "xb8", "xe5", "xh3"] {
                    let token: Vec<char> = start.chars().chain(end.chars()).collect();
                    let Some(usual) = usual_reading(&token, letters) else { continue };
                    let mut all = Vec::new();
                    read_any(&token, letters, Case::Strict, &mut all);
                    all.dedup();
                    assert_eq!(all, [usual], "{start}{end} in {}", letters.code());
                    count += 1;
                }
            }
        }
        assert!(count > 500);
    }
}
