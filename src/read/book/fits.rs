//! Which legal moves a printed word can be, and at what cost.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use shakmaty::{Bitboard, ByColor, ByRole, Color, Move, Position, Role};
use smallvec::SmallVec;

use super::glyphs;
use super::page::clarity;
use super::word::Word;
use crate::chess::notation::{Case, DescriptiveLanguage, Habits, Letters, Pattern, Played, Script};
use crate::chess::search::typed;
use crate::chess::state::State;
use crate::nn::ctc::{Alphabet, Lattice};

/// The cost of a check sign on a move that gives none.
const FALSE_SIGN: f32 = 2.0;
/// The cost of a figurine whose piece is not known.
const UNKNOWN_FIGURINE: f32 = 0.5;
/// Spellings that are rarer than this are not scored on a lattice.
const RARE_SPELLING: f32 = 0.1;
/// A move that fits a lattice at more than this cost goes against what is printed.
const PLAUSIBLE_MISREADING: f32 = 6.0;

/// How a book writes its moves.
#[derive(Clone)]
pub(super) struct Language<'a> {
    /// The piece letters of each file.
    pub letters: Vec<&'a Letters>,
    pub has_figurines: bool,
    /// Set if many of its moves are in descriptive notation.
    pub descriptive: Option<DescriptiveLanguage>,
    /// The piece behind each stand-in for a font's figurine.
    pub figurines: BTreeMap<char, Role>,
}

impl Language<'_> {
    /// A word's text with figurines for its stand-ins, and `_` for those that are not known.
    pub fn text_of(&self, word: &Word) -> Vec<char> {
        word.text.iter().map(|&symbol| self.figurine(symbol).unwrap_or('_')).collect()
    }

    /// The figurine for a known stand-in, and any ordinary character itself.
    pub fn figurine(&self, symbol: char) -> Option<char> {
        if glyphs::behind_stand_in(symbol).is_none() {
            return Some(symbol);
        }
        Letters::figurines().of(*self.figurines.get(&symbol)?).chars().next()
    }

    fn scripts(&self, word: &Word) -> Vec<Script<'_>> {
        let mut scripts = vec![Script::Algebraic(self.letters[word.file])];
        if self.has_figurines {
            scripts.push(Script::Algebraic(Letters::figurines()));
        }
        if let Some(language) = self.descriptive {
            scripts.push(Script::Descriptive(language));
        }
        scripts
    }
}

#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub played: Move,
    pub cost: f32,
    /// Whether the move goes against what is printed.
    pub is_repair: bool,
}

/// Most words can be one move, or none.
pub(super) type Fits = SmallVec<[Fit; 2]>;

/// The readings of a text that need a repair.
struct Repairs {
    /// Each with its cost, the cheapest first.
    readings: Vec<(Pattern, f32)>,
    /// The squares to which any of them takes a piece. That rules out most moves at once.
    targets: ByColor<ByRole<Bitboard>>,
}

impl Repairs {
    fn new(text: &[char], scripts: Vec<Script>) -> Self {
        let repairs = |script| typed::repaired_readings(text, script, Case::Strict);
        let mut readings: Vec<(Pattern, f32)> = scripts.into_iter().flat_map(repairs).collect();
        readings.retain(|&(_, cost)| cost > 0.0);
        readings.sort_by(|a, b| a.1.total_cmp(&b.1));
        let targets_of = |turn: Color, role: Role| {
            let mut targets = Bitboard::EMPTY;
            for (pattern, _) in &readings {
                if pattern.role.is_none_or(|own| own == role) {
                    targets |= pattern.oriented(pattern.to, turn);
                }
            }
            targets
        };
        let targets = ByColor::new_with(|turn| ByRole::new_with(|role| targets_of(turn, role)));
        Self { readings, targets }
    }

    fn may_give(&self, Played { played, turn, .. }: Played) -> bool {
        played.is_castle() || self.targets.get(turn).get(played.role()).contains(played.to())
    }
}

/// What a text may mean, whatever the position. A book has few different ones.
pub(super) struct Meanings {
    text: Vec<char>,
    exact: Vec<Pattern>,
    /// Many texts never need these.
    repairs: OnceCell<Repairs>,
}

/// The meanings of the words so far, by their text, their file and their own notation.
#[derive(Default)]
pub(super) struct Lexicon<'a>(FxHashMap<(&'a [char], usize, Option<&'static str>), Meanings>);

