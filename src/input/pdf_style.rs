//! What a PDF page shows of its letters' style: their fonts, colours and underlines.

use hayro::hayro_interpret::Paint;
use hayro::kurbo::Rect;
use rustc_hash::FxHashMap;

use super::page::Letter;

/// Sorts glyphs into fonts. The interpreter names only some fonts, but draws each run of glyphs in one.
#[derive(Default)]
pub(super) struct Fonts {
    /// For the key of each glyph or font, the first run that drew it.
    first_runs: FxHashMap<u128, usize>,
    /// For each run, an earlier one in the same font, or itself.
    earlier: Vec<usize>,
}

impl Fonts {
    /// Numbers a new run of glyphs.
    pub fn start_run(&mut self) -> usize {
        self.earlier.push(self.earlier.len());
        self.earlier.len() - 1
    }

    pub fn run_count(&self) -> usize {
        self.earlier.len()
    }

    /// Notes that `run` drew the glyph, or used the font, that has `key`.
    pub fn add_key(&mut self, run: usize, key: u128) {
        let first = *self.first_runs.entry(key).or_insert(run);
        let (one, other) = (self.font_of(first), self.font_of(run));
        self.earlier[one.max(other)] = one.min(other);
    }

    /// The earliest run that is known to share its font with `run`.
    pub fn font_of(&self, mut run: usize) -> usize {
        while self.earlier[run] != run {
            run = self.earlier[run];
        }
        run
    }
}

/// Whether `paint` is a colour, and not black or grey.
pub(super) fn is_coloured(paint: &Paint) -> bool {
    /// Of 255. Printers' blacks are a little off neutral.
    const LEAST_SPREAD: u8 = 60;
    let Paint::Color(colour) = paint else { return false };
    let [red, green, blue, _] = colour.to_rgba().to_rgba8();
    red.max(green).max(blue) - red.min(green).min(blue) >= LEAST_SPREAD
}

/// Marks the letters that have a thin rule just under their baseline.
pub(super) fn mark_underlined(letters: &mut [Letter], drawings: &[Rect]) {
    /// More rules than this are a drawing's hatching.
    const MOST_RULES: usize = 500;
    /// In heights of a capital: how thick an underline is at most, and how far below it lies.
    const REACH: f64 = 0.35;
    let rules = drawings.iter().filter(|drawing| drawing.width() > 8.0 * drawing.height());
    for rule in rules.take(MOST_RULES) {
        for letter in letters.iter_mut() {
            let reach = REACH * f64::from(letter.bounds.height());
            let below = rule.y0 - f64::from(letter.bounds.bottom);
            letter.is_underlined |= rule.height() < reach
                && (0.0..reach).contains(&below)
                && (rule.x0..rule.x1).contains(&f64::from(letter.bounds.centre().x));
        }
    }
}
