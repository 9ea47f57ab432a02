//! Corrects a game that has no lattices behind it, taking its own moves as the written words.

use shakmaty::Chess;

use crate::chess::notation::{Case, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Constrained, Constraints, Effort};
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Ply, Reason, Status, Verdict};
use crate::read::text::solve::{REPAIRING, Solved};

/// The width of the beam. The moves are all legible, so a narrow one answers at once and loses little.
const WIDTH: usize = 200;

/// `original` under `constraints`, and for each of its plies the original ply that it stands for.
pub(crate) fn revise(
    original: &Game,
    constraints: &Constraints,
) -> Result<(Game, Vec<Option<usize>>)> {
    if *constraints == Constraints::default() {
        return Ok((original.clone(), (0..original.moves.len()).map(Some).collect()));
    }
    let texts: Vec<Vec<char>> =
        original.moves.iter().map(|ply| ply.san.san.to_string().chars().collect()).collect();
    let words: Vec<Word> = texts.iter().map(|text| Word { text, sign: None, ply: None }).collect();
    let start = original.state_before(0);
    let script = Script::Algebraic(Letters::english());
    let mut evidence = Typed::exact(&words, script, Case::Strict, None).repairing();
    let reading = Constrained { evidence: &mut evidence, constraints, first_ply: start.ply() }
        .search(&start, Effort { width: WIDTH, ..REPAIRING });
    let reading =
        reading.ok_or_else(|| Error::Invalid("no legal game fits these corrections".into()))?;
    let Solved { plies, slots, states, .. } = Solved::new(script, &start, &reading, |_| false);

    let old_positions: Vec<Chess> = original.positions().collect();
    let mut moves = Vec::new();
    for (index, mut ply) in plies.into_iter().enumerate() {
        if let Some(slot) = slots[index] {
            ply = annotated_like(ply, original.moves[slot].clone());
            // Variations hang on a position, and fall with it.
            if old_positions.get(slot) != Some(&states[index].position) {
                ply.variations.clear();
            }
        }
        if constraints.pins.contains_key(&index) {
            ply.status = Status::Sure;
            ply.confidence = 1.0;
            ply.alternatives.clear();
        }
        moves.push(ply);
    }

    let mut game = Game { moves, ..original.clone() };
    let unread: Vec<String> = texts[reading.stopped_at..].iter().map(String::from_iter).collect();
    if !unread.is_empty() && constraints.length.is_none() {
        game.reasons.push(Reason::NoLongerFits { moves: unread.join(" ") });
    }
    let mut game = game.assessed();
    game.verdict = match game.status {
        Status::Sure => Verdict::Unique,
        Status::Check => original.verdict.max(Verdict::Ambiguous),
    };
    Ok((game, slots))
}

/// The `new` ply with the annotation of the `old` one, and with its doubts too if it is the same move.
fn annotated_like(new: Ply, old: Ply) -> Ply {
    if old.san.san == new.san.san {
        return Ply { san: new.san, ..old };
    }
    let Ply { nags, comment, variations, places, .. } = old;
    Ply { nags, comment, variations, places, ..new }
}
