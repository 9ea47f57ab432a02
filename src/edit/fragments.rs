//! Fragments of a game: moves that lack their position, text that was not read, and joining them.

use std::num::NonZeroU32;

use shakmaty::fen::Fen;
use shakmaty::{Chess, Color, EnPassantMode, Position};

use super::main_line::MainLine;
use super::path::LineMut;
use super::work::Loose;
use crate::finding::error::{Error, Result};
use crate::finding::position::lenient_position;
use crate::finding::remark::{self, NOT_READ};
use crate::finding::{Game, Line, MoveNumber, Reason, Status};
use crate::read::options::Options;
use crate::read::text;

fn concerns_the_start(reason: &Reason) -> bool {
    matches!(
        reason,
        Reason::NoStartPosition
            | Reason::StartNotGiven { .. }
            | Reason::DoubtfulStart { .. }
            | Reason::StartChanged
            | Reason::UnusableFen { .. }
            | Reason::LateFirstNumber { .. }
            | Reason::EarlierPageMissing { .. }
    )
}

/// The text after a game's last move that could not be read.
fn unread_text(game: &Game) -> Option<&str> {
    let comment = game.moves.last().map_or(&game.comment, |ply| &ply.comment);
    Some(comment.split_once(NOT_READ)?.1)
}

/// The move number with which `text` begins, and what follows it.
fn split_number(text: &str) -> (Option<MoveNumber>, &str) {
    let after_digits = text.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…', ' ']);
    let dots = &after_digits[..after_digits.len() - rest.len()];
    let is_black = dots.contains('…') || dots.matches('.').count() > 1;
    match text[..text.len() - after_digits.len()].parse::<u16>() {
        Ok(number @ 1..) if !dots.is_empty() => {
            (Some(MoveNumber(2 * usize::from(number - 1) + usize::from(is_black))), rest)
        }
        _ => (None, text),
    }
}

/// The number of a game's first move, if it does not begin with the initial position.
fn first_number(game: &Game) -> Option<MoveNumber> {
    let of_later_page = game.reasons.iter().find_map(|reason| match *reason {
        Reason::EarlierPageMissing { number } => Some(MoveNumber(2 * number.saturating_sub(1))),
        _ => None,
    });
    if game.moves.is_empty() {
        return of_later_page.or_else(|| split_number(unread_text(game)?).0);
    }
    let own = game.start.is_some().then(|| MoveNumber::of(&game.position_before(0)));
    own.or_else(|| late_number(game))
}

/// The first move's number, if the moves were played from the initial position for want of another.
fn late_number(game: &Game) -> Option<MoveNumber> {
    game.reasons.iter().find_map(|reason| match *reason {
        Reason::LateFirstNumber { ply } => Some(ply),
        _ => None,
    })
}

/// `fen` as the start of `game`. A diagram knows no move number, and only guesses who is to move.
pub(super) fn numbered(fen: &Fen, game: &Game, is_turn_known: bool) -> Result<Chess> {
    let mut setup = fen.as_setup().clone();
    if let Some(MoveNumber(ply)) = first_number(game).filter(|_| setup.fullmoves.get() == 1) {
        setup.fullmoves = NonZeroU32::MIN.saturating_add(ply as u32 / 2);
        if !is_turn_known {
            setup.turn = Color::from_white(ply.is_multiple_of(2));
        }
    }
    let position =
        lenient_position(Fen::try_from_setup(setup).unwrap_or_else(|lossy| lossy.ignore()));
    position.map_err(|error| Error::Invalid(format!("no game can start from there: {error}")))
}

/// Gives `game` its start position, and takes its moves out, to be fitted to that.
pub(super) fn set_start(game: &mut Game, start: &Chess) -> Vec<Loose> {
    let moves = Loose::all(&game.moves, &game.state_before(0));
    let fen = Fen::from_position(start, EnPassantMode::Legal);
    game.start = Some(fen).filter(|fen| *fen != Fen::default());
    game.moves.clear();
    if game.reasons.contains(&Reason::NoStartPosition) {
        game.tags.shift_remove("ChapterName");
    }
    game.reasons.retain(|reason| !concerns_the_start(reason));
    moves
}

/// The game that `text` is when it goes on from the end of `game`, if any of it is sure.
fn continuation(game: &Game, text: &str) -> Option<Game> {
    let end = game.position_before(game.moves.len());
    let options = Options { start: Some(end), ..Options::default() };
    let read = text::read(&options, &text.replace(" … ", " ")).into_iter().next()?;
    read.moves.iter().any(|ply| ply.status == Status::Sure).then_some(read)
}

