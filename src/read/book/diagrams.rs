//! Ties diagrams to a game: the one that it starts from, and those that show its positions.

use std::ops::Range;

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Position};

use super::placement::Part;
use super::problem::Problem;
use super::witness;
use crate::finding::{Diagram, MoveNumber, Reason, Tags};
use crate::read::text::heading;

use super::builder::Builder;

/// The annotation glyph that puts a diagram after a move.
const DIAGRAM_NAG: u8 = 201;

impl Builder<'_> {
    pub(super) fn set_start(&mut self) {
        let position = self.tree.entries[0].node.state.position.clone();
        if position != Chess::default() || self.tree.entries[0].node.ply > 0 {
            self.game.start = Some(Fen::from_position(&position, EnPassantMode::Legal));
        }
        let Some(index) = self.section.placements[0].diagram else { return };
        let (at, diagram) = self.book.volume.diagrams[index];
        self.diagrams.push(index);
        let problem = self.problem();
        self.doubt_start(diagram, problem);
        let caption = diagram.caption.iter().flat_map(|caption| caption.lines());
        match problem {
            Some(problem) => self.tag_problem(problem),
            None if self.game.tags.contains_key("White") => {}
            None => self.game.tags.extend(heading_tags(caption)),
        }
        // A problem's caption is not in the book's text.
        if problem.is_some() || !self.section.span.contains(&at) {
            self.game.comment = diagram.caption_in_words().unwrap_or_default();
        }
        // A puzzle is seen from the solver's side.
        self.game.tags.insert("Orientation".into(), position.turn().to_string());
    }

    /// The letter of the problem's twin that the game starts from.
    pub(super) fn twin(&self) -> Option<char> {
        let start = self.tree.entries[0].node.state.position.board();
        self.problem()?.twins.iter().find(|(_, board)| board == start).map(|&(letter, _)| letter)
    }

    /// Doubts the game if its diagram is in doubt. The printed material of a problem may settle that.
    fn doubt_start(&mut self, diagram: &Diagram, problem: Option<&Problem>) {
        let settled = problem.and_then(|problem| problem.settled.as_ref());
        let board = settled.unwrap_or(diagram.board());
        let mut doubts = if settled.is_some() { diagram.notes.clone() } else { diagram.reasons() };
        let material = problem.and_then(|problem| problem.material.as_ref());
        if material.is_some_and(|material| !material.fits(board)) {
            doubts.push("the men differ from what its caption says".into());
        }
        if board != self.tree.entries[0].node.state.position.board() && self.twin().is_none() {
            self.game.reasons.push(Reason::StartChanged);
        } else if !doubts.is_empty() {
            self.game.reasons.push(Reason::DoubtfulStart { doubts: doubts.join("; ") });
        }
    }

    fn tag_problem(&mut self, problem: &Problem) {
        let tags = &mut self.game.tags;
        tags.extend(heading_tags(problem.source.iter().map(String::as_str)));
        if let Some(composer) = &problem.composer {
            tags.insert("Composer".into(), composer.clone());
        }
        if let Some(stipulation) = &problem.stipulation {
            tags.insert("Stipulation".into(), stipulation.clone());
            // Two names with a dash are a tourney's, or the composers'.
            tags.retain(|name, _| !name.starts_with("White") && !name.starts_with("Black"));
        }
    }

    /// Marks the move after which each diagram stands. The moves settle its doubtful squares.
    pub(super) fn place_diagrams(&mut self, reach: Range<usize>) {
        let volume = self.book.volume;
        for index in volume.diagrams_in(reach) {
            let (at, diagram) = volume.diagrams[index];
            if let Some(entry) = self.tree.showing(|board| shows(diagram, board)) {
                let nags = &mut self.tree.entries[entry].ply.nags;
                if !nags.contains(&DIAGRAM_NAG) {
                    nags.push(DIAGRAM_NAG);
                }
                self.diagrams.push(index);
                self.omit_caption(at);
            } else if self.section.span.contains(&at) {
                let main_line = self.tree.main_line();
                let nodes = main_line.iter().map(|&entry| &self.tree.entries[entry].node);
                let mut near = nodes.filter(|node| {
                    witness::distance(node.state.position.board(), diagram.board()) == 1
                });
                if let Some(node) = near.next() {
                    self.game.reasons.push(Reason::DiagramDiffers { ply: MoveNumber(node.ply) });
                }
            }
        }
    }

    /// Leaves out the short line under the diagram at `at`, if it only repeats a move.
    fn omit_caption(&mut self, at: usize) {
        const LONGEST_CAPTION: usize = 45;
        let Some(line) = self.book.volume.lines_in(at..at + 4).first() else { return };
        let is_on_line =
            |word: usize| line.span.contains(&self.book.notation.words[word].span.start);
        let mut parts =
            self.section.placements.iter().filter(|own| is_on_line(own.word)).map(|own| own.part);
        if line.span.len() <= LONGEST_CAPTION
            && parts.next() == Some(Part::Repeat)
            && parts.all(|part| part == Part::Repeat)
        {
            self.omitted.push(line.span.clone());
        }
    }
}

fn heading_tags<'a>(lines: impl Iterator<Item = &'a str>) -> Tags {
    let lines: Vec<_> =
        lines.map(|text| heading::Line { text: text.into(), stands_out: false }).collect();
    heading::last(&lines).unwrap_or_default().tags
}

/// Whether `diagram` shows `board`, either way up, but for squares that it is in doubt about.
fn shows(diagram: &Diagram, board: &shakmaty::Board) -> bool {
    let distance = witness::distance(board, diagram.board());
    if distance > 0 && distance <= diagram.doubts.len() {
        let is_doubtful = |square| diagram.doubts.iter().any(|doubt| doubt.square == square);
        let is_settled = |square| {
            board.piece_at(square) == diagram.board().piece_at(square) || is_doubtful(square)
        };
        return shakmaty::Square::ALL.into_iter().all(is_settled);
    }
    let mut turned = diagram.board().clone();
    turned.rotate_180();
    distance == 0 || turned == *board
}
