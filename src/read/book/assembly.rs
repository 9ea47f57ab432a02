//! Puts a book's words together into games, so that legality decides the structure.
//!
//! A word can continue the main line or a variation, branch from an earlier position, repeat a move,
//! start a game, or be prose. A beam search keeps the cheapest ways to read the book so far. Ten
//! legal plies in a row hardly happen by chance, so later words soon settle what a word was.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use shakmaty::{Move, Position};

use super::anchors::{self, Anchor, Bridges};
use super::fits::{Fits, Language, Lexicon, Meanings, WordFits};
use super::hypothesis::Hypothesis;
use super::node::Node;
use super::placement::{Part, Placement};
use super::starts::{Start, StartKind, Starts};
use super::volume::Volume;
use super::word::Word;
use crate::chess::search::typed::CHEAPEST_REPAIR;

/// What it costs to take a word for prose: one that is meant as a move, each further one in a row,
/// a piece's move in a sentence, and a square or a malformed word.
const SKIP_MOVE: f32 = 5.5;
const SKIP_FURTHER_MOVE: f32 = 2.8;
const SKIP_MENTION: f32 = 1.3;
const SKIP_SQUARE: f32 = 0.4;
/// What a start costs more in the middle of a sentence, and in a variation before its main line.
const START_INLINE: f32 = 3.5;
const START_WITH_VARIATION: f32 = 1.5;
/// What it costs more from a diagram that shows where the game before has got to.
const START_FROM_LAST_GAME: f32 = 4.0;
/// What a start costs less after a heading or a result.
const START_EXPECTED: f32 = 1.5;
/// What a hypothesis gains from a diagram that shows its position.
const DIAGRAM_AGREES: f32 = 3.0;
/// A diagram may stand so many plies after its position. With less, lagging behind the print would pay.
const DIAGRAM_LAG: usize = 6;
/// A move that fits a word within this cost of the best one is its rival.
const RIVAL: f32 = 4.0;
/// The cheapest offers for a word are kept, this many for each place in the beam.
const OFFERS_PER_HYPOTHESIS: usize = 2;
/// No game is longer, which bounds the depth of its tree.
const MOST_PLIES: usize = 2000;

/// How many hypotheses are kept, and how much dearer than the best they may be.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    width: usize,
    margin: f32,
}

impl Beam {
    pub const TRIAL: Self = Self { width: 10, margin: 12.0 };
    pub const FULL: Self = Self { width: 36, margin: 28.0 };
}

/// The best way to read some words.
pub(super) struct Assembly {
    pub placements: Vec<Placement>,
    pub cost: f32,
}

pub(super) struct Assembler<'a> {
    pub volume: &'a Volume<'a>,
    pub starts: &'a Starts<'a>,
    pub language: &'a Language<'a>,
    pub beam: Beam,
}

/// A way to go on from one hypothesis.
struct Offer {
    total: f32,
    hypothesis: usize,
    /// `None` takes the word for prose.
    play: Option<Play>,
}

struct Play {
    from: Rc<Node>,
    played: Move,
    /// The node after the move, if the tree has it already.
    known: Option<Rc<Node>>,
    part: Part,
    is_repair: bool,
    is_ambiguous: bool,
    start: Option<Option<usize>>,
}

