//! Format 1 kept doubts as sentences. This finds the [`Reason`] behind each.

use serde_json::{Map, Value};

use crate::finding::{Finding, Reason, Status};

/// Each code with its sentence in format 1. Where two could match, the narrower comes first.
const SENTENCES: [(&str, &str); 35] = [
    ("unclear_facing", "it is unclear which side is at the bottom"),
    ("board_cut_off", "the board is cut off by the edge of the picture"),
    ("pawn_on_back_rank", "a pawn stands on {square}"),
    ("opposite_check", "the side that is not to move is in check"),
    ("no_longer_fits", "these moves no longer fit: {moves}"),
    ("unread_cells", "from {ply} on, the sheet could not be read; it looks like: {written}"),
    ("earlier_page_missing", "the sheet starts at move {number}: an earlier page is missing"),
    ("further_page_missing", "the moves fill the sheet: a further page may be missing"),
    ("grid_cut_off", "the grid is cut off by the edge of the picture"),
    ("other_letters", "the letters of {other} give another legal game than those of {chosen}"),
    (
        "too_many_readings",
        "more than {limit} readings were open at once, and only the likeliest were followed",
    ),
    ("too_many_plies", "a game is read up to {limit} plies"),
    ("nested_too_deep", "variations nested deeper than {limit} were kept as comments"),
    ("wrong_final_position", "the moves do not lead to the given final position"),
    ("unusable_fen", "the FEN tag \"{fen}\" cannot be used: {cause}"),
    ("start_not_given", "the moves start at {ply} and the position before it is not given"),
    ("late_first_number", "the moves start at {ply}, but were played from the initial position"),
    ("numbers_jump", "the numbers jump to {ply}: a move may be missing"),
    ("null_move", "a null move (--) at the end was left out"),
    ("disputed_result", "the result is given as {given}, but may be {other}"),
    (
        "illegal_variation",
        "the variation \"{written}\" cannot be played, and was kept as a comment",
    ),
    ("unattached_moves", "\"{written}\" could not be attached, and was kept as a comment"),
    ("no_start_position", "no known position lets these moves be played"),
    ("illegible_line", "a line of print after the last move could not be read"),
    ("doubtful_start", "in the diagram, {doubts}"),
    ("diagram_differs", "the diagram before {ply} differs from the game on one square"),
    ("cell_left_out", "a cell that reads {written} fits nowhere, and was left out"),
    ("no_king", "{side} has no king"),
    ("several_kings", "{side} has {count} kings"),
    ("too_much_material", "{side} has more material than a game allows"),
    ("left_out", "{written} fits nowhere, and was left out"),
    ("repaired", "{ply} {written}: read as {san}"),
    ("out_of_turn", "{ply} {san}: written out of turn"),
    ("missing_move", "{ply} is missing: {san} would fit"),
    ("illegal_move", "{ply} {written}: {why}"),
];

/// The finding with a reason for each of its notes. One that was `check` stays so.
pub(super) fn with_reasons(finding: Finding) -> Finding {
    let reasons = |notes: &[String]| notes.iter().map(|note| reason(note)).collect();
    let unexplained = || Reason::EarlierNote { note: "an earlier version had doubts".into() };
    match finding {
        Finding::Diagram(mut diagram) => {
            diagram.reasons = reasons(&diagram.notes);
            if diagram.status == Status::Check && diagram.clone().assessed().status == Status::Sure
            {
                diagram.reasons.push(unexplained());
            }
            Finding::Diagram(diagram.assessed())
        }
        Finding::Game(mut game) => {
            game.reasons = reasons(&game.notes);
            if game.status == Status::Check && game.clone().assessed().status == Status::Sure {
                game.reasons.push(unexplained());
            }
            Finding::Game(game.assessed())
        }
        failure => failure,
    }
}

fn reason(note: &str) -> Reason {
    for (code, sentence) in SENTENCES {
        let Some(mut fields) = fields(sentence, note) else { continue };
        fields.insert("code".into(), code.into());
        // A code that has since become a mere remark must not end a doubt.
        if let Ok(reason) = serde_json::from_value::<Reason>(fields.into())
            && reason.is_doubt()
        {
            return reason;
        }
    }
    Reason::EarlierNote { note: note.into() }
}

/// What stands in `note` for each `{name}` in `sentence`. `None` if it is another sentence.
fn fields(sentence: &str, note: &str) -> Option<Map<String, Value>> {
    let mut parts = sentence.split('{');
    let mut rest = note.strip_prefix(parts.next()?)?;
    let mut fields = Map::new();
    let mut parts = parts.peekable();
    while let Some(part) = parts.next() {
        let (name, following) = part.split_once('}')?;
        let text;
        (text, rest) = match parts.peek() {
            Some(_) => rest.split_once(following)?,
            None => (rest.strip_suffix(following)?, ""),
        };
        fields.insert(name.into(), value(name, text)?);
    }
    rest.is_empty().then_some(fields)
}

fn value(name: &str, text: &str) -> Option<Value> {
    Some(match name {
        "count" | "number" | "limit" => text.parse::<u32>().ok()?.into(),
        "ply" => {
            let earlier_moves = text.trim_end_matches('.').parse::<u32>().ok()?.checked_sub(1)?;
            (2 * u64::from(earlier_moves) + u64::from(text.ends_with("..."))).into()
        }
        _ => text.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_find_their_codes_and_keep_their_words() {
        for (note, code) in [
            ("it is unclear which side is at the bottom", "unclear_facing"),
            ("Black has 2 kings", "several_kings"),
            ("a cell that reads Nf3 fits nowhere, and was left out", "cell_left_out"),
            ("12... Sf6: read as Nbd7", "repaired"),
            ("3. Qh9: no such square", "illegal_move"),
            ("the moon is full: look again", "earlier_note"),
        ] {
            let reason = reason(note);
            assert_eq!((reason.code(), reason.to_string().as_str()), (code, note));
        }
    }
}
