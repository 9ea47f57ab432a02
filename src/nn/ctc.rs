//! A text model's answer, and the probability of any spelling under it (the CTC forward score).

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::nn::probability::softmax;

/// A class of look-alike characters. Class 0 is the blank between characters.
pub(crate) type Class = u8;

/// The classes of a text model: one line of look-alikes each, as in `models/*.alphabet`.
pub(crate) struct Alphabet {
    classes: FxHashMap<char, Class>,
    symbols: Vec<char>,
}

impl Alphabet {
    pub fn ink() -> &'static Self {
        static INK: LazyLock<Alphabet> =
            LazyLock::new(|| Alphabet::parse(include_str!("../../models/ink.alphabet")));
        &INK
    }

    pub fn print() -> &'static Self {
        static PRINT: LazyLock<Alphabet> =
            LazyLock::new(|| Alphabet::parse(include_str!("../../models/print.alphabet")));
        &PRINT
    }

    fn parse(table: &str) -> Self {
        let mut alphabet = Self { classes: FxHashMap::default(), symbols: vec!['\0'] };
        for (line, class) in table.lines().zip(1..) {
            alphabet.symbols.extend(line.chars().next());
            alphabet.classes.extend(line.chars().map(|symbol| (symbol, class)));
        }
        alphabet
    }

    /// The class of a character, or else of the same letter without its accent.
    pub fn class(&self, symbol: char) -> Option<Class> {
        self.classes.get(&symbol).or_else(|| self.classes.get(&symbol.nfd().next()?)).copied()
    }

    /// The classes of a text; characters that have none are left out.
    pub fn encode(&self, text: &str) -> Vec<Class> {
        text.chars().filter_map(|symbol| self.class(symbol)).collect()
    }

    pub fn symbol(&self, class: Class) -> char {
        self.symbols[usize::from(class)]
    }
}

/// For each frame, left to right, the probability of each class.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub(crate) struct Lattice {
    classes: usize,
    /// Each probability as a count of [`STEP`]s below 1, which keeps a page of cells small.
    levels: Vec<u8>,
}

/// The natural log of the ratio between two levels. The lowest level is about 1e-11.
const STEP: f32 = 0.1;
static PROBABILITIES: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| (-STEP * level as f32).exp()));

fn level(probability: f32) -> u8 {
    (-probability.ln() / STEP).round() as u8
}

/// A lattice as it is stored: its levels in hexadecimal.
#[derive(Serialize, Deserialize)]
struct Packed(usize, String);

impl From<Lattice> for Packed {
    fn from(lattice: Lattice) -> Self {
        Self(lattice.classes, hex::encode(lattice.levels))
    }
}

impl From<Packed> for Lattice {
    fn from(Packed(classes, levels): Packed) -> Self {
        Self { classes, levels: hex::decode(levels).unwrap_or_default() }
    }
}

/// The state of the forward pass after some characters, from which any continuation can be scored.
#[derive(Clone)]
pub(crate) struct Prefix {
    last: Class,
    beginning: f64,
    /// For each count of frames, the probability of having spelled the prefix and standing on
    /// its last character, and on a blank after it.
    frames: Vec<[f32; 2]>,
}

impl Prefix {
    /// The probability that the text begins with the prefix.
    pub fn as_beginning(&self) -> f64 {
        self.beginning
    }

    /// The probability that the prefix is the whole text.
    pub fn probability(&self) -> f64 {
        self.frames.last().map_or(0.0, |end| f64::from(end[0] + end[1]))
    }
}

impl Lattice {
    pub fn from_logits(logits: &[f32], classes: usize) -> Self {
        let mut probabilities = logits.to_vec();
        probabilities.chunks_mut(classes).for_each(softmax);
        // Runs of certain blanks say no more than one of them, and cost time in every score.
        let mut frames: Vec<&[f32]> = probabilities.chunks(classes).collect();
        frames.dedup_by(|next, kept| next[0].min(kept[0]) > 0.9995);
        Self {
            classes,
            levels: frames.into_iter().flatten().map(|&probability| level(probability)).collect(),
        }
    }

