//! The positions from which a game may start at a word: the initial one, or a diagram's.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shakmaty::{Board, Color, Piece, Role, Square};

use super::fits::Language;
use super::node::Node;
use super::piece_list;
use super::problem::Problem;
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
    /// A problem's twin, and its set play, which Black begins as if White could pass.
    pub const TWIN: f32 = 1.0;
    pub const SET_PLAY: f32 = 0.5;
    /// A problem's solution that starts later than move 1.
    pub const LATE_SOLUTION: f32 = 8.0;
    /// A position of the game before, as in an article whose games share their opening.
    pub const SHARED_OPENING: f32 = 3.0;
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
    pub kind: StartKind,
    pub cost: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StartKind {
    /// The initial position, a `FEN` tag, or a position of the game before.
    Game,
    Diagram,
    /// A list of pieces.
    Listed,
    /// A problem's diagram with a small change, which has a solution of its own.
    Twin,
    /// A problem's diagram after a null move.
    SetPlay,
}

impl Start {
    fn of_game(root: Rc<Node>, cost: f32) -> Self {
        Self { root, diagram: None, kind: StartKind::Game, cost }
    }

    /// The start of a game under a heading of its own that leaves out the moves which it shares with
    /// the main line that ends at `main`.
    pub fn in_shared_opening(main: &Rc<Node>, word: &Word) -> Option<Self> {
        let is_first_move = word.follows_heading && word.starts_line;
        let ply = word.number.filter(|ply| is_first_move && (1..main.ply).contains(ply))?;
        Some(Self::of_game(Node::root(main.before(ply)?.state.clone()), cost::SHARED_OPENING))
    }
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
            starts.push(Start::of_game(Node::root(state), 0.0));
        }
        if word.number == Some(self.given.ply) {
            starts.push(Start::of_game(self.given.clone(), cost::INITIAL));
        }
        let figurine = |symbol| language.figurine(symbol);
        let listed = piece_list::board(&word.piece_list, language.letters[word.file], figurine);
        if let Some(root) = listed.zip(word.number).and_then(|(board, ply)| root(&board, ply)) {
            starts.push(Start { root, diagram: None, kind: StartKind::Listed, cost: cost::LISTED });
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
        // `18...Qg2` is a move of some long study, and no key of problem 18.
        let is_blacks = word.number.is_some_and(|ply| ply % 2 == 1);
        let named = as_label.and_then(|label| self.named(label, before));
        if let Some(index) =
            named.filter(|&index| !is_blacks || self.volume.problems[index].is_none())
        {
            let ply = self.first_ply(index).max(usize::from(is_blacks));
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
        // A magazine prints the solutions of an earlier issue among its new problems.
        if let Some(problem) = &self.volume.problems[index]
            && let Some(label) = self.volume.solution_label(word.span.start)
            && problem.is_other_than(&label)
        {
            return Vec::new();
        }
        match word.number {
            Some(ply) => self.readings(index, ply, cost),
            None if word.starts_line || word.looks.is_bold => {
                let ply = self.first_ply(index).max(usize::from(word.has_dots));
                self.readings(index, ply, cost + cost::UNNUMBERED)
            }
            None => Vec::new(),
        }
    }

    /// The ply of a diagram's first move, where no number says.
    fn first_ply(&self, index: usize) -> usize {
        let is_helpmate = self.volume.problems[index].as_ref().is_some_and(Problem::is_helpmate);
        usize::from(self.volume.diagrams[index].1.fen.as_setup().turn.is_black() != is_helpmate)
    }

    /// A start at `ply` for each board that the diagram may show.
    fn readings(&self, index: usize, ply: usize, cost: f32) -> Vec<Start> {
        let mut boards = boards(self.volume.diagrams[index].1);
        let Some(problem) = &self.volume.problems[index] else {
            let start = |(board, extra): (Board, f32)| {
                let (root, kind) = (root(&board, ply)?, StartKind::Diagram);
                Some(Start { root, diagram: Some(index), kind, cost: cost + extra })
            };
            return boards.into_iter().filter_map(start).collect();
        };
        // Moves of fairy chess may be legal in chess by chance, and mean something else.
        if problem.is_fairy {
            return Vec::new();
        }
        if let Some(board) = &problem.settled {
            boards = vec![(board.clone(), 0.0)];
        }
        let cost = if ply > 1 { cost + cost::LATE_SOLUTION } else { cost };
        let drawn = boards.iter().map(|(board, extra)| (board, StartKind::Diagram, *extra));
        let twins = problem.twins.iter().map(|(_, board)| (board, StartKind::Twin, cost::TWIN));
        let start = |(board, kind, extra): (&Board, StartKind, f32)| {
            let (root, kind, extra) = if ply == 1
                && problem.first_mover() == Some(Color::White)
                && !problem.is_helpmate()
            {
                (root(board, 0)?.after_null_move()?, StartKind::SetPlay, extra + cost::SET_PLAY)
            } else if problem.is_helpmate() {
                let state = state(board, Color::from_white(ply % 2 == 1), ply)?;
                (Node::root_at(ply, state), kind, extra)
            } else {
                (root(board, ply)?, kind, extra)
            };
            Some(Start { root, diagram: Some(index), kind, cost: cost + extra })
        };
        drawn.chain(twins).filter_map(start).collect()
    }
}

/// The start of a game from `board` at `ply`, if a game can be played from there.
fn root(board: &Board, ply: usize) -> Option<Rc<Node>> {
    state(board, Color::from_white(ply.is_multiple_of(2)), ply).map(Node::root)
}

fn state(board: &Board, turn: Color, ply: usize) -> Option<State> {
    let mut setup = fen(board, turn).into_setup();
    setup.fullmoves = setup.fullmoves.saturating_add(ply as u32 / 2);
    Some(State::new(lenient_position(setup.try_into().ok()?).ok()?))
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
