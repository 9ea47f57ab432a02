//! The pages of a book as one text, whose main lines are read from the print's own evidence.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use shakmaty::{Board, Color, Position};

use super::figurines;
use super::page::{PrintedPage, PrintedWord};
use super::witness::{self, Witnessed};
use crate::chess::notation::symbols::{fold, is_dash};
use crate::chess::notation::{Letters, Sign};
use crate::chess::search::{Constraints, Effort, search};
use crate::chess::state::State;
use crate::finding::MoveNumber;
use crate::finding::Reason;
use crate::finding::position::lenient_position;
use crate::finding::{Diagram, Place, Ply, Status};
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Pixels, Slot, Style};
use crate::read::text::solve::{self, Solved};
use crate::read::text::{DIAGRAM, MainLine, Print};

pub(super) struct Volume<'a> {
    pub pages: &'a [PrintedPage],
    pub text: Vec<char>,
    /// Each word that may be a move: where it starts in `text`, its page, and itself.
    words: Vec<(usize, usize, &'a PrintedWord)>,
    /// Each diagram, and where it stands in `text`.
    pub diagrams: Vec<(usize, &'a Diagram)>,
    /// Where each page starts in `text`.
    starts: Vec<usize>,
    /// The diagrams that a game starts from or passes through.
    claimed: Mutex<BTreeSet<usize>>,
}

impl<'a> Volume<'a> {
    pub fn new(pages: &'a [PrintedPage]) -> Self {
        let mut volume = Self {
            pages,
            text: Vec::new(),
            words: Vec::new(),
            diagrams: Vec::new(),
            starts: Vec::new(),
            claimed: Mutex::default(),
        };
        for (index, page) in pages.iter().enumerate() {
            let mut places = Vec::new();
            volume.starts.push(volume.text.len());
            let mut symbols = page.text.chars().peekable();
            while let Some(symbol) = symbols.next() {
                places.push(volume.text.len());
                // A line that ends in a hyphen goes on: a word loses the hyphen, and a move keeps it.
                match (symbol, &volume.text[..], symbols.peek()) {
                    ('\n', [.., letter, dash], Some(next))
                        if is_dash(*dash) && letter.is_alphanumeric() && next.is_alphanumeric() =>
                    {
                        let is_word = letter.is_lowercase() && next.is_lowercase();
                        volume.text.truncate(volume.text.len() - usize::from(is_word));
                    }
                    _ => volume.text.push(symbol),
                }
            }
            volume
                .words
                .extend(page.words.iter().map(|word| (places[word.span.start], index, word)));
        }
        figurines::solve(&mut volume.text);
        let marks = volume
            .text
            .iter()
            .enumerate()
            .filter(|&(_, &symbol)| symbol == DIAGRAM)
            .map(|(at, _)| at);
        volume.diagrams = marks.zip(pages.iter().flat_map(|page| &page.diagrams)).collect();
        volume
    }

    pub fn claimed(&self) -> MutexGuard<'_, BTreeSet<usize>> {
        self.claimed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn page_at(&self, at: usize) -> usize {
        self.starts.partition_point(|&start| start <= at).saturating_sub(1)
    }

    /// The word that overlaps `span`.
    fn word(&self, span: &Range<usize>) -> Option<&(usize, usize, &'a PrintedWord)> {
        self.words[..self.words.partition_point(|&(start, ..)| start < span.end)]
            .last()
            .filter(|(start, _, word)| start + word.span.len() > span.start)
    }

    fn diagrams_in(&self, span: Range<usize>) -> Range<usize> {
        self.diagrams.partition_point(|&(at, _)| at < span.start)
            ..self.diagrams.partition_point(|&(at, _)| at < span.end)
    }

    /// The diagrams that `line` may start from: the one that its heading numbers, and those just before it.
    fn openers(&self, line: &MainLine, heading: Range<usize>) -> Vec<usize> {
        let label: String = self.text
            [heading.start.max(heading.end.saturating_sub(60))..heading.end]
            .iter()
            .collect();
        let numbers: Vec<u32> = label
            .split(|symbol: char| !symbol.is_ascii_digit())
            .filter_map(|number| number.parse().ok())
            .collect();
        let before = self.diagrams_in(0..heading.end).end;
        let numbered = numbers.iter().rev().filter_map(|&number| {
            (0..before).rev().find(|&index| self.diagrams[index].1.number == Some(number))
        });
        let near = self
            .diagrams_in(
                heading.start.saturating_sub(400)
                    ..line.spans.first().map_or(heading.end, |span| span.start),
            )
            .rev()
            .take(3);
        numbered.chain(near).collect()
    }

    /// The position of a diagram, with the side and move number that the line gives it.
    fn start_at(&self, diagram: usize, first_ply: Option<usize>) -> Option<State> {
        let diagram = self.diagrams[diagram].1;
        let turn =
            first_ply.map_or(diagram.fen.as_setup().turn, |ply| Color::from_white(ply % 2 == 0));
        let mut setup = crate::read::diagram::fen(diagram.board(), turn).into_setup();
        setup.fullmoves = setup.fullmoves.saturating_add(first_ply.unwrap_or(0) as u32 / 2);
        lenient_position(setup.try_into().ok()?).ok().map(State::new)
    }

    fn lattice(&self, line: &MainLine, index: usize) -> Lattice {
        let own = self
            .word(&line.spans[index])
            .filter(|(_, _, word)| word.span.len() == line.spans[index].len())
            .and_then(|(_, _, word)| word.lattice.clone());
        let sign = line.words[index].sign.map(|sign| if sign == Sign::Mate { '#' } else { '+' });
        own.unwrap_or_else(|| {
            Lattice::of_text(
                &line.words[index]
                    .text
                    .iter()
                    .map(|&symbol| fold(symbol))
                    .filter(|&symbol| symbol != ' ')
                    .chain(sign)
                    .collect::<String>(),
                Alphabet::print(),
            )
        })
    }

    /// Reads `line` from `start`: as text if that is a PDF's own and fits, or else from its lattices.
    fn read<'l>(
        &self,
        line: &MainLine,
        start: &State,
        letters: Option<&'l [Letters]>,
    ) -> Solved<'l> {
        let shown = self.diagrams_in(line.spans.first().map_or(0, |span| span.start)..line.end);
        let boards: Vec<(usize, Board)> = self.diagrams[shown]
            .iter()
            .map(|(at, diagram)| {
                (line.spans.partition_point(|span| span.start < *at), diagram.board().clone())
            })
            .collect();
        let mut ambiguous = None;
        if line.spans.iter().all(|span| self.pages[self.page_at(span.start)].is_digital) {
            let solved = solve::main_line(&line.words, line.language, start, letters, None);
            if solved.verdict == crate::Verdict::Unique || boards.is_empty() {
                return solved;
            }
            ambiguous = Some(solved).filter(|solved| solved.verdict == crate::Verdict::Ambiguous);
        }
        let lattices: Vec<Lattice> =
            (0..line.words.len()).map(|index| self.lattice(line, index)).collect();
        let slots: Vec<Slot> = line
            .words
            .iter()
            .enumerate()
            .map(|(at, word)| Slot::single(at, word.ply.map(|ply| Color::from_white(ply % 2 == 0))))
            .collect();
        let script = pixels::choose_script(&lattices, Alphabet::print(), &slots, start, letters);
        let mut pixels = Pixels::new(
            vec![CellScorer::new(&lattices, Alphabet::print(), Style::new(script))],
            slots,
        );
        let mut reading =
            pixels::solve(&mut pixels, start, &Constraints::default(), pixels::THOROUGH)
                .unwrap_or_else(|| crate::chess::search::Reading::empty(start));
        let mut solved =
            Solved::new(script, start, &reading, |index| pixels::is_sure(&reading.choices, index));

        // Diagrams that nearly show the position where they stand are heard as witnesses.
        let is_near = |(slot, board): &(usize, Board)| {
            let ply = solved
                .slots
                .iter()
                .rposition(|own| own.is_some_and(|own| own < *slot))
                .map_or(0, |last| last + 1);
            let is_shown_elsewhere = solved
                .states
                .iter()
                .enumerate()
                .any(|(other, state)| other != ply && state.position.board() == board);
            !is_shown_elsewhere
                && witness::distance(board, solved.states[ply].position.board())
                    <= witness::MOST_SQUARES
        };
        let boards: Vec<(usize, Board)> = boards.into_iter().filter(is_near).collect();
        if !boards.is_empty()
            && let Some(heard) = search(
                &mut Witnessed { evidence: &mut pixels, boards: &boards },
                start,
                Effort { width: 600, margin: 26.0, steps: 2_000_000 },
            )
        {
            reading = heard;
            solved = Solved::new(script, start, &reading, |index| {
                pixels::is_sure(&reading.choices, index)
            });
        }
        // Only a diagram may settle what exact text leaves open, and only the moves before it.
        if let Some(typed) = ambiguous {
            let Some(&(witnessed, _)) = boards.last() else { return typed };
            let later = solved.plies.iter_mut().zip(typed.plies).skip(witnessed);
            for (ply, _) in later.filter(|(_, typed)| typed.status == Status::Check) {
                (ply.status, solved.verdict) = (Status::Check, solved.verdict.max(typed.verdict));
            }
        }
        let text = |slot: usize| line.words[slot].text.iter().collect::<String>();
        solved.notes.extend(
            reading.skipped.iter().map(|&(slot, _)| Reason::LeftOut { written: text(slot) }),
        );
        if reading.stopped_at < line.words.len() {
            solved.notes.push(Reason::IllegalMove {
                ply: MoveNumber(reading.end.ply()),
                written: text(reading.stopped_at),
                why: "no legal move fits the print".into(),
            });
            solved.verdict = crate::Verdict::Inconsistent;
        }
        solved
    }
}

