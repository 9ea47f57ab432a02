//! Lets the diagrams of one page or one book help each other, since they share a set of pieces.

use log::debug;

use super::assignment::assign;
use super::classes::{self, EMPTY, class_of};
use super::glyphs::Probe;
use super::position::{self, checked_side, faults, fen};
use crate::finding::{Clue, Diagram, Glyph, Reason, square_at};

/// How many examples of each piece are kept. More cost time, and add little.
const EXAMPLES_PER_PIECE: usize = 12;
/// How much likelier a piece becomes if all like examples show it. It settles a doubt, but does
/// not overrule a clear picture.
const AGREEMENT: f32 = 50.0;

/// A glyph of a board whose squares are beyond doubt, and its class.
struct Example {
    probe: Probe,
    class: usize,
}

/// What the clear diagrams of a page or a book have shown of its set.
#[derive(Default)]
pub(crate) struct KnownSet {
    examples: Vec<Example>,
}

impl KnownSet {
    /// Learns from the clear ones of `diagrams`, and reads the doubtful squares of the others again.
    pub fn share<'a>(&mut self, diagrams: impl IntoIterator<Item = &'a mut Diagram>) {
        let (clear, doubtful): (Vec<_>, Vec<_>) =
            diagrams.into_iter().partition(|diagram| diagram.doubts.is_empty());
        for diagram in clear {
            self.learn(diagram);
        }
        for diagram in doubtful {
            let informed: Vec<Glyph> =
                diagram.glyphs.iter().map(|glyph| informed(glyph, &self.examples)).collect();
            if informed != diagram.glyphs {
                read_again(diagram, &informed);
            }
        }
    }

    fn learn(&mut self, diagram: &Diagram) {
        for glyph in &diagram.glyphs {
            let square = square_at(glyph.squares[0], diagram.white_at_bottom);
            let class = class_of(diagram.board().piece_at(square));
            let known = self.examples.iter().filter(|example| example.class == class).count();
            if class != EMPTY && known < EXAMPLES_PER_PIECE {
                self.examples.push(Example { probe: Probe::new(glyph), class });
            }
        }
    }
}

/// `glyph`, with more belief in the classes of the examples that look like it.
fn informed(glyph: &Glyph, examples: &[Example]) -> Glyph {
    let probe = Probe::new(glyph);
    let alike: Vec<&Example> =
        examples.iter().filter(|example| example.probe.likeness(&probe).is_some()).collect();
    let mut informed = glyph.clone();
    for example in &alike {
        informed.belief[example.class] *= AGREEMENT.powf(1.0 / alike.len() as f32);
    }
    informed
}

/// Takes the reading of `glyphs` if it is the more confident, and keeps the facing.
fn read_again(diagram: &mut Diagram, glyphs: &[Glyph]) {
    let assignment = assign(glyphs);
    if assignment.confidence <= diagram.confidence {
        return;
    }
    debug!(
        "other diagrams raise a board's confidence from {:.3} to {:.3}",
        diagram.confidence, assignment.confidence
    );
    let board = classes::board(&assignment.reading, diagram.white_at_bottom);
    let mut turn = diagram.fen.as_setup().turn;
    let old_faults: Vec<Reason> = faults(diagram.board(), turn);
    match (diagram.turn_from, checked_side(&board)) {
        (Clue::Given, _) => {}
        (_, Some(side)) => {
            turn = side;
            diagram.turn_from = Clue::Check;
        }
        (Clue::Check, None) => {
            turn = shakmaty::Color::from_white(diagram.white_at_bottom);
            diagram.turn_from = Clue::Bottom;
        }
        (_, None) => {}
    }
    diagram.reasons.retain(|reason| !old_faults.contains(reason));
    diagram.reasons.extend(faults(&board, turn));
    diagram.fen = fen(&board, turn);
    diagram.confidence = assignment.confidence;
    diagram.doubts = position::doubts(&assignment, diagram.white_at_bottom);
    *diagram = diagram.clone().assessed();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::{Finding, Status};
    use crate::input::Page;
    use crate::read::diagram::classes::CLASSES;
    use crate::scanner::Scanner;

    fn page() -> Page {
        Page::new(image::open("tests/fixtures/diagram.png").unwrap()).unwrap()
    }

    fn in_doubt(clear: &Diagram) -> Diagram {
        // As if the model had taken the white queen, on b3, for a black one.
        let mut doubtful = clear.clone();
        let queen = doubtful.glyphs.iter_mut().find(|glyph| glyph.squares == [41]).unwrap();
        queen.belief = [0.0; CLASSES];
        queen.belief[1] = 0.002;
        queen.belief[7] = 0.998;
        let glyphs = doubtful.glyphs.clone();
        doubtful.confidence = 0.0;
        read_again(&mut doubtful, &glyphs);
        assert_eq!(doubtful.status, Status::Check);
        doubtful
    }

    #[test]
    fn a_later_page_of_a_book_settles_an_earlier_one() {
        let scanner = Scanner::new();
        let clear = scanner.printed_page(&page()).unwrap();
        let mut doubtful = clear.clone();
        doubtful.diagrams[0] = in_doubt(&clear.diagrams[0]);
        let statuses = |pages: &[_]| {
            scanner.book(pages).iter().filter_map(Finding::status).collect::<Vec<_>>()
        };
        assert_eq!(statuses(&[doubtful.clone()]), [Status::Check]);
        assert_eq!(statuses(&[doubtful, clear]), [Status::Sure; 2]);
    }

    #[test]
    fn a_doubtful_glyph_takes_the_class_that_it_has_in_another_diagram() {
        let mut clear = Scanner::new().diagrams(&page()).unwrap().remove(0);
        let mut doubtful = in_doubt(&clear);

        let mut set = KnownSet::default();
        set.share([&mut clear]);
        set.share([&mut doubtful]);
        assert_eq!((doubtful.status, doubtful.fen), (Status::Sure, clear.fen));
    }
}
