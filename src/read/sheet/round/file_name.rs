//! What the name of a sheet's file, and of its folder, says about its game.

use unicode_normalization::UnicodeNormalization;

use crate::read::players::Content;

#[derive(Debug, Default, PartialEq)]
pub(super) struct FileName {
    /// As in `round 3/` or `r3b12.jpg`.
    pub round: Option<u32>,
    pub board: Option<u32>,
    /// The numbers that begin it, as in `12a.jpg` or `3-12.jpg`. They may be a scanner's count.
    pub bare_numbers: Vec<u32>,
    /// Its words, as [`plain`] gives them.
    pub words: Vec<String>,
}

impl FileName {
    pub fn read(path: &str) -> Self {
        let mut components = path.rsplit(['/', '\\']);
        let file = components.next().unwrap_or_default();
        let own = runs(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
        let folder = runs(components.next().unwrap_or_default());
        let number_after = |content: Content, initial: &str| {
            [&own, &folder].into_iter().find_map(|runs| number_after(runs, content, initial))
        };
        Self {
            round: number_after(Content::Round, "r"),
            board: number_after(Content::Board, "b"),
            bare_numbers: own.iter().map_while(|run| run.parse().ok()).take(2).collect(),
            words: own.iter().map(|run| plain(run)).collect(),
        }
    }
}

/// The number after a word for `content`, or after its `initial`.
fn number_after(runs: &[String], content: Content, initial: &str) -> Option<u32> {
    // In `scan_7b1` a lone letter means nothing.
    let begins_with_label =
        runs.first().is_some_and(|run| matches!(&**run, "r" | "b") || Content::of(run).is_some());
    let names_it = |word: &str| match word.chars().count() {
        1 => word == initial && begins_with_label,
        _ => Content::of(word) == Some(content),
    };
    runs.windows(2).filter(|pair| names_it(&pair[0])).find_map(|pair| pair[1].parse().ok())
}

/// A word in lower case and without accents.
pub(super) fn plain(word: &str) -> String {
    word.to_lowercase().nfd().filter(|symbol| symbol.is_alphanumeric()).collect()
}

/// The runs of letters and the runs of digits, in lower case.
fn runs(text: &str) -> Vec<String> {
    let symbols: Vec<char> = text.to_lowercase().nfc().collect();
    let kind = |symbol: &char| (symbol.is_alphabetic(), symbol.is_ascii_digit());
    let runs = symbols.chunk_by(|a, b| kind(a) == kind(b));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_labelled_number_is_a_round_or_a_board() {
        for (path, round, board, bare) in [
            ("x/R3B12a.jpg", Some(3), Some(12), &[][..]),
            ("Runde 3/Brett_012.png", Some(3), Some(12), &[]),
            ("r3/IMG_7.jpg", Some(3), None, &[]),
            ("3.12.jpg", None, None, &[3, 12]),
            ("IMG_0012.jpg", None, None, &[]),
            ("d001b1.jpg", None, None, &[]),
        ] {
            let name = FileName::read(path);
            assert_eq!((name.round, name.board, &name.bare_numbers[..]), (round, board, bare));
        }
    }
}
