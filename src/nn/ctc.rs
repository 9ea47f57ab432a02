//! A text model's answer, and the probability of any spelling under it (the CTC forward score).

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use unicode_normalization::UnicodeNormalization;

/// A class of look-alike characters. Class 0 is the blank between characters.
pub(crate) type Class = u8;

/// The classes of a text model: one line of look-alikes each, as in `models/*.alphabet`.
pub(crate) struct Alphabet {
    table: String,
    classes: FxHashMap<char, Class>,
    /// The character that stands for each class.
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

    pub fn parse(table: &str) -> Self {
        let mut classes = FxHashMap::default();
        let mut symbols = vec!['\0'];
        for (line, class) in table.lines().zip(1..=Class::MAX) {
            symbols.extend(line.chars().next());
            classes.extend(line.chars().map(|symbol| (symbol, class)));
        }
        Self { table: table.into(), classes, symbols }
    }

    /// The text that it was parsed from.
    pub fn table(&self) -> &str {
        &self.table
    }

    /// The class of a character, or else of the same letter without its accent.
    pub fn class(&self, symbol: char) -> Option<Class> {
        self.classes.get(&symbol).or_else(|| self.classes.get(&symbol.nfd().next()?)).copied()
    }

    /// The classes of a text; characters that have none are left out.
    pub fn encode(&self, text: &str) -> Vec<Class> {
        self.classes_of(text).collect()
    }

