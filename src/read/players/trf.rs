//! Reads FIDE's Tournament Report File, in which each field has its own columns of a line.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::roll::Roll;
use super::values::{self, Outcome};
use crate::finding::Tags;

/// The codes that begin its lines.
const PLAYER: &str = "001 ";
const EVENT: &str = "012 ";
const CITY: &str = "022 ";
const FIRST_DAY: &str = "042 ";
const DAYS_OF_ROUNDS: &str = "132 ";

/// The columns of a player's line, from 0.
const NUMBER: Range<usize> = 4..8;
const TITLE: Range<usize> = 10..13;
const NAME: Range<usize> = 14..47;
const RATING: Range<usize> = 48..52;
const FIDE_ID: Range<usize> = 57..68;
/// Each round then has the opponent's number, the colour and the result, such as `  12 w 1`.
const FIRST_ROUND: usize = 91;
const ROUND_WIDTH: usize = 10;
const MOST_ROUNDS: usize = 100;

/// A line, in characters.
struct Line(Vec<char>);

impl Line {
    fn new(text: &str) -> Self {
        Self(text.chars().take(FIRST_ROUND + MOST_ROUNDS * ROUND_WIDTH).collect())
    }

    fn field(&self, columns: Range<usize>) -> String {
        values::tidy(&self.0.iter().take(columns.end).skip(columns.start).collect::<String>())
    }

    fn rounds(&self) -> impl Iterator<Item = String> {
        self.0.get(FIRST_ROUND..).unwrap_or_default().chunks(ROUND_WIDTH).map(String::from_iter)
    }

    fn number(&self) -> Option<u16> {
        self.field(NUMBER).parse().ok()
    }

    fn add_player(&self, side: &str, tags: &mut Tags) {
        let details = [
            ("", Some(self.field(NAME))),
            ("Elo", values::positive_number(&self.field(RATING))),
            ("Title", title(&self.field(TITLE)).map(String::from)),
            ("FideId", values::positive_number(&self.field(FIDE_ID))),
        ];
        for (ending, value) in details {
            tags.extend(value.map(|value| (format!("{side}{ending}"), value)));
        }
    }
}

/// Older files write `g` for GM, and `wm` for WIM.
fn title(text: &str) -> Option<&'static str> {
    values::title(text).or_else(|| values::title(&format!("{}m", text.replace('m', "i"))))
}

pub(super) fn is_trf(text: &str) -> bool {
    let is_player = |line: &str| line.len() > NAME.end && Line::new(line).number().is_some();
    text.lines().any(|line| line.starts_with(PLAYER) && is_player(line))
}

pub(super) fn read(text: &str) -> Roll {
    let line = |code: &str| text.lines().find(|line| line.starts_with(code));
    let value = |code: &str| line(code).map(|line| values::tidy(&line[code.len()..]));
    let mut common = Tags::new();
    common.extend(value(EVENT).map(|event| ("Event".into(), event)));
    common.extend(value(CITY).map(|city| ("Site".into(), city)));
    let first_day = value(FIRST_DAY).and_then(|text| values::day(&text));
    let days: Vec<Option<String>> = Line::new(line(DAYS_OF_ROUNDS).unwrap_or_default())
        .rounds()
        .map(|text| day_of_round(text.trim(), first_day.as_deref()))
        .collect();

    let players: Vec<Line> =
        text.lines().filter(|line| line.starts_with(PLAYER)).map(Line::new).collect();
    let by_number: FxHashMap<u16, &Line> =
        players.iter().filter_map(|player| Some((player.number()?, player))).collect();
    let mut roll = Roll::default();
    roll.names.extend(players.iter().map(|player| player.field(NAME)));
    for index in 0..MOST_ROUNDS {
        for white in &players {
            let Some(game) = white.rounds().nth(index) else { continue };
            let game = game.to_lowercase();
            let parts: Vec<&str> = game.split_whitespace().collect();
            let [opponent, "w", ref result @ ..] = parts[..] else { continue };
            let Some(black) = opponent.parse().ok().and_then(|at| by_number.get(&at)) else {
                continue;
            };
            let mut tags = common.clone();
            tags.extend(days.get(index).cloned().flatten().map(|day| ("Date".into(), day)));
            tags.insert("Round".into(), (index + 1).to_string());
            white.add_player("White", &mut tags);
            black.add_player("Black", &mut tags);
            roll.add_pairing(tags, outcome(result));
        }
    }
    roll
}

/// A round's day is written `26/03/15`. The event's first day, as PGN has it, gives the century.
fn day_of_round(text: &str, first_day: Option<&str>) -> Option<String> {
    let year: u16 = first_day?.get(..4)?.parse().ok()?;
    let (short_year, rest) = text.split_at_checked(2)?;
    let year =
        [year, year + 1].into_iter().find(|year| format!("{:02}", year % 100) == short_year)?;
    values::day(&format!("{year}{rest}"))
}

/// From White's result. The letters are for games that are not rated.
fn outcome(result: &[&str]) -> Outcome {
    match result {
        ["1" | "w"] => Outcome::Played("1-0"),
        ["0" | "l"] => Outcome::Played("0-1"),
        ["=" | "d"] => Outcome::Played("1/2-1/2"),
        ["+" | "-"] => Outcome::Forfeit,
        _ => Outcome::Unknown,
    }
}
