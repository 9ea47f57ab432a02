//! The positions from which a game may start at a word: the initial one, or a diagram's.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shakmaty::{Board, Color, Piece, Role, Square};

use super::fits::Language;
use super::node::Node;
use super::piece_list;
use super::volume::Volume;
use super::word::Word;
use crate::chess::state::State;
use crate::finding::position::lenient_position;
use crate::finding::{Clue, Diagram};
use crate::read::diagram::fen;

/// What a start costs, on the assembly's scale. A lower cost finds more short solutions, and takes
/// more moves in prose for games.
mod cost {
    pub const INITIAL: f32 = 2.0;
    /// A diagram whose number stands before the word.
    pub const NAMED: f32 = 1.5;
    /// The same, if that number also serves as the first move's.
    pub const NAMED_BY_MOVE_NUMBER: f32 = 3.5;
    /// The last diagram before the word, the one before that, and any other near it.
    pub const LAST: f32 = 2.5;
    pub const LAST_BUT_ONE: f32 = 4.0;
    pub const NEAR: f32 = 5.5;
    /// The diagram after the one that the previous game started from, wherever it stands.
    pub const NEXT_PUZZLE: f32 = 4.5;
    /// A list of pieces stands before the word. A diagram of the same position is preferred.
    pub const LISTED: f32 = 3.0;
    /// The first move has no number.
    pub const UNNUMBERED: f32 = 2.5;
    /// The moves show that a doubtful square was misread, or that the board faces the other way.
    pub const OTHER_PIECE: f32 = 3.5;
    pub const TURNED: f32 = 5.0;
}

/// How many diagrams before a word, and after it, count as near.
const NEAR_BEFORE: usize = 6;
const NEAR_AFTER: usize = 2;
/// Other readings are tried for this many of a diagram's doubtful squares.
const DOUBTFUL_SQUARES: usize = 3;

#[derive(Clone)]
pub(super) struct Start {
    pub root: Rc<Node>,
    pub diagram: Option<usize>,
    pub cost: f32,
}

pub(super) struct Starts<'a> {
    volume: &'a Volume<'a>,
    /// The start that the options give, or the initial position.
    given: Rc<Node>,
    /// The diagrams by their printed numbers.
    numbered: FxHashMap<u32, Vec<usize>>,
}

impl<'a> Starts<'a> {
    pub fn new(volume: &'a Volume<'a>, given: State) -> Self {
        let mut numbered: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
        for (index, (_, diagram)) in volume.diagrams.iter().enumerate() {
            if let Some(number) = diagram.number {
                numbered.entry(number).or_default().push(index);
            }
        }
        Self { volume, given: Node::root(given), numbered }
    }

    /// The starts that the page suggests for `word`.
    pub fn at(&self, word: &Word, language: &Language) -> Vec<Start> {
        let mut starts = Vec::new();
        if let Some(state) = self.volume.set_up_before(word.extent.start) {
            starts.push(Start { root: Node::root(state), diagram: None, cost: 0.0 });
        }
        if word.number == Some(self.given.ply) {
            starts.push(Start { root: self.given.clone(), diagram: None, cost: cost::INITIAL });
        }
        let figurine = |symbol| language.figurine(symbol);
        let listed = piece_list::board(&word.piece_list, language.letters[word.file], figurine);
        if let Some(root) = listed.zip(word.number).and_then(|(board, ply)| root(&board, ply)) {
            starts.push(Start { root, diagram: None, cost: cost::LISTED });
        }
        let before = self.volume.diagrams_in(0..word.span.start).end;
        let page = self.volume.page_at(word.span.start);
        let pages_away =
            |index: usize| self.volume.page_at(self.volume.diagrams[index].0).abs_diff(page);
        let mut diagrams: Vec<(usize, f32)> = Vec::new();
        diagrams.extend(
            word.labels.iter().filter_map(|&label| Some((self.named(label, before)?, cost::NAMED))),
        );
        for (rank, index) in (0..before).rev().take(NEAR_BEFORE).enumerate() {
            match rank {
                0 if pages_away(index) <= 2 => diagrams.push((index, cost::LAST)),
                1 if pages_away(index) <= 1 => diagrams.push((index, cost::LAST_BUT_ONE)),
                _ if pages_away(index) <= 1 => diagrams.push((index, cost::NEAR)),
                _ => {}
            }
        }
        let after = (before..self.volume.diagrams.len()).take(NEAR_AFTER);
        diagrams
            .extend(after.filter(|&index| pages_away(index) == 0).map(|index| (index, cost::NEAR)));
        for (index, cost) in diagrams {
            starts.extend(self.of_diagram(index, word, cost));
        }
        let as_label = word.number.filter(|_| word.starts_line).map(|ply| ply as u32 / 2 + 1);
        if let Some(index) = as_label.and_then(|label| self.named(label, before)) {
            let turn = self.volume.diagrams[index].1.fen.as_setup().turn;
            let ply = usize::from(turn.is_black() || word.number.is_some_and(|ply| ply % 2 == 1));
            starts.extend(self.readings(index, ply, cost::NAMED_BY_MOVE_NUMBER));
        }
        starts
    }

