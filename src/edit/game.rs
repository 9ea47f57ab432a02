//! Applies an edit to a game.

use std::sync::Arc;

use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::edits::{Correction, Edit};
use super::main_line::{MainLine, assess};
use super::path::{LineMut, MovePath};
use super::refit::Refit;
use super::work::{Deleted, Loose, Work, for_each_ply};
use super::{fragments, quote};
use crate::chess::state::State;
use crate::finding::error::{Error, Result};
use crate::finding::{Game, Line, MoveNumber, Ply, Reason, Status, remark, tags};
use crate::read::sheet::Copies;
use crate::read::text::DEEPEST;

/// The most characters of a comment that a person writes, and the most signs on one move.
const LONGEST_COMMENT: usize = 100_000;
const MOST_SIGNS: usize = 16;

/// Gives the ink of a game that is on a scoresheet. It takes a while, so it is asked only if needed.
pub(crate) type InkOf<'a> = &'a dyn Fn(&Game) -> Result<Option<Arc<Copies>>>;

/// A game under an edit. If that fails, the game is left half changed, so work on a copy.
pub(super) struct GameEditor<'a> {
    pub game: &'a mut Game,
    pub work: &'a mut Work,
    pub ink: InkOf<'a>,
}

#[derive(Clone, Copy)]
enum Mend {
    Replace(Move),
    Insert(Move),
    Delete,
}

