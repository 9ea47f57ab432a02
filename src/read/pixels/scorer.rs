//! One copy of a score: how well each move explains each of its cells.

use rustc_hash::FxHashMap;
use shakmaty::{Move, Role, Square};

use super::trie::{Endings, Suffixes, Trie};
use crate::chess::notation::{Habits, Letters, Played, Script, destination};
use crate::nn::ctc::{Alphabet, Class, Lattice};

/// The chance that a writer puts down a wrong file, rank or piece; or the mirror-image square.
const SLIP: f32 = 0.0012;
const MIRROR: f32 = 0.004;
/// The chance of a check sign after a move that gives none.
const FALSE_CHECK: f32 = 0.01;
/// The recogniser is surer than it is right; its likelihoods are raised to this power.
const TEMPER: f32 = 0.85;

/// A move's spellings as classes, each with its weight.
type Spellings = Vec<(Vec<Class>, f32)>;

/// A writer's way with a score.
#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    pub script: Script<'a>,
    pub habits: Habits,
    /// How often a check is given no sign.
    pub omits_check: f32,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self::new(Script::Algebraic(Letters::english()))
    }
}

impl<'a> Style<'a> {
    pub fn new(script: Script<'a>) -> Self {
        Self { script, habits: Habits::default(), omits_check: 0.4 }
    }
}

/// What a cell shows, whatever the position.
#[derive(Clone)]
pub(crate) struct Glance {
    /// The probability that it names each role and square.
    named: Box<[[f32; 64]; 6]>,
    /// The probability that it is empty, and that it holds a move.
    pub blank: f32,
    pub move_like: f32,
}

impl Glance {
    /// Whether the cell plainly shows one move.
    pub fn is_plain(&self) -> bool {
        self.named.iter().flatten().any(|&probability| probability > 0.9)
    }

    /// The chance that the cell is what a writer put down by a slip for `role` to `to`.
    fn slip(&self, role: Role, to: Square) -> f32 {
        let (own, at) = (&self.named[usize::from(role) - 1], usize::from(to));
        let near = |index: usize| if matches!(index.abs_diff(at), 1 | 8) { 1.0 } else { 0.25 };
        let in_line: f32 = (0..8)
            .flat_map(|n| [at & 56 | n, at & 7 | n << 3])
            .map(|index| own[index] * near(index))
            .sum();
        let other_piece: f32 = self.named.iter().map(|squares| squares[at]).sum();
        SLIP * (in_line + 0.6 * other_piece)
            + MIRROR * (own[at ^ 56] + 0.5 * own[at ^ 7] + 0.1 * own[at ^ 63])
    }
}

/// How well a move explains a cell.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// As it is written, if it gives no check and if it does.
    pub written: [f32; 2],
    /// As a slip of the pen.
    pub slip: f32,
}

/// A move's number among those that a copy has been asked about.
#[derive(Clone, Copy)]
pub(super) struct Spelled(usize);

struct Cell<'a> {
    trie: Trie<'a>,
    glance: Option<Glance>,
    /// By the number of the move in `CellScorer::spellings`.
    fits: Vec<Option<Fit>>,
}

/// Scores depend on the spelling and the cell alone, so each is computed once for the whole beam.
pub(crate) struct CellScorer<'a> {
    pub style: Style<'a>,
    alphabet: &'static Alphabet,
    suffixes: Suffixes,
    lattices: &'a [Lattice],
    cells: Vec<Cell<'a>>,
    numbers: FxHashMap<u32, Spelled>,
    spellings: Vec<(Move, Spellings)>,
}

impl<'a> CellScorer<'a> {
    pub fn new(lattices: &'a [Lattice], alphabet: &'static Alphabet, style: Style<'a>) -> Self {
        let cells = lattices
            .iter()
            .map(|lattice| Cell { trie: Trie::new(lattice), glance: None, fits: Vec::new() })
            .collect();
        Self {
            style,
            alphabet,
            suffixes: Suffixes::new(alphabet),
            lattices,
            cells,
            numbers: FxHashMap::default(),
            spellings: Vec::new(),
        }
    }