impl Assembler<'_> {
    /// `main_odds` gives each word's log-odds, by its looks, of being in a main line.
    pub fn assemble(&self, words: &[Word], main_odds: &[f32]) -> Assembly {
        let mut hypotheses = vec![Hypothesis::new()];
        let mut cost = 0.0;
        let mut lexicon = Lexicon::default();
        for (index, word) in words.iter().enumerate() {
            for hypothesis in &mut hypotheses {
                self.hear_diagrams(hypothesis, word);
                // Or else the next game could pass for a variation, and then for the main line.
                if word.follows_heading && word.number == Some(0) && hypothesis.diagram.is_none() {
                    hypothesis.close_game();
                }
                hypothesis.move_to_depth(word.shared_depth, word.depth);
            }
            let meanings = lexicon.meanings(word, self.language);
            let offers = self.offers(&hypotheses, word, meanings, main_odds[index]);
            hypotheses = self.follow(&hypotheses, offers, index, word);
            // Costs are kept near zero, where floats are precise.
            let least = hypotheses[0].cost;
            cost += least;
            for hypothesis in &mut hypotheses {
                hypothesis.cost -= least;
            }
        }
        Assembly { placements: hypotheses[0].placements(), cost }
    }

    /// Rewards a hypothesis for each diagram before `word` that shows where it stands.
    fn hear_diagrams(&self, hypothesis: &mut Hypothesis, word: &Word) {
        for (_, diagram) in &self.volume.diagrams[word.diagrams_before.clone()] {
            let ends = hypothesis.main.iter().chain(&hypothesis.cursor().node);
            let is_shown = ends
                .flat_map(|end| end.ancestors().take(DIAGRAM_LAG + 1))
                .any(|node| node.state.position.board() == diagram.board());
            if is_shown {
                hypothesis.cost -= DIAGRAM_AGREES;
            }
        }
    }

    fn offers(
        &self,
        hypotheses: &[Hypothesis],
        word: &Word,
        meanings: &Meanings,
        main_odds: f32,
    ) -> Vec<Offer> {
        let printed = self.volume.word(&word.span).map(|word| word.printed);
        let lattice = printed
            .filter(|own| own.span.len() == word.span.len())
            .and_then(|own| own.lattice.as_ref());
        let mut offers = Offers {
            list: Vec::new(),
            limit: f32::MAX,
            beam: self.beam,
            main_odds,
            may_repair: !word.is_in_sentence,
            word_fits: WordFits::new(word, meanings, self.language, lattice),
            known_fits: FxHashMap::default(),
        };
        let mut bridges = Bridges::default();
        for (index, hypothesis) in hypotheses.iter().enumerate() {
            let total =
                hypothesis.cost + skip_cost(hypothesis, word) + offers.looks_cost(Part::Prose);
            offers.push(Offer { total, hypothesis: index, play: None });
            if !word.is_listed {
                bridges.budget = offers.limit - hypothesis.cost;
                for anchor in anchors::in_game(hypothesis, word, &mut bridges) {
                    offers.play(index, hypothesis, &anchor, None);
                }
            }
        }
        let may_start =
            !word.is_adjacent || word.starts_line || word.number.is_some_and(|ply| ply < 2);
        let may_be_first = word.number.is_some() || !word.is_malformed && !word.is_listed;
        if may_start && word.depth == 0 && may_be_first {
            self.offer_starts(hypotheses, word, &mut offers);
        }
        offers.list
    }

    /// A new game owes nothing to the one before, so only the best hypotheses start one.
    fn offer_starts(&self, hypotheses: &[Hypothesis], word: &Word, offers: &mut Offers) {
        const STARTERS: usize = 4;
        let near = self.starts.at(word, self.language);
        for (index, hypothesis) in hypotheses.iter().enumerate().take(STARTERS) {
            let is_expected = word.follows_heading || hypothesis.is_over;
            let shared_opening = (hypothesis.main.as_ref())
                .filter(|_| offers.main_odds >= 0.0)
                .and_then(|main| Start::in_shared_opening(main, word));
            let next_puzzle = hypothesis.last_diagram.map(|last| self.starts.after(last, word));
            // A diagram that shows a position of the game starts no other, except under a heading.
            let is_new = |start: &&Start| {
                let root = &start.root;
                let mut ends = hypothesis.main.iter().chain(&hypothesis.cursor().node);
                let is_here = ends.any(|end| end.ply == root.ply && end.has_same_board(root));
                let is_shown = is_here || !word.follows_heading && hypothesis.has_reached(root);
                let is_other = start.diagram != hypothesis.diagram
                    || start.kind == StartKind::Twin && !hypothesis.has_reached(root);
                start.diagram.is_none() || is_other && !is_shown
            };
            let starts = near.iter().chain(next_puzzle.iter().flatten()).chain(&shared_opening);
            for start in starts.filter(is_new) {
                let mut last_positions =
                    hypothesis.main.iter().flat_map(|main| main.ancestors().take(DIAGRAM_LAG + 1));
                let is_of_last_game = start.diagram.is_some()
                    && last_positions.any(|node| node.has_same_board(&start.root));
                let mut cost = start.cost;
                if !word.starts_line && !word.looks.is_bold && start.kind != StartKind::Listed {
                    cost += START_INLINE;
                }
                if is_expected {
                    cost -= START_EXPECTED;
                }
                if is_of_last_game {
                    cost += START_FROM_LAST_GAME;
                }
                if start.kind != StartKind::SetPlay {
                    let main = Anchor::new(&start.root, Part::Main, cost);
                    offers.play(index, hypothesis, &main, Some(start.diagram));
                }
                if start.kind != StartKind::Game {
                    let first_try =
                        Anchor::new(&start.root, Part::Variation, cost + START_WITH_VARIATION);
                    offers.play(index, hypothesis, &first_try, Some(start.diagram));
                }
            }
        }
    }

    /// Makes hypotheses of the best offers, cheapest first.
    fn follow(
        &self,
        before: &[Hypothesis],
        mut offers: Vec<Offer>,
        index: usize,
        word: &Word,
    ) -> Vec<Hypothesis> {
        offers.sort_by(|a, b| a.total.total_cmp(&b.total));
        let limit = offers[0].total + self.beam.margin;
        let mut keys = FxHashSet::default();
        let mut after = Vec::with_capacity(self.beam.width);
        for offer in offers.into_iter().take_while(|offer| offer.total <= limit) {
            let mut hypothesis = before[offer.hypothesis].clone();
            hypothesis.cost = offer.total;
            match offer.play {
                None => hypothesis.skip(word.is_meant()),
                Some(play) => {
                    let placement = Placement {
                        word: index,
                        part: play.part,
                        node: play.known.unwrap_or_else(|| play.from.after(play.played)),
                        is_repair: play.is_repair,
                        is_ambiguous: play.is_ambiguous,
                        starts_game: play.start.is_some(),
                        diagram: play.start.unwrap_or(hypothesis.diagram),
                    };
                    hypothesis.place(placement, word.ends_game);
                }
            }
            if keys.insert(hypothesis.key()) {
                after.push(hypothesis);
            }
            if after.len() == self.beam.width {
                break;
            }
        }
        after
    }
}