    /// The starts from the diagram after `previous`, as in a chapter of solutions.
    pub fn after(&self, previous: usize, word: &Word) -> Vec<Start> {
        match self.volume.diagrams.get(previous + 1) {
            Some(&(at, _)) if at < word.span.start => {
                self.of_diagram(previous + 1, word, cost::NEXT_PUZZLE)
            }
            _ => Vec::new(),
        }
    }

    /// The diagram with the number `label`: the last before the diagram `before`, or else the next.
    fn named(&self, label: u32, before: usize) -> Option<usize> {
        let all = self.numbered.get(&label)?;
        all.iter().rfind(|&&index| index < before).or(all.first()).copied()
    }

    fn of_diagram(&self, index: usize, word: &Word, cost: f32) -> Vec<Start> {
        match word.number {
            Some(ply) => self.readings(index, ply, cost),
            None if word.starts_line || word.looks.is_bold => {
                let turn = self.volume.diagrams[index].1.fen.as_setup().turn;
                self.readings(
                    index,
                    usize::from(turn.is_black() || word.has_dots),
                    cost + cost::UNNUMBERED,
                )
            }
            None => Vec::new(),
        }
    }

    /// A start at `ply` for each board that the diagram may show.
    fn readings(&self, index: usize, ply: usize, cost: f32) -> Vec<Start> {
        let start = |(board, extra): (Board, f32)| {
            Some(Start { root: root(&board, ply)?, diagram: Some(index), cost: cost + extra })
        };
        boards(self.volume.diagrams[index].1).into_iter().filter_map(start).collect()
    }
}

/// The start of a game from `board` at `ply`, if a game can be played from there.
fn root(board: &Board, ply: usize) -> Option<Rc<Node>> {
    let mut setup = fen(board, Color::from_white(ply.is_multiple_of(2))).into_setup();
    setup.fullmoves = setup.fullmoves.saturating_add(ply as u32 / 2);
    Some(Node::root(State::new(lenient_position(setup.try_into().ok()?).ok()?)))
}

/// `board` with each piece of the role `from` made one of the role `to`.
fn recast(board: &Board, from: Role, to: Role) -> Board {
    let recast = |(square, piece): (Square, Piece)| {
        (square, if piece.role == from { to.of(piece.color) } else { piece })
    };
    board.clone().into_iter().map(recast).collect()
}

/// The board as it was read, and others that its doubts allow, with their costs.
fn boards(diagram: &Diagram) -> Vec<(Board, f32)> {
    let read = diagram.board();
    let mut boards = vec![(read.clone(), 0.0)];
    for doubt in diagram.doubts.iter().take(DOUBTFUL_SQUARES) {
        for candidate in
            doubt.candidates.iter().filter(|other| other.piece != read.piece_at(doubt.square))
        {
            let mut board = read.clone();
            board.discard_piece_at(doubt.square);
            if let Some(piece) = candidate.piece {
                board.set_piece_at(doubt.square, piece);
            }
            boards.push((board, cost::OTHER_PIECE));
            // In an unfamiliar set, all pieces of one shape are misread alike.
            if let Some((from, to)) = read.role_at(doubt.square).zip(candidate.piece)
                && read.by_role(from).more_than_one()
                && from != Role::Pawn
                && from != to.role
            {
                boards.push((recast(read, from, to.role), cost::OTHER_PIECE));
            }
        }
    }
    if diagram.facing_from == Clue::Pieces {
        let mut turned = read.clone();
        turned.rotate_180();
        boards.push((turned, cost::TURNED));
    }
    boards
}