    /// The lattice of print so clear that only its text was kept.
    pub fn of_text(text: &str, alphabet: &Alphabet) -> Self {
        const CLARITY: f32 = 11.0;
        let classes = alphabet.symbols.len();
        let path = alphabet.encode(text).into_iter().flat_map(|class| [0, class]).chain([0]);
        Self::from_logits(
            &path
                .flat_map(|seen| {
                    (0..classes).map(move |class| CLARITY * f32::from(class == usize::from(seen)))
                })
                .collect::<Vec<_>>(),
            classes,
        )
    }

    fn frames(&self) -> std::slice::Chunks<'_, u8> {
        self.levels.chunks(self.classes)
    }

    /// For each class, an upper bound on the probability that it occurs at all.
    pub fn occurrences(&self) -> Box<[f32; 256]> {
        let (mut sums, probabilities) = (Box::new([0.0_f32; 256]), &*PROBABILITIES);
        for frame in self.frames() {
            for (sum, &level) in sums.iter_mut().zip(frame) {
                *sum = (*sum + probabilities[usize::from(level)]).min(1.0);
            }
        }
        sums
    }

    /// The text along the most likely path.
    pub fn text(&self, alphabet: &Alphabet) -> String {
        let mut path: Vec<usize> = self
            .frames()
            .filter_map(|frame| (0..self.classes).min_by_key(|&class| frame[class]))
            .collect();
        path.dedup();
        path.into_iter()
            .filter(|&class| class != 0)
            .map(|class| alphabet.symbol(class as Class))
            .collect()
    }

    /// The same lattice for a writer who draws the second class of each pair like the first, with
    /// the given probability.
    pub fn confused(&self, confusions: &[(Class, Class, f32)]) -> Self {
        let mut adapted = self.clone();
        let probability = |level: u8| PROBABILITIES[usize::from(level)];
        for (new, old) in adapted.levels.chunks_mut(self.classes).zip(self.frames()) {
            for &(seen, meant, share) in confusions {
                let meant = &mut new[usize::from(meant)];
                *meant = level(probability(*meant) + share * probability(old[usize::from(seen)]));
            }
        }
        adapted
    }

    /// The empty prefix. With weight `stray` it also stands for any ink at all.
    pub fn start(&self, stray: f64) -> Prefix {
        let mut frames = vec![[0.0, 1.0]];
        for frame in self.frames() {
            let blank = PROBABILITIES[usize::from(frame[0])];
            frames.push([0.0, frames[frames.len() - 1][1] * blank + stray as f32 * (1.0 - blank)]);
        }
        Prefix { last: 0, beginning: 1.0, frames }
    }

    pub fn extend(&self, prefix: &Prefix, class: Class) -> Prefix {
        let mut frames = Vec::with_capacity(prefix.frames.len());
        let (mut here, mut beginning) = ([0.0_f32, 0.0], 0.0_f32);
        frames.push(here);
        let probabilities = &*PROBABILITIES;
        for (frame, before) in self.frames().zip(&prefix.frames) {
            let [own, blank] =
                [class, 0].map(|class| probabilities[usize::from(frame[usize::from(class)])]);
            let entering = before[1] + if class == prefix.last { 0.0 } else { before[0] };
            beginning += entering * own;
            here = [(here[0] + entering) * own, (here[0] + here[1]) * blank];
            // Denormal numbers are slow, and this far down nothing matters.
            here = here.map(|probability: f32| if probability < 1e-26 { 0.0 } else { probability });
            frames.push(here);
        }
        Prefix { last: class, beginning: f64::from(beginning), frames }
    }

    /// The probability that the lattice spells `text`, whose unknown characters are left out.
    pub fn probability(&self, text: &str, alphabet: &Alphabet) -> f64 {
        alphabet
            .encode(text)
            .into_iter()
            .fold(self.start(0.0), |prefix, class| self.extend(&prefix, class))
            .probability()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forward_score_sums_every_path() {
        let alphabet = Alphabet::parse("a\nb");
        let lattice = Lattice::from_logits(&[0.0; 9], 3);
        // Of the 27 equally likely paths, "aab", "abb", "_ab", "a_b" and "ab_" spell "ab".
        assert!((lattice.probability("ab", &alphabet) - 5.0 / 27.0).abs() < 1e-2);
        // A doubled letter needs a blank between its halves.
        assert!((lattice.probability("aa", &alphabet) - 1.0 / 27.0).abs() < 1e-2);
    }
}