impl Print for Volume<'_> {
    fn is_bold(&self, span: Range<usize>) -> bool {
        self.word(&span).is_some_and(|(_, _, word)| word.is_bold)
    }

    fn locate(&self, span: Range<usize>, ply: &mut Ply, is_searched: bool) {
        const CLEAR: f64 = 0.9;
        let Some(&(_, page, word)) = self.word(&span) else { return };
        ply.places.push(Place { source: page, corners: word.corners });
        let clarity = word.lattice.as_ref().map_or(1.0, |lattice| {
            lattice.probability(&lattice.text(Alphabet::print()), Alphabet::print())
        });
        if !is_searched && clarity < CLEAR {
            (ply.status, ply.confidence) = (Status::Check, ply.confidence.min(clarity as f32));
        }
    }

    fn main_line<'l>(
        &self,
        line: &MainLine,
        heading: Range<usize>,
        letters: Option<&'l [Letters]>,
    ) -> Option<Solved<'l>> {
        line.first_ply?;
        let flaws = |solved: &Solved| {
            line.words.len() - solved.stopped_at
                + solved.plies.iter().filter(|ply| ply.status == Status::Check).count()
        };
        let given =
            (line.first_ply <= Some(line.start.ply() + 3)).then(|| (None, line.start.clone()));
        let from_diagrams = self
            .openers(line, heading)
            .into_iter()
            .filter_map(|index| Some((Some(index), self.start_at(index, line.first_ply)?)));
        let mut starts: Vec<(Option<usize>, State)> = from_diagrams.collect();
        // A long line from the first move is most likely a whole game.
        starts.splice(if line.words.len() > 20 { 0..0 } else { starts.len()..starts.len() }, given);
        let mut best: Option<(Option<usize>, Solved)> = None;
        for (diagram, start) in starts {
            let solved = self.read(line, &start, letters);
            best =
                best.filter(|(_, best)| flaws(best) <= flaws(&solved)).or(Some((diagram, solved)));
            if best.as_ref().is_some_and(|(_, best)| flaws(best) * 5 < line.words.len()) {
                break;
            }
        }
        let Some((diagram, mut solved)) = best
            .filter(|(_, solved)| 2 * flaws(solved) <= line.words.len() || solved.plies.len() > 8)
        else {
            // A stray move or two in prose is no game, but a longer line must not vanish.
            let mut unread = solve::main_line(&[], None, &line.start, letters, None);
            unread.notes.push(Reason::NoStartPosition);
            unread.verdict = crate::Verdict::Inconsistent;
            return (line.words.len() >= 6).then_some(unread);
        };
        self.claimed().extend(diagram);
        if let Some(diagram) = diagram
            .map(|index| self.diagrams[index].1)
            .filter(|diagram| diagram.status == Status::Check)
        {
            solved.notes.push(Reason::DoubtfulStart { doubts: diagram.reasons().join("; ") });
        }
        Some(solved)
    }
}