impl<'a> Lexicon<'a> {
    pub fn meanings(&mut self, word: &'a Word, language: &Language) -> &Meanings {
        let key = (&word.text[..], word.file, word.descriptive.map(DescriptiveLanguage::code));
        self.0.entry(key).or_insert_with(|| {
            let text = language.text_of(word);
            let mut exact = Vec::new();
            let own_script = word.descriptive.map(Script::Descriptive);
            for script in language.scripts(word).into_iter().chain(own_script) {
                script.read(&text, Case::Strict, &mut exact);
            }
            exact.dedup();
            // An unknown figurine is a piece, and never a pawn's file.
            if word.text.first().is_some_and(|&first| language.figurine(first).is_none()) {
                exact.retain(|pattern| pattern.role.is_some_and(|role| role != Role::Pawn));
            }
            Meanings { text, exact, repairs: OnceCell::new() }
        })
    }
}

/// One word as evidence.
pub(super) struct WordFits<'a> {
    word: &'a Word,
    meanings: &'a Meanings,
    language: &'a Language<'a>,
    lattice: Option<&'a Lattice>,
    lattice_costs: FxHashMap<u32, f32>,
    /// The cost of the repair that makes the word each move, by [`Played::code`].
    repair_costs: FxHashMap<u32, f32>,
}

impl<'a> WordFits<'a> {
    pub fn new(
        word: &'a Word,
        meanings: &'a Meanings,
        language: &'a Language<'a>,
        lattice: Option<&'a Lattice>,
    ) -> Self {
        let (lattice_costs, repair_costs) = Default::default();
        Self { word, meanings, language, lattice, lattice_costs, repair_costs }
    }

    /// The moves that the word can be in `state`, at no more than `budget`.
    pub fn at(&mut self, state: &State, budget: f32) -> Fits {
        let mut fits = Fits::new();
        let cost = if self.meanings.text.contains(&'_') { UNKNOWN_FIGURINE } else { 0.0 };
        for pattern in &self.meanings.exact {
            pattern.for_each_move(&state.position, state.wings, |played| {
                if fits.iter().all(|fit| fit.played != played) {
                    fits.push(Fit { played, cost, is_repair: false });
                }
            });
        }
        // A clear word that can be played as it is printed is taken at its word.
        if self.lattice.is_some() || fits.is_empty() && budget >= typed::CHEAPEST_REPAIR {
            self.add_misreadings(state, budget, &mut fits);
        }
        for fit in &mut fits {
            if self.word.sign.is_some_and(|sign| !sign.holds(&state.position, fit.played)) {
                fit.cost += FALSE_SIGN;
            }
        }
        fits.retain(|fit| fit.cost <= budget);
        fits
    }

    fn add_misreadings(&mut self, state: &State, budget: f32, fits: &mut Fits) {
        let legal = state.position.legal_moves();
        let as_printed = fits.len();
        for spelled in Played::all(&legal, state.position.turn()) {
            let played = spelled.played;
            if fits[..as_printed].iter().any(|fit| fit.played == played) {
                continue;
            }
            let misread = self.lattice_cost(spelled);
            let misprinted =
                if as_printed == 0 { self.repair_cost(state, spelled) } else { f32::MAX };
            let cost = misread.min(misprinted);
            if cost <= budget {
                fits.push(Fit { played, cost, is_repair: misread > PLAUSIBLE_MISREADING });
            }
        }
    }

    fn repair_cost(&mut self, state: &State, spelled: Played) -> f32 {
        let find = || Repairs::new(&self.meanings.text, self.language.scripts(self.word));
        let repairs = self.meanings.repairs.get_or_init(find);
        if !repairs.may_give(spelled) {
            return f32::MAX;
        }
        let cheapest = || {
            let fits =
                |own: &&(Pattern, f32)| own.0.fits(&state.position, state.wings, spelled.played);
            repairs.readings.iter().find(fits).map_or(f32::MAX, |&(_, cost)| cost)
        };
        // Only in descriptive notation does the rest of the position bear on a move's name.
        if self.language.descriptive.is_some() {
            return cheapest();
        }
        *self.repair_costs.entry(spelled.code()).or_insert_with(cheapest)
    }

    /// How much less likely the lattice makes a move than its own likeliest text.
    fn lattice_cost(&mut self, spelled: Played) -> f32 {
        let Some(lattice) = self.lattice else { return f32::MAX };
        *self.lattice_costs.entry(spelled.code()).or_insert_with(|| {
            let mut probability: f64 = 0.0;
            for script in self.language.scripts(self.word) {
                for (spelling, weight) in script.spell(spelled, &Habits::default()) {
                    if weight >= RARE_SPELLING {
                        let classes = Alphabet::print().encode(&spelling).into_iter();
                        let prefix = classes.fold(lattice.start(0.0), |prefix, class| {
                            lattice.extend(&prefix, class)
                        });
                        probability = probability.max(prefix.as_beginning());
                    }
                }
            }
            ((clarity(lattice) / probability).ln() as f32).max(0.0) + UNKNOWN_FIGURINE
        })
    }
}
