//! Corrects a game that has no lattices behind it, taking its own moves as the written words.

use crate::chess::notation::{Case, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Constrained, Constraints, Effort};
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Ply, Reason, Status, Verdict};
use crate::read::text::solve::{REPAIRING, Solved};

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
    let (start, script) = (original.state_before(0), Script::Algebraic(Letters::english()));
    let mut evidence = Typed::exact(&words, script, Case::Strict, None).repairing();
    let reading = Constrained { evidence: &mut evidence, constraints, first_ply: start.ply() }
        .search(&start, Effort { width: 200, ..REPAIRING });
    let reading =
        reading.ok_or_else(|| Error::Invalid("no legal game fits these corrections".into()))?;
    let Solved { plies, slots, states, .. } = Solved::new(script, &start, &reading, |_| false);

    let carried = |(index, (new, slot)): (usize, (Ply, &Option<usize>))| {
        let mut ply = match slot.map(|slot| (slot, original.moves[slot].clone())) {
            Some((slot, mut old)) => {
                // Variations hang on a position, and fall with it.
                old.variations.retain(|_| original.position_before(slot) == states[index].position);
                if old.san.san == new.san.san {
                    Ply { san: new.san, ..old }
                } else {
                    Ply {
                        nags: old.nags,
                        comment: old.comment,
                        variations: old.variations,
                        places: old.places,
                        ..new
                    }
                }
            }
            None => new,
        };
        if constraints.pins.contains_key(&index) {
            (ply.status, ply.confidence, ply.alternatives) = (Status::Sure, 1.0, Vec::new());
        }
        ply
    };
    let moves: Vec<Ply> = plies.into_iter().zip(&slots).enumerate().map(carried).collect();
    let mut reasons = original.reasons.clone();
    reasons.retain(|reason| !reason.is_summary());
    if reading.stopped_at < words.len() && constraints.length.is_none() {
        reasons.push(Reason::NoLongerFits {
            moves: texts[reading.stopped_at..]
                .iter()
                .map(String::from_iter)
                .collect::<Vec<_>>()
                .join(" "),
        });
    }
    let verdict = if moves.iter().all(|ply| ply.status == Status::Sure)
        && !reasons.iter().any(Reason::is_doubt)
    {
        Verdict::Unique
    } else {
        original.verdict.max(Verdict::Ambiguous)
    };
    Ok((Game { moves, reasons, verdict, ..original.clone() }.assessed(), slots))
}