    /// Takes what an earlier copy of the same cells and style saw.
    pub fn with_glances(mut self, glances: &[Glance]) -> Self {
        self.cells
            .iter_mut()
            .zip(glances)
            .for_each(|(cell, glance)| cell.glance = Some(glance.clone()));
        self
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Changes the style, keeping what is known of the lattices.
    pub fn restyle(&mut self, style: Style<'a>) {
        self.style = style;
        self.numbers.clear();
        self.spellings.clear();
        self.cells.iter_mut().for_each(|cell| (cell.glance, cell.fits) = (None, Vec::new()));
    }

    pub fn glance(&mut self, cell: usize) -> &Glance {
        let glance = self.cells[cell].glance.take().unwrap_or_else(|| self.take_glance(cell));
        self.cells[cell].glance.insert(glance)
    }

    fn take_glance(&mut self, cell: usize) -> Glance {
        let Self { alphabet, suffixes, cells, .. } = self;
        let trie = &mut cells[cell].trie;
        let mut named = Box::new([[0.0; 64]; 6]);
        let mut move_like = ["0-0", "0-0-0"]
            .map(|text| trie.beginning(&alphabet.encode(text)))
            .into_iter()
            .fold(0.0, f32::max);
        match self.style.script {
            Script::Algebraic(letters) => {
                let files = shakmaty::File::ALL
                    .map(|file| alphabet.class(letters.of_file(file)).unwrap_or(1));
                let ranks = alphabet.encode("12345678");
                for (role, squares) in Role::ALL.into_iter().zip(named.iter_mut()) {
                    for mut text in heads(alphabet, letters, role, &files, trie) {
                        let head = text.len();
                        for (at, probability) in squares.iter_mut().enumerate() {
                            text.truncate(head);
                            text.extend([files[at % 8], ranks[at / 8]]);
                            let Endings { plain, check } = trie.score(&text, suffixes);
                            *probability += plain + check;
                        }
                    }
                }
                move_like += named.iter().flatten().sum::<f32>();
            }
            Script::Descriptive(_) => {
                let heads = ["P", "K", "Q", "R", "B", "N", "Kt", "QR", "KR", "QN", "KN"]
                    .into_iter()
                    .flat_map(|piece| ["-", "x"].map(|link| format!("{piece}{link}")));
                move_like += heads.map(|head| trie.beginning(&alphabet.encode(&head))).sum::<f32>();
            }
        }
        // A square after anything at all is a move too, if a garbled one.
        let (lattice, ranks) = (&self.lattices[cell], alphabet.encode("12345678"));
        let anywhere = lattice.start(1.0);
        let after_files = alphabet
            .encode("abcdefgh")
            .into_iter()
            .map(|file| lattice.extend(&anywhere, file))
            .filter(|prefix| prefix.as_beginning() > 0.01);
        let garbled: f64 = after_files
            .map(|prefix| {
                ranks.iter().map(|&rank| lattice.extend(&prefix, rank).as_beginning()).sum::<f64>()
            })
            .sum();
        let blank = self.lattices[cell].start(0.0).probability() as f32;
        Glance {
            named,
            blank,
            move_like: move_like.max(0.7 * garbled.min(1.0) as f32).min(1.0 - blank),
        }
    }

    pub(super) fn spell(&mut self, played: Played) -> Spelled {
        *self.numbers.entry(played.code()).or_insert_with(|| {
            let spellings = self.style.script.spell(played, &self.style.habits).into_iter();
            let encoded = spellings.map(|(text, weight)| (self.alphabet.encode(&text), weight));
            self.spellings.push((played.played, encoded.collect()));
            Spelled(self.spellings.len() - 1)
        })
    }

    /// The probability that a cell holds one of a move's spellings.
    pub(super) fn endings(&mut self, cell: usize, Spelled(number): Spelled) -> Endings {
        let mut sum = Endings::default();
        for (classes, weight) in &self.spellings[number].1 {
            let Endings { plain, check } = self.cells[cell].trie.score(classes, &self.suffixes);
            sum = Endings { plain: sum.plain + weight * plain, check: sum.check + weight * check };
        }
        sum
    }

    #[inline]
    pub(super) fn fit(&mut self, cell: usize, spelled: Spelled) -> Fit {
        match self.cells[cell].fits.get(spelled.0) {
            Some(&Some(known)) => known,
            _ => self.new_fit(cell, spelled),
        }
    }

    fn new_fit(&mut self, cell: usize, spelled @ Spelled(number): Spelled) -> Fit {
        let (played, omits) = (self.spellings[number].0, self.style.omits_check);
        let slip = self.glance(cell).slip(played.role(), destination(played));
        let Endings { plain, check } = self.endings(cell, spelled);
        let written = [plain + FALSE_CHECK * check, (1.0 - omits) * check + omits * plain]
            .map(|written| if written > 1e-9 { written.powf(TEMPER) } else { 0.0 });
        let fits = &mut self.cells[cell].fits;
        fits.resize(fits.len().max(number + 1), None);
        *fits[number].insert(Fit { written, slip })
    }

    /// How well the letters alone fit the cells, as a log-likelihood; `None` if the model cannot read them.
    pub fn letter_fit(&mut self, letters: &Letters) -> Option<f32> {
        let pieces = Role::ALL[1..].iter().map(|&role| letters.of(role));
        let files = shakmaty::File::ALL.map(|file| letters.of_file(file).to_string());
        if !pieces
            .clone()
            .chain(files.iter().map(String::as_str))
            .flat_map(str::chars)
            .all(|symbol| self.alphabet.class(symbol).is_some())
        {
            return None;
        }
        let heads =
            pieces.chain([""]).flat_map(|piece| ["", "x", ":"].map(|link| [piece, link].concat()));
        let beginnings: Vec<Vec<Class>> = heads
            .flat_map(|head| files.iter().map(move |file| [head.as_str(), file].concat()))
            .map(|text| self.alphabet.encode(&text))
            .collect();
        Some(
            self.cells
                .iter_mut()
                .map(|cell| {
                    (0.02
                        + beginnings
                            .iter()
                            .map(|classes| cell.trie.beginning(classes))
                            .sum::<f32>())
                    .ln()
                })
                .sum(),
        )
    }
}

/// What may stand before the target square in a move of `role`, as far as the cell supports it.
fn heads(
    alphabet: &Alphabet,
    letters: &Letters,
    role: Role,
    files: &[Class; 8],
    trie: &mut Trie,
) -> Vec<Vec<Class>> {
    let piece = alphabet.encode(if role == Role::Pawn { "" } else { letters.of(role) });
    let origins = std::iter::once(&[][..]).chain(files.chunks(1));
    let all = origins
        .flat_map(|origin| ["", "x"].map(|link| [&piece, origin, &alphabet.encode(link)].concat()));
    all.filter(|head| head.is_empty() || trie.beginning(head) > 5e-3).collect()
}
