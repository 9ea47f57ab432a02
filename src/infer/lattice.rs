//! A text model's answer, and the probability of any spelling under it (the CTC forward score).

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{argmax, softmax};

/// A class of look-alike characters. Class 0 is the blank between characters.
pub(crate) type Class = u8;

/// The classes of a text model: one line of look-alikes each, as in `models/*.alphabet`.
pub(crate) struct Alphabet {
    classes: FxHashMap<char, Class>,
    symbols: Vec<char>,
}

impl Alphabet {
    pub fn ink() -> &'static Self {
        static INK: LazyLock<Alphabet> = LazyLock::new(|| Alphabet::parse(include_str!("../../models/ink.alphabet")));
        &INK
    }

    pub fn print() -> &'static Self {
        static PRINT: LazyLock<Alphabet> = LazyLock::new(|| Alphabet::parse(include_str!("../../models/print.alphabet")));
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

    pub fn symbol(&self, class: Class) -> char {
        self.symbols[usize::from(class)]
    }
}

/// For each frame, left to right, the probability of each class.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    classes: usize,
    probabilities: Vec<f32>,
}

/// The state of the forward pass after some characters, from which any continuation can be scored.
#[derive(Clone)]
pub(crate) struct Prefix {
    last: Class,
    /// For each count of frames, the probability of having spelled the prefix and standing on
    /// its last character, and on a blank after it.
    frames: Vec<[f64; 2]>,
}

impl Prefix {
    /// The probability that the prefix is the whole text.
    pub fn probability(&self) -> f64 {
        self.frames.last().map_or(0.0, |end| end[0] + end[1])
    }
}

impl Lattice {
    pub fn from_logits(logits: &[f32], classes: usize) -> Self {
        let mut probabilities = logits.to_vec();
        probabilities.chunks_mut(classes).for_each(softmax);
        Self { classes, probabilities }.squeezed()
    }

    /// Runs of certain blanks say no more than one of them, and cost time in every score.
    fn squeezed(self) -> Self {
        let mut frames: Vec<&[f32]> = self.frames().collect();
        frames.dedup_by(|next, kept| next[0].min(kept[0]) > 0.9999);
        Self { classes: self.classes, probabilities: frames.concat() }
    }

    fn frames(&self) -> std::slice::Chunks<'_, f32> {
        self.probabilities.chunks(self.classes)
    }

    /// The text along the most likely path.
    pub fn text(&self, alphabet: &Alphabet) -> String {
        let mut path: Vec<usize> = self.frames().map(argmax).collect();
        path.dedup();
        path.into_iter().filter(|&class| class != 0).map(|class| alphabet.symbol(class as Class)).collect()
    }

    /// The empty prefix.
    pub fn start(&self) -> Prefix {
        let mut frames = vec![[0.0, 1.0]];
        for frame in self.frames() {
            frames.push([0.0, frames[frames.len() - 1][1] * f64::from(frame[0])]);
        }
        Prefix { last: 0, frames }
    }

    pub fn extend(&self, prefix: &Prefix, class: Class) -> Prefix {
        let mut frames = Vec::with_capacity(prefix.frames.len());
        let mut here = [0.0, 0.0];
        frames.push(here);
        for (frame, before) in self.frames().zip(&prefix.frames) {
            let entering = before[1] + if class == prefix.last { 0.0 } else { before[0] };
            here = [(here[0] + entering) * f64::from(frame[usize::from(class)]), (here[0] + here[1]) * f64::from(frame[0])];
            frames.push(here);
        }
        Prefix { last: class, frames }
    }

    /// The probability that the lattice spells `text`, whose unknown characters are left out.
    pub fn probability(&self, text: &str, alphabet: &Alphabet) -> f64 {
        let classes = text.chars().filter_map(|symbol| alphabet.class(symbol));
        classes.fold(self.start(), |prefix, class| self.extend(&prefix, class)).probability()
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
        assert!((lattice.probability("ab", &alphabet) - 5.0 / 27.0).abs() < 1e-6);
        // A doubled letter needs a blank between its halves.
        assert!((lattice.probability("aa", &alphabet) - 1.0 / 27.0).abs() < 1e-6);
    }
}
