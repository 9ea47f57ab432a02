//! Scores known names against the ink of a field, as legal moves are against a cell.

use super::page::Field;
use crate::nn::ctc::Alphabet;

/// What a letter of an unknown name costs on average. A listed name that costs less explains the
/// ink better than chance would.
const COST_OF_ANY_LETTER: f64 = 3.0;
/// The weight of each frame of other ink around the name, such as its label or a rating.
const OTHER_INK: f64 = 0.02;
/// A part of a name that is shorter than this matches too much to stand for the whole.
const SHORTEST_PART: usize = 4;
/// Of a longer name, only these first parts are tried.
const MOST_PARTS: usize = 5;

/// The log-odds that `field` is `name` and not some other, in the form that explains it best.
pub(super) fn log_odds(field: &Field, name: &str) -> f64 {
    let alphabet = Alphabet::ink();
    let forms = written_forms(name).into_iter().flat_map(|form| [form.to_uppercase(), form]);
    let odds =
        forms.map(|form| alphabet.encode(&form)).filter(|form| !form.is_empty()).map(|form| {
            field.mean(|ink| ink.probability_amid(&form, OTHER_INK)).ln()
                + COST_OF_ANY_LETTER * form.len() as f64
        });
    odds.fold(f64::NEG_INFINITY, f64::max)
}

/// The parts of a name, each with one capital.
pub(super) fn parts(name: &str) -> Vec<String> {
    let parts = name.split([' ', ',', '.', '-']).filter(|part| !part.is_empty());
    parts.take(MOST_PARTS).map(capitalised).collect()
}

pub(super) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters.flat_map(char::to_lowercase)).collect()
}

/// How a name may be written, without spaces: whole and starting at any part, or one part alone.
fn written_forms(name: &str) -> Vec<String> {
    let parts = parts(name);
    let whole = (0..parts.len()).map(|first| parts[first..].concat() + &parts[..first].concat());
    let alone =
        parts.iter().filter(|part| parts.len() > 1 && part.chars().count() >= SHORTEST_PART);
    whole.chain(alone.cloned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nn::ctc::Lattice;

    #[test]
    fn a_name_is_known_in_any_order_and_among_other_ink() {
        for written in ["MikhailTal", "TALMIKHAIL", "Mikhail", "e:TalMikhail27"] {
            let ink = Field::new("White", vec![Lattice::of_text(written, Alphabet::ink())], None);
            assert!(log_odds(&ink, "TAL, Mikhail") > 10.0, "{written}");
            assert!(log_odds(&ink, "Lasker, Emanuel") < 0.0, "{written}");
        }
    }
}
