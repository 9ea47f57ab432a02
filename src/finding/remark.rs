//! The sentences that scanmate puts into comments, and how they are taken out again.

pub(crate) use super::game::NOT_ON_THE_SHEET;
use super::game::{Game, Ply};
use super::status::Status;

/// What each copy says follows, and then a full stop.
pub(crate) const COPIES_DIFFER: &str = "The copies differ: ";
/// The rest of the comment is the text that was not read.
pub(crate) const NOT_READ: &str = "Not read: ";
/// Moves follow, and then a closing bracket.
pub(crate) const NO_LONGER_FITS: &str = "[No longer fits: ";

/// Both texts as one comment.
pub(crate) fn joined(first: &str, second: &str) -> String {
    format!("{} {}", first.trim(), second.trim()).trim().into()
}

/// `comment` without what it says of a sheet's cell.
pub(crate) fn without_cell_remark(comment: &str) -> &str {
    let Some(rest) = comment.strip_prefix(COPIES_DIFFER) else {
        return comment.strip_prefix(NOT_ON_THE_SHEET).unwrap_or(comment).trim_start();
    };
    let mut sentences = rest.match_indices(". ").map(|(at, stop)| &rest[at + stop.len()..]);
    sentences.find(|after| !after.starts_with("and ")).unwrap_or_default()
}

fn remove_from_comment(comment: &mut String) {
    let mut text = without_cell_remark(comment).to_owned();
    while let Some((before, quote)) = text.split_once(NO_LONGER_FITS) {
        text = joined(before, quote.split_once(']').map_or("", |(_, after)| after));
    }
    *comment = text.split(NOT_READ).next().unwrap_or_default().trim().into();
}

fn remove_from_line(plies: &mut [Ply]) {
    for ply in plies {
        ply.status = Status::Sure;
        remove_from_comment(&mut ply.comment);
        for line in &mut ply.variations {
            remove_from_comment(&mut line.comment);
            remove_from_line(&mut line.moves);
        }
    }
}

impl Game {
    /// Takes out all that would be written as a doubt or a remark.
    pub(crate) fn remove_remarks(&mut self) {
        self.notes.clear();
        self.other_readings.clear();
        self.unsure_tags.clear();
        remove_from_comment(&mut self.comment);
        remove_from_line(&mut self.moves);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_sentences_go() {
        for (comment, rest) in [
            ("The copies differ: e4. and d4. A novelty. And good.", "A novelty. And good."),
            ("The copies differ: e4 and d4.", ""),
            ("Not on the sheet. Forced.", "Forced."),
            ("Good. [No longer fits: 9. Nf3] Yes. Not read: 10. Zz9", "Good. Yes."),
        ] {
            let mut comment = comment.to_owned();
            remove_from_comment(&mut comment);
            assert_eq!(comment, rest);
        }
    }
}