impl GameEditor<'_> {
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Moves(correction) => return self.apply(&self.as_edit(correction)?),
            Edit::Tag(name, value) => self.tag(name, value)?,
            Edit::Tags(tags) => tags.iter().try_for_each(|(name, value)| self.tag(name, value))?,
            Edit::Approve => self.approve(),
            Edit::Play(path, squares) => self.play(path, *squares)?,
            Edit::Insert(path, squares) => {
                self.mend(path, Mend::Insert(legal(*squares, &path.find(self.game)?.0)?))?;
            }
            Edit::Branch(path, squares) => self.branch(path, *squares)?,
            Edit::Delete(path) => self.mend(path, Mend::Delete)?,
            Edit::End(path) => self.end(path)?,
            Edit::Promote(path) => self.promote(path)?,
            Edit::Comment(path, text) => path.ply_mut(self.game)?.comment = comment(text)?,
            Edit::Preface(path, text) => *path.line_mut(self.game)?.preface = comment(text)?,
            Edit::Signs(_, nags) if nags.len() > MOST_SIGNS => {
                return Err(Error::Invalid(format!("a move has at most {MOST_SIGNS} signs")));
            }
            Edit::Signs(path, nags) => path.ply_mut(self.game)?.nags.clone_from(nags),
            Edit::Start(fen) => self.start(&fragments::numbered(fen, self.game, true)?)?,
            _ => return Err(Edit::misapplied()),
        }
        self.work.is_corrected |= !matches!(edit, Edit::Tag(..) | Edit::Tags(_));
        self.finish()
    }

    /// Ends an edit.
    pub fn finish(&mut self) -> Result<()> {
        if depth(&self.game.moves) > DEEPEST {
            return Err(Error::Invalid(format!("variations nest at most {DEEPEST} deep")));
        }
        assess(self.game);
        Ok(())
    }

    fn as_edit(&self, correction: &Correction) -> Result<Edit> {
        let squares = |at: usize, san: San| {
            let (state, _) = MovePath::main(at).find(self.game)?;
            let number = MoveNumber(state.ply());
            san.to_move(&state.position)
                .map(UciMove::from_chess960)
                .map_err(|_| Error::Invalid(format!("{number} {san} is not one legal move there")))
        };
        Ok(match *correction {
            Correction::Set(at, san) => Edit::Play(MovePath::main(at), squares(at, san)?),
            Correction::Insert(at, san) => Edit::Insert(MovePath::main(at), squares(at, san)?),
            Correction::Delete(at) => Edit::Delete(MovePath::main(at)),
            Correction::End(at) => Edit::End(MovePath::main(at)),
        })
    }

    fn tag(&mut self, name: &str, value: &str) -> Result<()> {
        let value = tags::checked(name, value)?;
        set_tag(self.game, name, &value);
        self.work.tags.insert(name.into(), value);
        settle_pairing(self.game, self.work);
        Ok(())
    }

    fn approve(&mut self) {
        for_each_ply(&mut self.game.moves, &mut |ply| {
            ply.status = Status::Sure;
            ply.alternatives.clear();
        });
        self.game.moves.iter_mut().for_each(Ply::confirm);
        self.game.reasons.clear();
        self.game.other_readings.clear();
        self.work.is_ended = true;
        self.work.changed.clear();
        self.work.leftover = None;
        self.work.misfits.clear();
    }

    fn play(&mut self, path: &MovePath, squares: UciMove) -> Result<()> {
        let (state, ply) = path.find(self.game)?;
        let is_there = |san: San| match san.to_move(&state.position) {
            Ok(played) => squares.to_move(&state.position).ok() == Some(played),
            Err(_) => squares == UciMove::Null,
        };
        if ply.is_some_and(|ply| is_there(ply.san.san)) {
            path.ply_mut(self.game)?.confirm();
            if path.is_main() {
                self.work.changed.retain(|&(index, _)| index != path.ply);
            }
        } else {
            self.mend(path, Mend::Replace(legal(squares, &state)?))?;
        }
        if path.is_main() {
            self.game.reasons.retain(|reason| doubted_ply(reason) != Some(state.ply()));
        }
        Ok(())
    }

    fn mend(&mut self, path: &MovePath, mend: Mend) -> Result<()> {
        let (state, _) = path.find(self.game)?;
        if let Mend::Delete = mend {
            path.ply_mut(self.game)?;
        }
        quote::restore_variations(self.game, self.work);
        if path.is_main() {
            self.mend_main_line(path.ply, &state, mend)?;
        } else {
            self.mend_variation(path, &state, mend)?;
        }
        quote::check_variations(self.game, self.work);
        Ok(())
    }

    fn mend_main_line(&mut self, at: usize, state: &State, mend: Mend) -> Result<()> {
        let leftover = quote::take_leftover(self.game, self.work);
        let is_appended = at == self.game.moves.len() && leftover.is_empty();
        let mut unread = None;
        if is_appended {
            self.work.is_ended = false;
            unread = fragments::take_unread(self.game);
        }
        let mut tail = [Loose::all(&self.game.moves[at..], state), leftover].concat();
        let number = MoveNumber(state.ply());
        if let Some(gone) = mend.apply(&mut tail, state, LineMut::main(self.game), at) {
            self.work.deleted.push(Deleted { number, san: gone.san.san, places: gone.places });
            self.game.reasons.retain(|reason| doubted_ply(reason) != Some(number.0));
        } else {
            let given = tail[0].ply.san.san;
            self.work.deleted.retain(|deleted| deleted.number != number || deleted.san != given);
        }
        self.with_main_line(|line| {
            match mend {
                Mend::Replace(_) => line.refit_corrected(at, &tail),
                Mend::Insert(_) | Mend::Delete => line.refit(at, &tail),
            }
            match (unread, mend) {
                (Some(text), Mend::Replace(_)) => {
                    line.read_on(&fragments::after_first_move(line.game, &text));
                }
                (Some(text), _) => line.read_on(&text),
                (None, _) => {}
            }
            Ok(())
        })
    }

    fn mend_variation(&mut self, path: &MovePath, state: &State, mend: Mend) -> Result<()> {
        let line = path.line_mut(self.game)?;
        let mut tail = Loose::all(&line.moves.split_off(path.ply), state);
        let gone = mend.apply(&mut tail, state, line, path.ply);
        let deleted: Vec<_> = gone.iter().map(|ply| (state.ply(), ply.san.san)).collect();
        let fitted = Refit { start: state, line: &tail, deleted: &deleted }.typed();
        let mut warnings = Vec::new();
        quote::append(path.line_mut(self.game)?, fitted, &tail, |_| true, &mut warnings);
        self.game.reasons.extend(warnings);
        // What is left of a variation without moves goes to its ply's comment.
        if path.line_mut(self.game)?.moves.is_empty()
            && let Some((parent, index)) = path.parent()
        {
            let ply = parent.ply_mut(self.game)?;
            ply.comment = remark::joined(&ply.comment, &ply.variations.remove(index).comment);
        }
        Ok(())
    }

    fn with_main_line(&mut self, act: impl FnOnce(&mut MainLine) -> Result<()>) -> Result<()> {
        let copies = (self.ink)(self.game)?;
        act(&mut MainLine {
            game: self.game,
            work: self.work,
            copies: copies.as_deref(),
            width: None,
        })
    }

    fn branch(&mut self, path: &MovePath, squares: UciMove) -> Result<()> {
        let (state, _) = path.find(self.game)?;
        let moves = vec![Loose::given(legal(squares, &state)?, &state).ply];
        path.ply_mut(self.game)?.variations.push(Line { comment: String::new(), moves });
        Ok(())
    }

    fn end(&mut self, path: &MovePath) -> Result<()> {
        let (state, _) = path.find(self.game)?;
        if let Some((parent, index)) = path.parent() {
            path.line_mut(self.game)?.moves.truncate(path.ply);
            if path.ply == 0 {
                parent.ply_mut(self.game)?.variations.remove(index);
            }
            return Ok(());
        }
        quote::take_leftover(self.game, self.work);
        let was_over = self.game.position_before(self.game.moves.len()).is_game_over();
        if was_over
            && path.ply < self.game.moves.len()
            && !self.work.tags.contains_key("Result")
            && let Some(copies) = (self.ink)(self.game)?
        {
            self.game.result = copies.description().written_result();
        }
        self.game.moves.truncate(path.ply);
        self.game.reasons.retain(|reason| {
            let is_about_the_end = matches!(
                reason,
                Reason::UnreadCells { .. }
                    | Reason::IllegalMove { .. }
                    | Reason::FurtherPageMissing
                    | Reason::IllegibleLine
            );
            !is_about_the_end && doubted_ply(reason).is_none_or(|ply| ply < state.ply())
        });
        self.work.is_ended = true;
        self.work.changed.retain(|&(index, _)| index < path.ply);
        Ok(())
    }

    fn promote(&mut self, path: &MovePath) -> Result<()> {
        path.ply_mut(self.game)?;
        let Some((parent, index)) = path.parent() else {
            return Err(Error::Invalid("that is the main line already".into()));
        };
        let mut siblings = std::mem::take(&mut parent.ply_mut(self.game)?.variations);
        let Line { comment: preface, moves: mut promoted } = siblings.remove(index);
        if parent.is_main() {
            if promoted.iter().any(|ply| ply.san.san == San::Null) {
                return Err(Error::Invalid("a main line cannot have a null move".into()));
            }
            self.game.reasons.retain(|reason| *reason != Reason::NoMainLine);
            self.work.is_ended = true;
            self.work.changed.clear();
            self.work.leftover = None;
        }
        let mut line = parent.line_mut(self.game)?;
        siblings
            .insert(0, Line { comment: String::new(), moves: line.moves.split_off(parent.ply) });
        promoted[0].variations.splice(0..0, siblings);
        let before = line.last_comment();
        *before = remark::joined(before, &preface);
        line.moves.extend(promoted);
        Ok(())
    }

    pub fn start(&mut self, start: &Chess) -> Result<()> {
        quote::restore_variations(self.game, self.work);
        let leftover = quote::take_leftover(self.game, self.work);
        let unread = fragments::take_unread(self.game);
        let tail = [fragments::set_start(self.game, start), leftover].concat();
        self.work.is_ended = false;
        self.with_main_line(|line| {
            line.refit(0, &tail);
            if let Some(text) = unread {
                line.read_on(&text);
            }
            Ok(())
        })?;
        quote::check_variations(self.game, self.work);
        Ok(())
    }

    pub fn join(&mut self, fragment: &Game) -> Result<()> {
        self.work.leftover = None;
        self.with_main_line(|line| line.join(fragment))?;
        quote::check_variations(self.game, self.work);
        Ok(())
    }
}

