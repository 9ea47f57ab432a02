//! What the printed words of a form ask for.

use std::sync::LazyLock;

use shakmaty::Color;

use super::lines::{Form, Line};
use crate::chess::notation::words;
use crate::finding::error::Result;
use crate::nn::ctc::{Alphabet, Lattice};
use crate::read::sheet::names::capitalised;

/// What a letter of an unknown word costs. A known word must cost less, by this lead.
const COST_OF_ANY_LETTER: f64 = 1.9;
const KNOWN_WORD_LEAD: f64 = 2.0;
/// The weight of each frame of other ink around a word: a colon, a rule, a pen stroke.
const OTHER_INK: f64 = 0.1;
const SHORTEST_WORD: usize = 2;
/// A form with one of these labels may put the month before the day.
const ENGLISH: [&str; 6] = ["white", "black", "round", "board", "event", "opponent"];

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
pub(super) enum Kind {
    Date,
    Round,
    Board,
    Result,
    Event,
    #[strum(disabled)]
    Side(Color),
    /// A name, without its colour.
    Player,
    Opponent,
    /// The word for a draw, among results to choose from.
    Draw,
    /// A field that gives no tag, such as a club.
    Other,
}

/// Every known word, in lower case.
static WORDS: LazyLock<Vec<(&str, Kind)>> = LazyLock::new(|| {
    let mut known = Vec::new();
    for (kind, listed) in include_str!("labels.tsv").lines().filter_map(|row| row.split_once('\t'))
    {
        let kind = kind.parse().expect("the table names kinds of label");
        known.extend(listed.split(' ').map(|word| (word, kind)));
    }
    for color in Color::ALL {
        known.extend(words::of_side(color).iter().map(|&word| (word, Kind::Side(color))));
    }
    known.extend(words::DRAWN.iter().map(|&word| (word, Kind::Draw)));
    known
});

/// A line of print.
pub(super) struct Label {
    pub line: Line,
    pub text: String,
    /// The known word in it that says most.
    pub word: &'static str,
    pub kind: Option<Kind>,
}

impl Label {
    pub fn read(form: &Form, line: &Line) -> Result<Self> {
        let printed = form.read_print(line)?;
        let mut known = Vec::new();
        let mut start = 0;
        let breaks = printed.symbols.iter().filter(|(symbol, _)| !symbol.is_alphanumeric());
        let end = printed.frame_count();
        for frames in breaks.map(|(_, frames)| frames.clone()).chain(std::iter::once(end..end)) {
            if start < frames.start {
                known.extend(known_word(&printed.lattice(start..frames.start)));
            }
            start = frames.end;
        }
        // In "White (name of player)" the colour says most, and in "Name of event" the event.
        let best = known.into_iter().min_by_key(|&(_, kind)| match kind {
            Kind::Side(_) => 0,
            Kind::Player => 2,
            _ => 1,
        });
        let (word, kind) = best.unzip();
        Ok(Self { line: *line, text: printed.text(), word: word.unwrap_or_default(), kind })
    }
}

/// The known word that explains a word of print best, if any does better than chance.
fn known_word(print: &Lattice) -> Option<(&'static str, Kind)> {
    let alphabet = Alphabet::print();
    let length = print.text(alphabet).chars().filter(|symbol| symbol.is_alphanumeric()).count();
    if length < SHORTEST_WORD {
        return None;
    }
    let mut best = None;
    let mut best_odds = KNOWN_WORD_LEAD;
    for &(word, kind) in WORDS.iter() {
        if word.chars().count().abs_diff(length) > 1 + length / 3 {
            continue;
        }
        for spelling in [capitalised(word), word.to_uppercase(), word.into()] {
            let classes = alphabet.encode(&spelling);
            let odds = print.probability_amid(&classes, OTHER_INK).ln()
                + COST_OF_ANY_LETTER * classes.len() as f64;
            if odds > best_odds {
                best = Some((word, kind));
                best_odds = odds;
            }
        }
    }
    best
}

/// Whether the form is plainly in another language than English, so that a day precedes its month.
pub(super) fn is_day_first(labels: &[Label]) -> bool {
    let tells = |label: &&Label| matches!(label.kind, Some(Kind::Side(_) | Kind::Round));
    labels.iter().any(|label| tells(&label) && !matches!(label.word, "rd" | "rnd"))
        && !labels.iter().any(|label| ENGLISH.contains(&label.word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_known_in_any_case_and_with_its_colon() {
        let kind = |text| known_word(&Lattice::of_text(text, Alphabet::print())).map(|own| own.1);
        assert_eq!(kind("RONDA:"), Some(Kind::Round));
        assert_eq!(kind("Schwarz"), Some(Kind::Side(Color::Black)));
        assert_eq!(kind("Board"), Some(Kind::Board));
        assert_eq!(kind("Standard"), None);
    }
}
