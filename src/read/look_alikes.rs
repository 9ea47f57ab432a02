//! Gives each word that the print model has read the letters of one script.
//!
//! The model has one class for Latin `a`, Cyrillic `а` and Greek `α`, and names it by the first.

use std::ops::RangeInclusive;

/// Small Cyrillic letters that have the shapes of Latin capitals.
pub(super) const SMALL_CAPITALS: [(char, char); 5] =
    [('в', 'B'), ('к', 'K'), ('м', 'M'), ('н', 'H'), ('т', 'T')];
/// Greek and Cyrillic letters that a Latin one is taken for, mostly in italics.
const LATIN_TWINS: [(char, char); 9] = [
    ('υ', 'v'),
    ('ν', 'v'),
    ('ι', 'i'),
    ('κ', 'k'),
    ('η', 'n'),
    ('ρ', 'p'),
    ('г', 'r'),
    ('п', 'n'),
    ('и', 'u'),
];
const ONLY_LATIN: &str = "DFGIJLNQRSUVWZdfghijklmnqrstuvwz";

struct Script {
    own: RangeInclusive<char>,
    /// Letters as the model names them, and the same shapes in this script.
    named: &'static str,
    meant: &'static str,
}

const SCRIPTS: [Script; 2] = [
    Script {
        own: 'Ё'..='ё', named: "aceopxyABCEHKMOPTX", meant: "асеорхуАВСЕНКМОРТХ"
    },
    Script {
        own: 'Ά'..='ώ', named: "aáoóABEZHIKMNOPTYXГПФ", meant: "αάοόΑΒΕΖΗΙΚΜΝΟΡΤΥΧΓΠΦ"
    },
];

impl Script {
    fn twin(&self, letter: char) -> Option<char> {
        let mut pairs = self.named.chars().zip(self.meant.chars());
        pairs.find(|&(named, _)| named == letter).map(|(_, meant)| meant)
    }

    /// Whether it has all the letters of a word. A word with a digit is a move, and stays as it is.
    fn can_write(&self, word: &[char]) -> bool {
        let has = |symbol: &char| self.own.contains(symbol) || self.twin(*symbol).is_some();
        word.iter().filter(|symbol| symbol.is_alphanumeric()).all(has)
    }

    fn count_in(&self, text: &[char]) -> usize {
        text.iter().filter(|&symbol| self.own.contains(symbol)).count()
    }
}

/// Rewrites the words of one line. A word of look-alikes alone takes the script of its line.
pub(super) fn restore(line: &mut [char]) {
    line.split_mut(|&symbol| symbol == ' ').for_each(latinise);
    let latin = line.iter().filter(|&&symbol| ONLY_LATIN.contains(symbol)).count();
    let Some(script) = SCRIPTS.iter().max_by_key(|script| script.count_in(line)) else { return };
    let fills_line = script.count_in(line) > latin;
    for word in line.split_mut(|&symbol| symbol == ' ') {
        if script.can_write(word) && (fills_line || script.count_in(word) > 0) {
            for symbol in word.iter_mut() {
                *symbol = script.twin(*symbol).unwrap_or(*symbol);
            }
            word.split_mut(|symbol| !symbol.is_alphabetic()).for_each(even_case);
        }
    }
}

/// Most Cyrillic letters differ from their capitals only in size, which a line without ascenders
/// does not show. So a word with one small letter has no capital but its first.
fn even_case(word: &mut [char]) {
    if let [_, rest @ ..] = word
        && rest.iter().any(|letter| letter.is_lowercase())
    {
        for letter in rest {
            *letter = letter.to_lowercase().next().unwrap_or(*letter);
        }
    }
}

fn latinise(word: &mut [char]) {
    let twin = |symbol: char| LATIN_TWINS.iter().find(|(own, _)| *own == symbol).map(|pair| pair.1);
    let latin = word.iter().filter(|&&symbol| ONLY_LATIN.contains(symbol)).count();
    let foreign = word.iter().filter(|&&symbol| symbol.is_alphabetic() && symbol >= 'Ά').count();
    // With a digit it is a move, whose file may be Greek or Cyrillic.
    if latin >= foreign && !word.iter().any(char::is_ascii_digit) {
        for symbol in word.iter_mut() {
            *symbol = twin(*symbol).unwrap_or(*symbol);
        }
    }
    if !word.iter().any(|&symbol| symbol.is_ascii_digit() || ONLY_LATIN.contains(symbol)) {
        return;
    }
    for symbol in word {
        if let Some(&(_, capital)) = SMALL_CAPITALS.iter().find(|(small, _)| small == symbol) {
            *symbol = capital;
        }
    }
}

#[cfg(test)]
mod tests {
    fn restored(line: &str) -> String {
        let mut symbols: Vec<char> = line.chars().collect();
        super::restore(&mut symbols);
        symbols.into_iter().collect()
    }

    #[test]
    fn words_get_one_script_and_moves_keep_theirs() {
        assert_eq!(restored("Бeлыe c yгpoзoй 5. Фe2"), "Белые с угрозой 5. Фe2");
        assert_eq!(restored("O λευκóς Пaίζει"), "Ο λευκός Παίζει");
        assert_eq!(restored("БoTBИHHИK - TAЛЬ"), "Ботвинник - ТАЛЬ");
        assert_eq!(restored("Eυal of the enгoque after Iη3"), "Eval of the enroque after Iη3");
        assert_eq!(restored("a cap for кing Кapпoв"), "a cap for King Карпов");
    }
}
