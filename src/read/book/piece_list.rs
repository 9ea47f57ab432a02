//! Positions that are given in words: `White: Kf1, Bb8; Black: Kh3, Ra2, pawn f2`.

use shakmaty::{Board, Color, Role};

use super::fits::Language;
use super::volume::Volume;
use super::word::{ListedPiece, Word};
use crate::chess::notation::Letters;

/// Fewer pieces than this are two kings, which prose names often enough.
const FEWEST_PIECES: usize = 3;
/// At most so many characters stand between two pieces of a list: `; Black: `.
pub(super) const LONGEST_LIST_GAP: usize = 16;

/// Marks the `words` that are the men of a list, so that none is taken for a move.
pub(super) fn mark(volume: &Volume, language: &Language, words: &mut [Word]) {
    let piece = |word: &Word| ListedPiece::parse(&word.text).filter(|_| word.number.is_none());
    let goes_on = |a: &Word, b: &Word| {
        let is_close = b.span.start.saturating_sub(a.span.end) <= LONGEST_LIST_GAP;
        is_close && piece(a).is_some() && piece(b).is_some()
    };
    for run in words.chunk_by_mut(goes_on).filter(|run| run.len() >= FEWEST_PIECES) {
        let list: Vec<ListedPiece> = run.iter().filter_map(piece).collect();
        let figurine = |symbol| language.figurine(symbol);
        let Some(board) = board(&list, language.letters[run[0].file], figurine) else { continue };
        // Two kings' moves in a line without numbers have no such sign between the sides.
        let black_king = run.len() - board.black().count();
        let end = run[black_king].span.start;
        let between = &volume.text[run[black_king - 1].span.end.min(end)..end];
        if between.iter().any(|symbol| matches!(symbol, '/' | ':')) {
            for word in &mut run[black_king - board.white().count()..] {
                word.is_listed = true;
            }
        }
    }
}

/// The board of a list that gives White's king and men, and then Black's.
///
/// `figurine` gives the figurine behind a font's own character.
pub(super) fn board(
    list: &[ListedPiece],
    letters: &Letters,
    figurine: impl Fn(char) -> Option<char>,
) -> Option<Board> {
    let role_of = |piece: &ListedPiece| {
        let written: String = piece.letters.chars().map(&figurine).collect::<Option<_>>()?;
        if written.is_empty() {
            return Some(Role::Pawn);
        }
        let is_written = |role: &Role| {
            [letters, Letters::figurines()].iter().any(|set| set.of(*role) == written)
        };
        Role::ALL.into_iter().find(is_written)
    };
    let roles: Vec<Option<Role>> = list.iter().map(role_of).collect();
    let is_king = |role: &Option<Role>| *role == Some(Role::King);
    let black_king = roles.iter().rposition(is_king)?;
    let white_king = roles[..black_king].iter().rposition(is_king)?;
    if list.len() - white_king < FEWEST_PIECES {
        return None;
    }
    let mut board = Board::empty();
    for at in white_king..list.len() {
        if board.piece_at(list[at].square).is_some() {
            return None;
        }
        board.set_piece_at(list[at].square, roles[at]?.of(Color::from_white(at < black_king)));
    }
    Some(board)
}