fn skip_cost(hypothesis: &Hypothesis, word: &Word) -> f32 {
    let is_further = hypothesis.cursor().is_skipping && word.is_adjacent;
    match word {
        _ if word.is_malformed && word.number.is_none() => SKIP_SQUARE,
        _ if word.is_meant() && (is_further || word.is_malformed) => SKIP_FURTHER_MOVE,
        _ if word.is_meant() => SKIP_MOVE,
        _ if word.is_square() => SKIP_SQUARE,
        _ => SKIP_MENTION,
    }
}

/// The offers for one word.
struct Offers<'a> {
    list: Vec<Offer>,
    /// The highest total that is still within the margin.
    limit: f32,
    beam: Beam,
    main_odds: f32,
    /// A word in a sentence is taken as it is printed, or not at all.
    may_repair: bool,
    word_fits: WordFits<'a>,
    /// By the hash of the position, and by whether repairs were within the budget.
    known_fits: FxHashMap<(u64, bool), Fits>,
}

impl Offers<'_> {
    fn push(&mut self, offer: Offer) {
        if offer.total <= self.limit {
            self.limit = self.limit.min(offer.total + self.beam.margin);
            self.list.push(offer);
        }
        // Offers that end alike make one hypothesis, so more are kept than the beam has room for.
        let kept = OFFERS_PER_HYPOTHESIS * self.beam.width;
        if self.list.len() > kept + self.beam.width {
            self.list.sort_by(|a, b| a.total.total_cmp(&b.total));
            self.list.truncate(kept);
            self.limit = self.limit.min(self.list[kept - 1].total);
        }
    }

    fn looks_cost(&self, part: Part) -> f32 {
        match part {
            Part::Main => (-self.main_odds).max(0.0),
            Part::Variation | Part::Prose => self.main_odds.max(0.0),
            Part::Repeat => 0.0,
        }
    }

    /// Offers each move that the word can be at `anchor`.
    fn play(
        &mut self,
        index: usize,
        hypothesis: &Hypothesis,
        anchor: &Anchor,
        start: Option<Option<usize>>,
    ) {
        /// No repair costs more, and none is tried with less than half of it to spend.
        const REPAIR_BUDGET: f32 = 14.0;
        /// Just short of the cheapest repair.
        const NO_REPAIR_BUDGET: f32 = CHEAPEST_REPAIR - 0.1;
        let base = hypothesis.cost + anchor.cost + self.looks_cost(anchor.part);
        if base > self.limit && anchor.known.is_none() || anchor.node.ply >= MOST_PLIES {
            return;
        }
        let may_repair =
            self.may_repair && self.limit - base > REPAIR_BUDGET / 2.0 && !anchor.is_bridged;
        let budget = if may_repair { REPAIR_BUDGET } else { NO_REPAIR_BUDGET };
        let find = || self.word_fits.at(&anchor.node.state, budget);
        let fits = self.known_fits.entry((anchor.node.hash, may_repair)).or_insert_with(find);
        if fits.is_empty() {
            return;
        }
        let fits = fits.clone();
        let least = fits.iter().map(|fit| fit.cost).fold(f32::MAX, f32::min);
        let is_ambiguous = fits.iter().filter(|fit| fit.cost < least + RIVAL).count() > 1;
        for fit in fits {
            let known = anchor.known.clone().filter(|known| known.played == Some(fit.played));
            let (part, total) = if known.is_some() {
                let is_repeating = hypothesis.cursor().part == Part::Repeat;
                (Part::Repeat, hypothesis.cost + anchor.cost_of_repeat(is_repeating) + fit.cost)
            } else {
                (anchor.part, base + fit.cost)
            };
            let play = Play {
                from: anchor.node.clone(),
                played: fit.played,
                known,
                part,
                is_repair: fit.is_repair,
                is_ambiguous: is_ambiguous || fit.cost > least,
                start,
            };
            self.push(Offer { total, hypothesis: index, play: Some(play) });
        }
    }
}
