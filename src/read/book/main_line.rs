//! Says how far each move of a main line can be trusted.
//!
//! The assembly finds the structure with a narrow beam. The words of a main line then go through
//! the same search as a typed score or a scoresheet, which gives each ply its probability.

use shakmaty::{Board, Color, Position};

use super::fits::Language;
use super::tree::Tree;
use super::volume::Volume;
use super::witness::{self, Witnessed};
use super::word::Word;
use crate::chess::notation::symbols::fold;
use crate::chess::notation::{Letters, Sign};
use crate::chess::search::{Effort, Reading, search, typed};
use crate::chess::state::State;
use crate::finding::Verdict;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::pixels::{self, CellScorer, Pixels, Slot, Style};
use crate::read::text::solve::{self, Solved};

/// The search that hears diagrams. It is wide, since a diagram speaks many plies after a doubt.
const WITH_DIAGRAMS: Effort = Effort { width: 600, margin: 26.0, steps: 2_000_000 };

pub(super) struct MainLine<'a> {
    volume: &'a Volume<'a>,
    start: State,
    words: Vec<&'a Word>,
    /// Each word's text, and its ply.
    texts: Vec<(Vec<char>, usize)>,
    /// The boards of the diagrams within the line, each with the number of words before it.
    boards: Vec<(usize, Board)>,
}

impl<'a> MainLine<'a> {
    /// The main line of `tree`, whose text ends at `end`.
    pub fn new(
        volume: &'a Volume,
        language: &Language,
        all_words: &'a [Word],
        tree: &Tree,
        end: usize,
    ) -> Self {
        let mut line = Self {
            volume,
            start: tree.entries[0].node.state.clone(),
            words: Vec::new(),
            texts: Vec::new(),
            boards: Vec::new(),
        };
        let entries: Vec<_> =
            tree.main_line().into_iter().map(|index| &tree.entries[index]).collect();
        let printed: Vec<_> =
            entries.iter().filter_map(|entry| Some((&all_words[entry.word?], entry))).collect();
        for (at, &(word, entry)) in printed.iter().enumerate() {
            line.words.push(word);
            line.texts.push((language.text_of(word), entry.node.state.ply() - 1));
            let next = printed.get(at + 1).map_or(end, |(next, _)| next.span.start);
            for (_, diagram) in &volume.diagrams[volume.diagrams_in(word.span.end..next)] {
                let shown = diagram.board();
                // A diagram of another position of the tree is a variation's, or has floated.
                let distance = witness::distance(shown, entry.node.state.position.board());
                let is_elsewhere = || tree.showing(|board| board == shown).is_some();
                if distance == 0 || distance <= witness::MOST_SQUARES && !is_elsewhere() {
                    line.boards.push((at + 1, shown.clone()));
                }
            }
        }
        line
    }

    /// Searches the line in one of `letters`.
    pub fn solve<'l>(&self, letters: &'l [Letters]) -> Solved<'l> {
        let is_digital =
            |word: &&Word| self.volume.pages[self.volume.page_at(word.span.start)].is_digital;
        if self.words.iter().all(is_digital) {
            self.solve_text(letters)
        } else {
            self.solve_pixels(letters)
        }
    }

    fn solve_text<'l>(&self, letters: &'l [Letters]) -> Solved<'l> {
        let typed =
            |(word, (text, ply)): (&&Word, &'_ (Vec<char>, usize))| (text.clone(), word.sign, *ply);
        let owned: Vec<_> = self.words.iter().zip(&self.texts).map(typed).collect();
        let words: Vec<typed::Word> = owned
            .iter()
            .map(|(text, sign, ply)| typed::Word { text, sign: *sign, ply: Some(*ply) })
            .collect();
        let language = self.words.iter().find_map(|word| word.descriptive);
        let mut solved = solve::main_line(&words, language, &self.start, Some(letters), None);
        // The last diagram settles what the text leaves open before it.
        if let (Verdict::Ambiguous, Some((count, board))) = (solved.verdict, self.boards.last()) {
            let mut before = solve::main_line(
                &words[..*count],
                language,
                &self.start,
                Some(letters),
                Some(board),
            );
            if before.verdict == Verdict::Unique {
                let rest =
                    solve::main_line(&words[*count..], language, before.end(), Some(letters), None);
                before.append(rest);
                solved = before;
            }
        }
        solved
    }

    fn lattice(&self, at: usize) -> Lattice {
        let word = self.words[at];
        let printed = self.volume.word(&word.span).map(|word| word.printed);
        if let Some(own) = printed.filter(|own| own.span.len() == word.span.len())
            && let Some(lattice) = &own.lattice
        {
            return lattice.clone();
        }
        let sign = word.sign.map(|sign| if sign == Sign::Mate { '#' } else { '+' });
        let symbols =
            self.texts[at].0.iter().map(|&symbol| fold(symbol)).filter(|&symbol| symbol != ' ');
        Lattice::of_text(&symbols.chain(sign).collect::<String>(), Alphabet::print())
    }

    fn solve_pixels<'l>(&self, letters: &'l [Letters]) -> Solved<'l> {
        let start = &self.start;
        let lattices: Vec<Lattice> = (0..self.words.len()).map(|at| self.lattice(at)).collect();
        let slot = |(at, (_, ply)): (usize, &(Vec<char>, usize))| {
            Slot::single(at, Some(Color::from_white(ply.is_multiple_of(2))))
        };
        let slots: Vec<Slot> = self.texts.iter().enumerate().map(slot).collect();
        let script =
            pixels::choose_script(&lattices, Alphabet::print(), &slots, start, Some(letters));
        let mut evidence = Pixels::new(
            vec![CellScorer::new(&lattices, Alphabet::print(), Style::new(script))],
            slots,
        );
        let mut reading = None;
        if !self.boards.is_empty() {
            reading = search(
                &mut Witnessed { evidence: &mut evidence, boards: &self.boards },
                start,
                WITH_DIAGRAMS,
            );
        }
        let reading = reading
            .or_else(|| pixels::solve(&mut evidence, start, pixels::EXHAUSTIVE))
            .unwrap_or_else(|| Reading::empty(start));
        Solved::new(script, start, &reading, |index| pixels::is_sure(&reading.choices, index, 1))
    }
}