/// Takes the text that could not be read out of a game's last comment.
pub(super) fn take_unread(game: &mut Game) -> Option<String> {
    let mut line = LineMut::main(game);
    let comment = line.last_comment();
    let (before, text) = comment.split_once(NOT_READ)?;
    let text = text.to_owned();
    *comment = before.trim_end().into();
    Some(text)
}

/// `text` without its first move, which a person has given as the last of `game`.
pub(super) fn after_first_move(game: &Game, text: &str) -> String {
    let rest = split_number(text).1.split_once(' ').map_or("", |(_, rest)| rest);
    if rest.is_empty() || split_number(rest).0.is_some() {
        return rest.into();
    }
    format!("{} {rest}", MoveNumber::of(&game.position_before(game.moves.len())))
}

impl MainLine<'_> {
    /// Reads `text` as the game's further moves, or else leaves it in the last comment.
    pub(super) fn read_on(&mut self, text: &str) {
        let read = continuation(self.game, text);
        if read.is_some() || text.is_empty() {
            self.game.reasons.retain(|reason| !matches!(reason, Reason::IllegalMove { .. }));
        }
        if let Some(read) = read {
            self.append(&read, 0);
        } else if !text.is_empty() {
            let mut line = LineMut::main(self.game);
            let comment = line.last_comment();
            *comment = remark::joined(comment, &format!("{NOT_READ}{text}"));
            if !self.game.reasons.iter().any(Reason::is_doubt) {
                let note = "some moves could not be read, and stand in the last comment".into();
                self.game.reasons.push(Reason::EarlierNote { note });
            }
        }
    }

    /// Adds a `fragment` where its start is the game's position, or else at the game's end.
    pub(super) fn join(&mut self, fragment: &Game) -> Result<()> {
        let length = self.game.moves.len();
        let next = MoveNumber::of(&self.game.position_before(length));
        let misfit = match first_number(fragment).filter(|&first| first > next) {
            Some(first) => {
                format!("the moves from {next} up to {first} are missing; type them first")
            }
            None => "its moves cannot be played anywhere in this game".into(),
        };
        let misfit = || Error::Invalid(misfit.clone());
        if fragment.moves.is_empty() {
            let read = unread_text(fragment).and_then(|text| continuation(self.game, text));
            self.append(&read.ok_or_else(misfit)?, 0);
            return Ok(());
        }
        let fork = fork(self.game, fragment).unwrap_or(length);
        let pairs = self.game.moves[fork..].iter_mut().zip(&fragment.moves);
        let mut shared = 0;
        for (own, other) in pairs.take_while(|(own, other)| own.san == other.san) {
            if own.comment != other.comment {
                own.comment = remark::joined(&own.comment, &other.comment);
            }
            own.variations.extend_from_slice(&other.variations);
            shared += 1;
        }
        let rest = &fragment.moves[shared..];
        if fork + shared == length {
            self.append(fragment, shared);
            if !rest.is_empty() && self.game.moves.len() == length {
                return Err(misfit());
            }
        } else if !rest.is_empty() {
            let line = Line { comment: fragment.comment.clone(), moves: rest.to_vec() };
            self.game.moves[fork + shared].variations.push(line);
        }
        for (name, value) in &fragment.tags {
            self.game.tags.entry(name.clone()).or_insert_with(|| value.clone());
        }
        Ok(())
    }

    /// Lets the game go on with the plies of `other` from the index `first` on.
    fn append(&mut self, other: &Game, first: usize) {
        let mut line = LineMut::main(self.game);
        let comment = line.last_comment();
        *comment = remark::joined(comment, &other.comment);
        let doubts = other.reasons.iter().filter(|reason| !concerns_the_start(reason));
        self.game.reasons.extend(doubts.cloned());
        if other.result != "*" {
            self.game.result.clone_from(&other.result);
        }
        let tail = Loose::all(&other.moves[first..], &other.state_before(first));
        self.refit(self.game.moves.len(), &tail);
    }
}

/// The last ply of `game` before which it has the position that `fragment` starts from.
fn fork(game: &Game, fragment: &Game) -> Option<usize> {
    if late_number(fragment).is_some() {
        return None;
    }
    let start = fragment.position_before(0);
    let is_start = |own: &Chess| own.board() == start.board() && own.turn() == start.turn();
    game.positions().enumerate().filter(|(_, own)| is_start(own)).map(|(index, _)| index).last()
}

/// Whether `game` goes on from `other`, and not the other way round.
pub(super) fn follows(game: &Game, other: &Game) -> bool {
    if game.moves.is_empty() || other.moves.is_empty() {
        return !other.moves.is_empty();
    }
    let starts_later = first_number(game) > first_number(other);
    if late_number(game).or(late_number(other)).is_some() {
        return starts_later;
    }
    fork(game, other).is_none() && (fork(other, game).is_some() || starts_later)
}