    pub fn classes_of(&self, text: &str) -> impl Iterator<Item = Class> {
        text.chars().filter_map(|symbol| self.class(symbol))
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

/// Of frames in a row that are all this likely to be blank, one is kept. They say no more than it
/// does, and cost time in every score.
const CERTAIN_BLANK: f32 = 0.9995;
/// A logit this far below the highest adds nothing to a frame's total.
const WEIGHTLESS: f32 = 15.0;
/// The logit of each character in the lattice of a known text. It leaves room for a misprint.
const CLEAR_LOGIT: f32 = 11.0;
/// Smaller probabilities count as zero: they change nothing, and denormal numbers are slow.
const VANISHING: f32 = 1e-26;

fn level(probability: f32) -> u8 {
    (-probability.ln() / STEP).round() as u8
}

fn probability_at(level: u8) -> f32 {
    PROBABILITIES[usize::from(level)]
}

/// One character that is drawn so that the model sees another.
pub(crate) struct Confusion {
    pub seen: Class,
    pub meant: Class,
    /// The probability that `meant` is seen so.
    pub share: f32,
}

/// A character on the most likely path.
#[derive(Clone, Copy)]
pub(crate) struct Peak {
    pub class: Class,
    pub frame: usize,
    level: u8,
}

/// A lattice as it is serialised: its count of classes, and its levels in hexadecimal.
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

/// Most cells have fewer frames than this, so their prefixes need no allocation.
const USUAL_FRAMES: usize = 24;

/// The state of the forward pass after some characters, from which any continuation can be scored.
#[derive(Clone)]
pub(crate) struct Prefix {
    last: Class,
    beginning: f64,
    /// For each count of frames, the probability of having spelled the prefix in them.
    frames: SmallVec<[Spelled; USUAL_FRAMES]>,
}

/// The probability of having spelled a prefix, by what the latest frame shows.
#[derive(Clone, Copy, Default)]
struct Spelled {
    on_last_character: f32,
    on_blank: f32,
}

impl Spelled {
    /// The part that `class` can follow, if the prefix ends in `last`.
    fn ready_for(self, class: Class, last: Class) -> f32 {
        // A doubled character needs a blank between its halves.
        let directly = if class == last { 0.0 } else { self.on_last_character };
        self.on_blank + directly
    }
}

impl Prefix {
    /// The probability that the text begins with the prefix.
    pub fn as_beginning(&self) -> f64 {
        self.beginning
    }

    /// The probability that the prefix is the whole text.
    pub fn probability(&self) -> f64 {
        self.frames.last().map_or(0.0, |end| f64::from(end.on_last_character + end.on_blank))
    }
}

impl Lattice {
    pub fn from_logits(logits: &[f32], classes: usize) -> Self {
        let mut levels = Vec::with_capacity(logits.len());
        let mut follows_blank = false;
        for frame in logits.chunks(classes) {
            let highest = frame.iter().copied().fold(f32::MIN, f32::max);
            let weighty = frame.iter().filter(|&&logit| logit > highest - WEIGHTLESS);
            let log_total =
                highest + weighty.map(|logit| (logit - highest).exp()).sum::<f32>().ln();
            let is_blank = frame[0] - log_total > CERTAIN_BLANK.ln();
            if !(is_blank && follows_blank) {
                levels.extend(frame.iter().map(|logit| ((log_total - logit) / STEP + 0.5) as u8));
            }
            follows_blank = is_blank;
        }
        Self { classes, levels }
    }

    /// The lattice of print so clear that only its text was kept.
    pub fn of_text(text: &str, alphabet: &Alphabet) -> Self {
        let classes = alphabet.symbols.len();
        let path = alphabet.encode(text).into_iter().flat_map(|class| [0, class]).chain([0]);
        let mut logits = Vec::new();
        for class in path {
            let frame = logits.len();
            logits.resize(frame + classes, 0.0);
            logits[frame + usize::from(class)] = CLEAR_LOGIT;
        }
        Self::from_logits(&logits, classes)
    }

    /// The lattice of several, side by side.
    pub fn joined(parts: &[&Self]) -> Self {
        let levels = parts.iter().flat_map(|part| part.levels.iter().copied()).collect();
        Self { classes: parts[0].classes, levels }
    }

    /// Frame by frame, the negative natural log of each class's probability, in tenths.
    pub fn levels(&self) -> &[u8] {
        &self.levels
    }

    /// A lattice in `alphabet` from the [`levels`](Self::levels) of one in the `earlier` alphabet.
    /// A class gets the probability of every earlier one with which it shares a character.
    pub fn from_levels(levels: Vec<u8>, earlier: &Alphabet, alphabet: &Alphabet) -> Option<Self> {
        let original = Self { classes: earlier.symbols.len(), levels };
        if !original.levels.len().is_multiple_of(original.classes) {
            return None;
        }
        if earlier.table == alphabet.table {
            return Some(original);
        }
        let mut heirs = std::collections::BTreeSet::from([(0, 0)]);
        for (symbol, &old) in &earlier.classes {
            heirs.extend(alphabet.classes.get(symbol).map(|&new| (old, new)));
        }
        let classes = alphabet.symbols.len();
        let mut levels = Vec::new();
        for frame in original.frames() {
            let mut probabilities = vec![0.0; classes];
            for &(old, new) in &heirs {
                probabilities[usize::from(new)] += probability_at(*frame.get(usize::from(old))?);
            }
            levels.extend(probabilities.into_iter().map(level));
        }
        Some(Self { classes, levels })
    }

    fn frames(&self) -> std::slice::Chunks<'_, u8> {
        self.levels.chunks(self.classes)
    }

    /// For each class, an upper bound on the probability that it occurs at all.
    pub fn occurrences(&self) -> Box<[f32; 256]> {
        let probabilities = &*PROBABILITIES;
        let mut sums = Box::new([0.0_f32; 256]);
        for frame in self.frames() {
            for (sum, &level) in sums.iter_mut().zip(frame) {
                *sum = (*sum + probabilities[usize::from(level)]).min(1.0);
            }
        }
        sums
    }

    /// The natural log of each class's probability in one frame.
    pub fn log_probabilities(&self, frame: usize) -> impl Iterator<Item = f32> {
        let levels = &self.levels[frame * self.classes..][..self.classes];
        levels.iter().map(|&level| -STEP * f32::from(level))
    }

    /// The characters along the most likely path, each with the frame in which it is clearest.
    pub fn peaks(&self) -> Vec<Peak> {
        let mut path = Vec::new();
        for (frame, levels) in self.frames().enumerate() {
            let level = levels.iter().copied().min().unwrap_or(0);
            let class = levels.iter().position(|&own| own == level).unwrap_or(0);
            path.push(Peak { class: class as Class, frame, level });
        }
        let runs = path.chunk_by(|a, b| a.class == b.class).filter(|run| run[0].class != 0);
        runs.filter_map(|run| run.iter().copied().min_by_key(|peak| peak.level)).collect()
    }

    /// The text along the most likely path.
    pub fn text(&self, alphabet: &Alphabet) -> String {
        self.peaks().into_iter().map(|peak| alphabet.symbol(peak.class)).collect()
    }

    /// The probability of that text.
    pub fn clarity(&self, alphabet: &Alphabet) -> f64 {
        self.probability(&self.text(alphabet), alphabet)
    }

    /// The probability that nothing is written.
    pub fn blank_probability(&self) -> f64 {
        self.start(0.0).probability()
    }

    /// The probability that the lattice spells `text`, whose unknown characters are left out.
    pub fn probability(&self, text: &str, alphabet: &Alphabet) -> f64 {
        self.prefix(text, alphabet).probability()
    }

    /// The probability that the lattice spells `classes`, with any other ink before and after.
    /// Each frame of such ink has the weight `other_ink`.
    pub fn probability_amid(&self, classes: &[Class], other_ink: f64) -> f64 {
        let weights = |frame: &[u8]| {
            let blank = f64::from(probability_at(frame[0]));
            (blank, other_ink * (1.0 - blank))
        };
        let mut before = 1.0;
        let mut frames = smallvec![Spelled { on_last_character: 0.0, on_blank: 1.0 }];
        for (blank, ink) in self.frames().map(weights) {
            before *= blank + ink;
            let on_blank = if before < f64::from(VANISHING) { 0.0 } else { before as f32 };
            frames.push(Spelled { on_last_character: 0.0, on_blank });
        }
        let start = Prefix { last: 0, beginning: 1.0, frames };
        let text = classes.iter().fold(start, |prefix, &class| self.extend(&prefix, class));
        let mut after = 0.0;
        for ((blank, ink), spelled) in self.frames().map(weights).zip(&text.frames) {
            after = after * (blank + ink)
                + f64::from(spelled.on_last_character + spelled.on_blank) * ink;
        }
        text.probability() + after
    }

    /// The same lattice, where these are allowed for.
    pub fn confused(&self, confusions: &[Confusion]) -> Self {
        let mut adapted = self.clone();
        for (new, old) in adapted.levels.chunks_mut(self.classes).zip(self.frames()) {
            for confusion in confusions {
                let seen = probability_at(old[usize::from(confusion.seen)]);
                let meant = &mut new[usize::from(confusion.meant)];
                *meant = level(probability_at(*meant) + confusion.share * seen);
            }
        }
        adapted
    }

    /// The same lattice with other odds between the characters, and the same against the blank.
    /// For each frame that may hold ink, `weigh` changes the weights of the classes, which start at 1.
    pub fn reweighed(&self, weigh: impl Fn(usize, &mut [f32])) -> Self {
        let mut adapted = self.clone();
        for (frame, levels) in adapted.levels.chunks_mut(self.classes).enumerate() {
            if levels[0] == 0 {
                continue;
            }
            let mut weights = vec![1.0; self.classes];
            weigh(frame, &mut weights);
            let (mut before, mut after) = (0.0, 0.0);
            for (weight, &level) in weights.iter_mut().zip(&*levels).skip(1) {
                *weight *= probability_at(level);
                before += probability_at(level);
                after += *weight;
            }
            for (own, weight) in levels.iter_mut().zip(weights).skip(1) {
                *own = level(weight * before / after);
            }
        }
        adapted
    }

    /// The empty prefix. With weight `stray` it also stands for any ink at all.
    pub fn start(&self, stray: f64) -> Prefix {
        let mut here = Spelled { on_last_character: 0.0, on_blank: 1.0 };
        let mut frames = smallvec![here];
        for frame in self.frames() {
            let blank = probability_at(frame[0]);
            here.on_blank = here.on_blank * blank + stray as f32 * (1.0 - blank);
            frames.push(here);
        }
        Prefix { last: 0, beginning: 1.0, frames }
    }

    /// The forward pass over `text`.
    pub fn prefix(&self, text: &str, alphabet: &Alphabet) -> Prefix {
        let classes = alphabet.encode(text).into_iter();
        classes.fold(self.start(0.0), |prefix, class| self.extend(&prefix, class))
    }

    /// The probability that the text begins with `prefix` and then `class`. It is what
    /// [`extend`](Self::extend) gives as a beginning, in a fraction of the time.
    pub fn beginning_after(&self, prefix: &Prefix, class: Class) -> f64 {
        let probabilities = &*PROBABILITIES;
        let mut beginning = 0.0_f32;
        for (frame, before) in self.frames().zip(&prefix.frames) {
            let own = probabilities[usize::from(frame[usize::from(class)])];
            beginning += before.ready_for(class, prefix.last) * own;
        }
        f64::from(beginning)
    }

    /// The forward pass over one more character.
    pub fn extend(&self, prefix: &Prefix, class: Class) -> Prefix {
        let probabilities = &*PROBABILITIES;
        let flushed = |probability: f32| if probability < VANISHING { 0.0 } else { probability };
        let mut beginning = 0.0_f32;
        let mut here = Spelled::default();
        let mut frames = SmallVec::from_elem(here, prefix.frames.len());
        for ((frame, before), after) in self.frames().zip(&prefix.frames).zip(&mut frames[1..]) {
            let own = probabilities[usize::from(frame[usize::from(class)])];
            let blank = probabilities[usize::from(frame[0])];
            let entering = before.ready_for(class, prefix.last);
            beginning += entering * own;
            here = Spelled {
                on_last_character: flushed((here.on_last_character + entering) * own),
                on_blank: flushed((here.on_last_character + here.on_blank) * blank),
            };
            *after = here;
        }
        Prefix { last: class, beginning: f64::from(beginning), frames }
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
        let prefix = lattice.prefix("a", &alphabet);
        for class in alphabet.encode("ab") {
            let whole = lattice.extend(&prefix, class).as_beginning();
            assert_eq!(lattice.beginning_after(&prefix, class), whole);
        }
    }

    #[test]
    fn a_lattice_outlives_its_alphabet() {
        let (earlier, later) = (Alphabet::parse("a\nb6\nc"), Alphabet::parse("c\n6\nx\nb\na"));
        let levels = Lattice::of_text("cab", &earlier).levels().to_vec();
        let lattice = Lattice::from_levels(levels, &earlier, &later).unwrap();
        for (text, is_spelled) in [("cab", true), ("ca6", true), ("cax", false), ("acb", false)] {
            assert_eq!(lattice.probability(text, &later) > 0.9, is_spelled, "{text}");
        }
    }
}
