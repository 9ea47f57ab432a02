//! What a problem's caption says of the men on its board: `(6+14)`, or the GBR code `0014.00 e3a2`.

use shakmaty::{Board, ByColor, Color, Role, Square};

use crate::finding::Diagram;

/// With more doubtful squares, there are too many boards to try.
const MOST_DOUBTS: usize = 6;
/// So many of the likeliest pieces are tried on each.
const MOST_CANDIDATES: usize = 3;

pub(super) enum Material {
    /// How many men each side has.
    Count(ByColor<usize>),
    /// The six digits of the code, and the kings' squares if it gives them.
    Code(String, Option<ByColor<Square>>),
}

impl Material {
    pub fn find(line: &str) -> Option<Self> {
        let words: Vec<&str> = line.split_whitespace().collect();
        (0..words.len()).find_map(|at| {
            Self::count(words[at]).or_else(|| Self::code(words[at], words.get(at + 1).copied()))
        })
    }

    fn count(word: &str) -> Option<Self> {
        let (white, black) = word.strip_prefix('(')?.strip_suffix(')')?.split_once('+')?;
        let men = |figures: &str| figures.parse().ok().filter(|men| (1..=16).contains(men));
        Some(Self::Count(ByColor { white: men(white)?, black: men(black)? }))
    }

    fn code(word: &str, next: Option<&str>) -> Option<Self> {
        let (code, rest) = word.trim_start_matches(['[', '+', '=']).split_at_checked(7)?;
        let (pieces, pawns) = code.split_once('.').filter(|(pieces, _)| pieces.len() == 4)?;
        let digits = format!("{pieces}{pawns}");
        let kings = |squares: &str| {
            let (white, black) = squares.trim_end_matches(']').split_at_checked(2)?;
            Some(ByColor { white: white.parse().ok()?, black: black.parse().ok()? })
        };
        let kings = kings(rest).or_else(|| kings(next?));
        // Without its kings, a code could be a year and a month.
        let is_code = digits.chars().all(|symbol| symbol.is_ascii_digit())
            && (kings.is_some() || rest.is_empty() && !pieces.starts_with(['1', '2']));
        is_code.then_some(Self::Code(digits, kings))
    }

    pub fn fits(&self, board: &Board) -> bool {
        match self {
            Self::Count(men) => *men == ByColor::new_with(|side| board.by_color(side).count()),
            Self::Code(digits, kings) => {
                let stands = |side: Color| {
                    kings.is_none_or(|kings| board.king_of(side) == Some(kings[side]))
                };
                *digits == code_of(board) && Color::ALL.into_iter().all(stands)
            }
        }
    }

    /// The one board that fits among those that the doubts of `diagram` allow.
    pub fn settle(&self, diagram: &Diagram) -> Option<Board> {
        if diagram.doubts.len() > MOST_DOUBTS {
            return None;
        }
        let mut boards = vec![diagram.board().clone()];
        for doubt in &diagram.doubts {
            let readings = |board: Board| {
                doubt.candidates.iter().take(MOST_CANDIDATES).map(move |candidate| {
                    let mut board = board.clone();
                    board.discard_piece_at(doubt.square);
                    if let Some(piece) = candidate.piece {
                        board.set_piece_at(doubt.square, piece);
                    }
                    board
                })
            };
            boards = boards.into_iter().flat_map(readings).collect();
        }
        boards.retain(|board| self.fits(board));
        boards.pop().filter(|_| boards.is_empty())
    }
}

/// A digit for each kind of piece, in which White's count 1 and Black's 3, and then each side's pawns.
fn code_of(board: &Board) -> String {
    let count = |side: Color, role: Role| board.by_piece(role.of(side)).count();
    let pieces = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight].map(|role| {
        match (count(Color::White, role), count(Color::Black, role)) {
            (white @ ..=2, black @ ..=2) => white + 3 * black,
            _ => 9,
        }
    });
    let pawns = [Color::White, Color::Black].map(|side| count(side, Role::Pawn));
    pieces.iter().chain(&pawns).map(usize::to_string).collect()
}
