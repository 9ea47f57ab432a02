//! Moves that no longer fit are quoted in a comment, with a warning, until they fit again.

use shakmaty::san::SanPlus;

use super::path::LineMut;
use super::refit::Fitted;
use super::work::{Loose, Quoted, Work, for_each_ply};
use crate::chess::notation::symbols::nag_symbol;
use crate::chess::state::State;
use crate::finding::remark::{self, NO_LONGER_FITS};
use crate::finding::{Game, Line, MoveNumber, Ply, Reason};

/// A warning names this many moves. The comment has them all.
const MOST_IN_A_WARNING: usize = 4;

impl<T> Quoted<T> {
    fn new(moves: T, preface: &str, plies: &[Ply], first: MoveNumber) -> Self {
        let text = remark::joined(preface, &words(plies, first));
        let quote = format!("{NO_LONGER_FITS}{}]", text.replace('[', "(").replace(']', ")"));
        let mut warning = first.to_string();
        for ply in plies.iter().take(MOST_IN_A_WARNING) {
            warning += &format!(" {}", ply.san);
        }
        if plies.len() > MOST_IN_A_WARNING {
            warning += &format!(" and {} more", plies.len() - MOST_IN_A_WARNING);
        }
        Self { quote, warning, moves }
    }

    pub(super) fn reason(&self) -> Reason {
        Reason::NoLongerFits { moves: self.warning.clone() }
    }

    fn add_to(&self, comment: &mut String) {
        *comment = remark::joined(comment, &self.quote);
    }

    /// Whether it stood in `comment`.
    fn remove_from(&self, comment: &mut String) -> bool {
        let Some((before, after)) = comment.split_once(&self.quote) else { return false };
        *comment = remark::joined(before, after);
        true
    }

    fn withdraw_warning(&self, game: &mut Game) {
        if let Some(index) = game.reasons.iter().position(|reason| *reason == self.reason()) {
            game.reasons.remove(index);
        }
    }
}

fn words(plies: &[Ply], first: MoveNumber) -> String {
    let mut all = Vec::new();
    for (index, ply) in plies.iter().enumerate() {
        let number = MoveNumber(first.0 + index);
        if index == 0 || number.0.is_multiple_of(2) || plies[index - 1].is_annotated() {
            all.push(number.to_string());
        }
        all.push(ply.san.to_string());
        all.extend(
            ply.nags.iter().map(|&nag| nag_symbol(nag).map_or(format!("${nag}"), Into::into)),
        );
        all.push(remark::without_cell_remark(&ply.comment).into());
        for line in &ply.variations {
            all.push(format!("({})", remark::joined(&line.comment, &words(&line.moves, number))));
        }
    }
    all.retain(|word| !word.is_empty());
    all.join(" ")
}

/// Quotes some `moves`, at least one, at the end of `line`.
fn at_end(line: &mut LineMut, moves: &[Loose]) -> Quoted<Vec<Loose>> {
    let plies: Vec<Ply> = moves.iter().map(|loose| loose.ply.clone()).collect();
    let quoted = Quoted::new(moves.to_vec(), "", &plies, moves[0].number);
    quoted.add_to(line.last_comment());
    quoted
}

/// Adds the `fitted` plies to `line`. The plies of `old` that they lack are quoted if they
/// `matter`, with a warning among the `reasons`. Gives those that came after the last fitted one.
pub(super) fn append(
    mut line: LineMut,
    fitted: Vec<Fitted>,
    old: &[Loose],
    matters: impl Fn(&Ply) -> bool,
    reasons: &mut Vec<Reason>,
) -> Option<Quoted<Vec<Loose>>> {
    let mut is_kept = vec![false; old.len()];
    for index in fitted.iter().filter_map(|fitted| fitted.old) {
        is_kept[index] = true;
    }
    let mut next = 0;
    for Fitted { ply, old: own, .. } in fitted {
        for index in next..own.unwrap_or(next) {
            if !is_kept[index] && matters(&old[index].ply) {
                reasons.push(at_end(&mut line, &old[index..=index]).reason());
            }
        }
        next = next.max(own.map_or(0, |own| own + 1));
        line.moves.push(ply);
    }
    let last = old[next..].iter().rposition(|loose| matters(&loose.ply))?;
    let leftover = at_end(&mut line, &old[next..=next + last]);
    reasons.push(leftover.reason());
    Some(leftover)
}

/// Takes the end of the main line that did not fit out of its comment.
pub(super) fn take_leftover(game: &mut Game, work: &mut Work) -> Vec<Loose> {
    match work.leftover.take() {
        Some(leftover) if leftover.remove_from(LineMut::main(game).last_comment()) => {
            leftover.withdraw_warning(game);
            leftover.moves
        }
        _ => Vec::new(),
    }
}

/// Puts the variations that did not fit back into the tree, for [`check_variations`] to try again.
pub(super) fn restore_variations(game: &mut Game, work: &mut Work) {
    for misfit in std::mem::take(&mut work.misfits) {
        let mut is_back = false;
        for_each_ply(&mut game.moves, &mut |ply| {
            if !is_back && misfit.remove_from(&mut ply.comment) {
                ply.variations.push(misfit.moves.clone());
                is_back = true;
            }
        });
        if is_back {
            misfit.withdraw_warning(game);
        } else {
            // Its ply may itself be left over, and come back later.
            work.misfits.push(misfit);
        }
    }
}

/// Quotes each variation that cannot be played where it stands.
pub(super) fn check_variations(game: &mut Game, work: &mut Work) {
    let start = game.state_before(0);
    let mut misfits = Vec::new();
    check_line(&mut game.moves, start, &mut misfits);
    game.reasons.extend(misfits.iter().map(Quoted::reason));
    work.misfits.extend(misfits);
}

fn check_line(plies: &mut [Ply], mut state: State, misfits: &mut Vec<Quoted<Line>>) {
    for ply in plies {
        for mut line in std::mem::take(&mut ply.variations) {
            if let Some(sans) = replayed(&line.moves, &state) {
                for (ply, san) in line.moves.iter_mut().zip(sans) {
                    ply.san = san;
                }
                check_line(&mut line.moves, state.clone(), misfits);
                ply.variations.push(line);
            } else {
                let number = MoveNumber(state.ply());
                let misfit = Quoted::new(line.clone(), &line.comment, &line.moves, number);
                misfit.add_to(&mut ply.comment);
                misfits.push(misfit);
            }
        }
        let Some(after) = state.after_san(ply.san.san) else { return };
        state = after;
    }
}

/// The moves as they are written from `start`, where a check may have come or gone.
fn replayed(plies: &[Ply], start: &State) -> Option<Vec<SanPlus>> {
    let mut state = start.clone();
    let mut sans = Vec::new();
    for ply in plies {
        let played = ply.san.san.to_move(&state.position);
        sans.push(
            played.map_or(ply.san, |played| SanPlus::from_move(state.position.clone(), played)),
        );
        state = state.after_san(ply.san.san)?;
    }
    Some(sans)
}

/// Quotes the variations of a ply that is gone in `comment`.
pub(super) fn variations(lines: &[Line], number: MoveNumber, comment: &mut String) {
    for line in lines {
        Quoted::new((), &line.comment, &line.moves, number).add_to(comment);
    }
}
