//! One copy of a score: how well each move explains each of its cells.

use rustc_hash::FxHashMap;
use shakmaty::{File, Role};
use smallvec::SmallVec;

use super::glance::Glance;
use super::stray::StrayInk;
use super::style::Style;
use super::trie::{Endings, Suffixes, Trie};
use crate::chess::notation::{Letters, Played};
use crate::nn::ctc::{Alphabet, Class, Lattice};

/// The chance of a check sign after a move that gives none.
const FALSE_CHECK: f32 = 0.01;
/// The recogniser is surer than it is right, so its likelihoods are raised to this power. A lower
/// one gives legality and the prior more say against the ink.
const TEMPERING: f32 = 0.85;
/// A spelling that is less likely than this counts as not written.
const NEGLIGIBLE: f32 = 1e-9;
/// A spelling is not scored if its weight and its characters' odds leave less than this. A mishap
/// explains the cell far better.
const HOPELESS: f32 = 1e-7;
/// The likelihood of a cell that no letter explains, so that one smudge rules out no letter set.
const UNEXPLAINED_CELL: f32 = 0.02;
/// A piece letter that is less likely than this adds nothing to that.
const FAINTEST_HEAD: f32 = 5e-4;

/// How well a move explains a cell.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// As it is written, if it gives no check.
    pub as_quiet: f32,
    /// As it is written, if it gives check.
    pub as_check: f32,
    /// As a slip of the pen.
    pub as_slip: f32,
}

/// One way to write a move, and how usual it is.
struct Spelling {
    classes: SmallVec<[Class; 8]>,
    weight: f32,
}

struct Cell<'a> {
    trie: Trie<'a>,
    glance: Option<Glance>,
    /// By the move's code.
    fits: FxHashMap<u32, Fit>,
}

/// Scores depend on the spelling and the cell alone, so each is computed once for the whole beam.
pub(crate) struct CellScorer<'a> {
    pub style: Style<'a>,
    alphabet: &'static Alphabet,
    suffixes: Suffixes,
    cells: Vec<Cell<'a>>,
    /// The spellings of each move that has been asked about.
    spellings: Vec<Vec<Spelling>>,
    /// Each such move's index in `spellings`, by its code.
    indices: FxHashMap<u32, usize>,
}

impl<'a> CellScorer<'a> {
    pub fn new(lattices: &'a [Lattice], alphabet: &'static Alphabet, style: Style<'a>) -> Self {
        let stray = StrayInk::of(lattices, alphabet);
        let cell = |lattice| Cell {
            trie: Trie::new(lattice, stray),
            glance: None,
            fits: FxHashMap::default(),
        };
        Self {
            style,
            alphabet,
            suffixes: Suffixes::new(alphabet),
            cells: lattices.iter().map(cell).collect(),
            spellings: Vec::new(),
            indices: FxHashMap::default(),
        }
    }

    /// Reuses the glances that an earlier scorer took of the same cells in the same style.
    pub fn with_glances(mut self, glances: &[Glance]) -> Self {
        for (cell, glance) in self.cells.iter_mut().zip(glances) {
            cell.glance = Some(glance.clone());
        }
        self
    }

    /// Changes the style, keeping what is known of the lattices.
    pub fn restyle(&mut self, style: Style<'a>) {
        self.style = style;
        self.indices.clear();
        self.spellings.clear();
        for cell in &mut self.cells {
            cell.glance = None;
            cell.fits.clear();
        }
    }

    #[inline]
    pub fn glance(&mut self, cell: usize) -> &Glance {
        let Cell { trie, glance, .. } = &mut self.cells[cell];
        glance.get_or_insert_with(|| {
            Glance::of(trie, self.style.script, self.alphabet, &self.suffixes)
        })
    }

    /// The probability that a cell spells `played`, with or without a check sign.
    pub(super) fn support(&mut self, cell: usize, played: Played) -> f32 {
        let index = self.index_of(played);
        self.endings(cell, index).total()
    }

