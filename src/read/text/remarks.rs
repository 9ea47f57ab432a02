//! Reads the remarks that scanmate's own PGN carries, so that a game keeps its doubts.

use shakmaty::san::SanPlus;

use crate::finding::{Game, OtherReading, Ply, Reason, Status, Verdict};

/// The tags that a scoresheet's header may leave unsure.
const HEADER_TAGS: [&str; 7] = ["White", "Black", "Date", "Round", "Board", "Result", "Event"];

/// Takes `comment`, which follows `ply`, as a doubt about it, if it is one.
pub(super) fn read_on_ply(comment: &str, ply: &mut Ply) -> bool {
    let alternatives = match comment.strip_prefix("check") {
        Some("") => Some(Vec::new()),
        Some(rest) => rest.strip_prefix(": or ").and_then(|moves| sans(moves.split(", "))),
        None => None,
    };
    let Some(alternatives) = alternatives else { return false };
    ply.status = Status::Check;
    ply.confidence = ply.confidence.min(0.5);
    ply.alternatives = alternatives;
    true
}

/// Takes `comment`, which stands before the first move, as a remark on `game`, if it is one.
pub(super) fn read_on_game(comment: &str, game: &mut Game) -> bool {
    if let Some(note) = comment.strip_prefix("check: ") {
        game.reasons.push(Reason::EarlierNote { note: note.into() });
        game.verdict = game.verdict.max(Verdict::Ambiguous);
        return true;
    }
    if let Some((locale, moves)) =
        comment.strip_prefix("As ").and_then(|rest| rest.split_once(": "))
        && let Some(moves) = sans(moves.split(' ')).filter(|_| !locale.contains(' '))
    {
        game.other_readings.push(OtherReading { locale: locale.into(), moves });
        return true;
    }
    if let Some((tag, value)) =
        comment.split_once(" may be ").filter(|(tag, _)| HEADER_TAGS.contains(tag))
    {
        // "White may be better" is an annotator's.
        if !value.starts_with(char::is_lowercase) {
            game.unsure_tags.insert(tag.into(), value.into());
            return true;
        }
    }
    false
}

fn sans<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec<SanPlus>> {
    words.map(|word| word.parse().ok()).collect()
}
