//! Applies an edit to a diagram. It settles only what it changes: other doubts stay.

use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Board, Piece, Setup, Square};

use super::edits::Edit;
use super::work::Work;
use crate::finding::error::{Error, Result};
use crate::finding::{Clue, Diagram, Reason};
use crate::read::diagram::{faults, fen};

pub(super) struct DiagramEditor<'a> {
    pub diagram: &'a mut Diagram,
    pub work: &'a mut Work,
}

impl DiagramEditor<'_> {
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let mut setup = self.diagram.fen.as_setup().clone();
        match *edit {
            Edit::Square(square, piece) => self.put(square, piece),
            Edit::Shift(from, to) => {
                let piece = setup.board.piece_at(from);
                let piece = piece.ok_or_else(|| Error::Invalid(format!("{from} is empty")))?;
                self.put(from, None);
                self.put(to, Some(piece));
            }
            Edit::Turn(turn) => {
                self.set_up(Setup { turn, ep_square: None, ..setup });
                self.diagram.turn_from = Clue::Given;
            }
            Edit::Castling(rook, is_allowed) => {
                if !possible_rights(&setup.board).contains(rook) {
                    return Err(Error::Invalid("that king or rook is not at home".into()));
                }
                setup.castling_rights.set(rook, is_allowed);
                self.set_up(setup);
            }
            Edit::Flip => self.flip(),
            Edit::Recolour => {
                setup.board.swap_colors();
                self.set_board(setup.board);
                let candidates =
                    self.diagram.doubts.iter_mut().flat_map(|doubt| &mut doubt.candidates);
                for piece in candidates.filter_map(|candidate| candidate.piece.as_mut()) {
                    piece.color = !piece.color;
                }
                self.diagram.reasons.retain(|reason| *reason != Reason::UnclearColours);
            }
            Edit::Position(ref given, white_at_bottom) => self.set_position(given, white_at_bottom),
            Edit::Approve => {
                self.diagram.doubts.clear();
                self.diagram.reasons.clear();
            }
            _ => return Err(Edit::misapplied()),
        }
        self.work.is_corrected = true;
        *self.diagram = self.diagram.clone().assessed();
        Ok(())
    }

    /// Takes a `new` reading of the board, and lays over it what a person has set.
    pub fn read_anew(&mut self, new: Diagram) {
        let old = std::mem::replace(self.diagram, new);
        let given = Bitboard(self.work.squares);
        if old.facing_from == Clue::Given || given.any() {
            if old.white_at_bottom != self.diagram.white_at_bottom {
                self.flip();
            }
            self.diagram.facing_from = old.facing_from;
        }
        self.work.squares = 0;
        for square in given {
            self.put(square, old.board().piece_at(square));
        }
        // The words around the board are not read again.
        if old.turn_from != Clue::Bottom {
            let turn = old.fen.as_setup().turn;
            self.set_up(Setup { turn, ..self.diagram.fen.as_setup().clone() });
            self.diagram.turn_from = old.turn_from;
        }
        let (number, caption) = (old.number, old.caption);
        *self.diagram = Diagram { number, caption, ..self.diagram.clone() }.assessed();
        self.work.is_corrected = true;
    }

    fn put(&mut self, square: Square, piece: Option<Piece>) {
        let mut board = self.diagram.board().clone();
        if board.piece_at(square) != piece {
            board.discard_piece_at(square);
            if let Some(piece) = piece {
                board.set_piece_at(square, piece);
            }
            self.set_board(board);
        }
        self.diagram.doubts.retain(|doubt| doubt.square != square);
        self.work.squares |= Bitboard::from(square).0;
    }

    fn flip(&mut self) {
        let mut board = self.diagram.board().clone();
        board.rotate_180();
        self.set_board(board);
        for doubt in &mut self.diagram.doubts {
            doubt.square = doubt.square.rotate_180();
        }
        self.work.squares = Bitboard(self.work.squares).rotate_180().0;
        self.diagram.white_at_bottom ^= true;
        self.diagram.facing_from = Clue::Given;
        self.diagram.reasons.retain(|reason| *reason != Reason::UnclearFacing);
    }

    fn set_position(&mut self, given: &Fen, white_at_bottom: bool) {
        if white_at_bottom != self.diagram.white_at_bottom {
            self.flip();
        }
        for square in Square::ALL {
            let piece = given.as_setup().board.piece_at(square);
            if self.diagram.board().piece_at(square) != piece {
                self.put(square, piece);
            }
        }
        self.set_up(given.as_setup().clone());
        self.diagram.turn_from = Clue::Given;
        self.diagram.facing_from = Clue::Given;
    }

    /// Kings and rooks that are at home may castle, unless that was ruled out.
    fn set_board(&mut self, board: Board) {
        let old = self.diagram.fen.as_setup().clone();
        let ruled_out = possible_rights(&old.board) & !old.castling_rights;
        let castling_rights = possible_rights(&board) & !ruled_out;
        self.set_up(Setup { board, castling_rights, ep_square: None, ..old });
    }

    /// Any change of the position holds it to the rules again, even after an approval.
    fn set_up(&mut self, setup: Setup) {
        let old = self.diagram.fen.as_setup();
        let old_faults = faults(&old.board, old.turn);
        self.diagram.reasons.retain(|reason| !old_faults.contains(reason));
        self.diagram.reasons.extend(faults(&setup.board, setup.turn));
        self.diagram.fen = Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore());
    }
}

/// The rooks that stand at home with their kings.
pub(super) fn possible_rights(board: &Board) -> Bitboard {
    fen(board, shakmaty::Color::White).as_setup().castling_rights
}