    #[inline]
    pub(super) fn fit(&mut self, cell: usize, played: Played) -> Fit {
        let glance = self.glance(cell);
        if !glance.traces.may_spell(played.played) {
            return Fit { as_quiet: 0.0, as_check: 0.0, as_slip: glance.slip(played.played) };
        }
        match self.cells[cell].fits.get(&played.code()) {
            Some(&known) => known,
            None => self.new_fit(cell, played),
        }
    }

    /// The move's index in `spellings`, to which it is added if it is new.
    fn index_of(&mut self, played: Played) -> usize {
        *self.indices.entry(played.code()).or_insert_with(|| {
            let texts = self.style.script.spell(played, &self.style.habits).into_iter();
            let encoded = texts.map(|(text, weight)| Spelling {
                classes: self.alphabet.classes_of(&text).collect(),
                weight,
            });
            self.spellings.push(encoded.collect());
            self.spellings.len() - 1
        })
    }

    /// The probability that a cell holds one of the spellings of the move at `index`.
    fn endings(&mut self, cell: usize, index: usize) -> Endings {
        let mut sum = Endings::default();
        let trie = &mut self.cells[cell].trie;
        for spelling in &self.spellings[index] {
            if spelling.weight * trie.at_most(&spelling.classes) < HOPELESS {
                continue;
            }
            let endings = trie.score(&spelling.classes, &self.suffixes);
            sum.plain += spelling.weight * endings.plain;
            sum.check += spelling.weight * endings.check;
        }
        sum
    }

    #[inline(never)]
    fn new_fit(&mut self, cell: usize, played: Played) -> Fit {
        let index = self.index_of(played);
        let as_slip = self.glance(cell).slip(played.played);
        let Endings { plain, check } = self.endings(cell, index);
        let omits_check = self.style.omits_check;
        let fit = Fit {
            as_quiet: tempered(plain + FALSE_CHECK * check),
            as_check: tempered((1.0 - omits_check) * check + omits_check * plain),
            as_slip,
        };
        self.cells[cell].fits.insert(played.code(), fit);
        fit
    }

    /// How well the letters alone fit the cells, as a log-likelihood. `None` if the model cannot
    /// read them.
    pub(super) fn letter_fit(&mut self, letters: &Letters) -> Option<f32> {
        let Beginnings { heads, files } = Beginnings::of(letters, self.alphabet)?;
        let mut log_likelihood = 0.0;
        for Cell { trie, .. } in &mut self.cells {
            let mut explained = 0.0;
            for head in &heads {
                if trie.beginning(head) > FAINTEST_HEAD {
                    explained += trie.beginning_with_any(head, files);
                }
            }
            log_likelihood += (UNEXPLAINED_CELL + explained).ln();
        }
        Some(log_likelihood)
    }
}

fn tempered(likelihood: f32) -> f32 {
    if likelihood > NEGLIGIBLE { likelihood.powf(TEMPERING) } else { 0.0 }
}

/// Every way in which a move can begin: one of the `heads`, and one of the `files`.
struct Beginnings {
    heads: Vec<Vec<Class>>,
    files: [Class; 8],
}

impl Beginnings {
    /// `None` if the alphabet lacks a letter.
    fn of(letters: &Letters, alphabet: &Alphabet) -> Option<Self> {
        let pieces: Vec<&str> = Role::ALL[1..].iter().map(|&role| letters.of(role)).collect();
        if pieces.concat().chars().any(|symbol| alphabet.class(symbol).is_none()) {
            return None;
        }
        let files = File::ALL.into_iter().map(|file| alphabet.class(letters.of_file(file)));
        let files = files.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        let mut heads = Vec::new();
        for piece in pieces.into_iter().chain([""]) {
            heads.extend(["", "x", ":"].map(|link| alphabet.encode(&[piece, link].concat())));
        }
        Some(Self { heads, files })
    }
}