impl Mend {
    /// Changes the first ply of `tail`, which is played in `state` and stands at `at` in `line`.
    /// Gives a deleted ply, whose words and variations have passed to its neighbours.
    fn apply(
        self,
        tail: &mut Vec<Loose>,
        state: &State,
        mut line: LineMut,
        at: usize,
    ) -> Option<Ply> {
        let is_to_move =
            tail.first().is_some_and(|first| first.pin().side == state.position.turn());
        match self {
            Self::Replace(played) if is_to_move => {
                let old = std::mem::replace(&mut tail[0], Loose::given(played, state)).ply;
                tail[0].ply.annotate_like(&old);
                tail[0].ply.places = old.places;
            }
            Self::Replace(played) | Self::Insert(played) => {
                tail.insert(0, Loose::given(played, state));
            }
            Self::Delete => {
                let gone = tail.remove(0).ply;
                let before = line.comment_before(at);
                *before = remark::joined(before, remark::without_cell_remark(&gone.comment));
                match tail.first_mut() {
                    Some(next) => next.ply.variations.extend_from_slice(&gone.variations),
                    None => quote::variations(&gone.variations, MoveNumber(state.ply()), before),
                }
                return Some(gone);
            }
        }
        None
    }
}

fn legal(squares: UciMove, state: &State) -> Result<Move> {
    let number = MoveNumber(state.ply());
    let refusal = |_| Error::Invalid(format!("{number} {squares} is not a legal move"));
    squares.to_move(&state.position).map_err(refusal)
}

fn comment(text: &str) -> Result<String> {
    if text.chars().count() > LONGEST_COMMENT {
        return Err(Error::Invalid(format!("a comment has at most {LONGEST_COMMENT} characters")));
    }
    Ok(text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The [`State::ply`] of the one move that `reason` is about, and that a person's word settles.
fn doubted_ply(reason: &Reason) -> Option<usize> {
    match reason {
        Reason::Repaired { ply, .. }
        | Reason::OutOfTurn { ply, .. }
        | Reason::MissingMove { ply, .. } => Some(ply.0),
        _ => None,
    }
}

/// How deep the variations of a line nest.
fn depth(plies: &[Ply]) -> usize {
    let lines = plies.iter().flat_map(|ply| &ply.variations);
    lines.map(|line| 1 + depth(&line.moves)).max().unwrap_or(0)
}

/// A person who has named both players has said which pairing the game is.
pub(super) fn settle_pairing(game: &mut Game, work: &Work) {
    if work.tags.contains_key("White") && work.tags.contains_key("Black") {
        game.reasons.retain(|reason| !matches!(reason, Reason::UnclearPairing { .. }));
    }
}

/// Gives a tag the `value` that a person has set.
pub(super) fn set_tag(game: &mut Game, name: &str, value: &str) {
    game.unsure_tags.shift_remove(name);
    game.reasons
        .retain(|reason| !matches!(reason, Reason::PairingDiffers { tag, .. } if tag == name));
    if name == "Result" {
        game.result = value.into();
        game.reasons.retain(|reason| !matches!(reason, Reason::DisputedResult { .. }));
    } else if value.is_empty() {
        game.tags.shift_remove(name);
    } else {
        game.tags.insert(name.into(), value.into());
    }
}
