//! Reads the lines above a game as tags: players, place, date, opening code and stipulation.

use shakmaty::Color;

use super::names::{self, name};
use crate::chess::notation::symbols::is_dash;
use crate::chess::notation::words;
use crate::finding::Tags;

/// A heading's other lines stand within so many lines of its players.
const REACH: usize = 3;
/// No line of a heading is longer.
const LONGEST_LINE: usize = 100;
/// A heading without players stands within so many lines of its game.
const TITLE_REACH: usize = 6;
const RATINGS: std::ops::Range<u16> = 1000..3000;
const EVENTS: [&str; 9] = [
    "match",
    "tournament",
    "open",
    "championship",
    "olympiad",
    "memorial",
    "turnier",
    "ch",
    "simul",
];

pub(crate) struct Line {
    pub text: String,
    /// Whether it is set bold or large.
    pub stands_out: bool,
}

#[derive(Default)]
pub(crate) struct Heading {
    pub tags: Tags,
    /// What the game is called, if no players name it.
    pub title: Option<String>,
    /// The indices of the lines that it was read from.
    pub lines: Vec<usize>,
}

/// What one line says of the players.
#[derive(Default)]
struct Players {
    white: Option<String>,
    black: Option<String>,
    /// One for each player that is named, or none.
    ratings: Vec<String>,
    /// What follows them on the line.
    rest: String,
}

/// Whether a line names a game's players, or one of them.
pub(crate) fn names_players(line: &str) -> bool {
    players(line).is_some()
}

/// The last heading among `lines`, which end where a game's moves begin.
pub(crate) fn last(lines: &[Line]) -> Option<Heading> {
    let mut heading = Heading::default();
    let anchor = match (0..lines.len()).rev().find_map(|at| Some((at, players(&lines[at].text)?))) {
        Some((at, found)) => {
            heading.add_players(at, found);
            heading.complete_players(lines, at);
            at
        }
        None => heading.find_without_players(lines)?,
    };
    heading.add_details(lines, anchor);
    Some(heading)
}

/// The first heading among `lines` whose players have colour marks.
pub(crate) fn boxed(lines: &[Line]) -> Option<Heading> {
    let white = lines.iter().position(|line| marked_player(&line.text).is_some())?;
    last(&lines[..lines.len().min(white + 2)])
}

impl Heading {
    fn set(&mut self, name: &str, value: String) {
        if !value.is_empty() {
            self.tags.entry(name.into()).or_insert(value);
        }
    }

    fn add_players(&mut self, line: usize, Players { white, black, ratings, rest }: Players) {
        let sides = [("WhiteElo", white.is_some()), ("BlackElo", black.is_some())];
        let named = sides.into_iter().filter(|&(_, is_named)| is_named);
        self.set("White", white.unwrap_or_default());
        self.set("Black", black.unwrap_or_default());
        for ((tag, _), rating) in named.zip(ratings) {
            self.set(tag, rating);
        }
        self.read_details(&rest);
        self.lines.push(line);
    }

    /// Finds White, if the line at `at` names Black alone.
    fn complete_players(&mut self, lines: &[Line], at: usize) {
        if self.tags.contains_key("White") {
            return;
        }
        let white = |line: usize| {
            Some((line, players(&lines[line].text).filter(|found| found.white.is_some())?))
        };
        if let Some((line, found)) = (0..at).rev().take(4 * REACH).find_map(white) {
            self.add_players(line, found);
            // White stands first, as in PGN.
            self.tags.sort_by_cached_key(|name, _| (name != "White", name != "Black"));
        }
    }

    /// Two names on lines of their own, a title, or a place and a year. Gives the line.
    fn find_without_players(&mut self, lines: &[Line]) -> Option<usize> {
        let near = lines.len().saturating_sub(TITLE_REACH)..lines.len();
        let alone = |at: usize| name(&lines[at].text).filter(|_| lines[at].stands_out);
        for at in near.clone().skip(1).rev() {
            if let Some((white, black)) = alone(at - 1).zip(alone(at)) {
                let is_place_next =
                    lines.get(at + 1).is_some_and(|next| year_in(&next.text).is_some());
                if is_place_next || white.contains(',') && black.contains(',') {
                    self.add_players(
                        at - 1,
                        Players { white: Some(white), black: Some(black), ..Players::default() },
                    );
                    self.lines.push(at);
                    return Some(at);
                }
            }
        }
        let is_title = |&at: &usize| {
            let text = &lines[at].text;
            let letters = text.chars().filter(|symbol| symbol.is_alphabetic()).count();
            let is_numbered = words::of(text)
                .any(|word| words::titles_diagram(&word) || word == "game")
                && text.len() < 25;
            let ink = text.chars().filter(|symbol| !symbol.is_whitespace()).count();
            (lines[at].stands_out || is_numbered)
                && !is_sentence(text)
                && !text.trim_end().ends_with([':', ','])
                && letters > 3
                && 2 * letters > ink
                && text.len() < LONGEST_LINE
        };
        let Some(last) = near.clone().rfind(is_title) else {
            return near.rev().find(|&at| year_in(&lines[at].text).is_some());
        };
        self.lines = (near.start..=last).rev().take_while(is_title).take(2).collect();
        self.lines.reverse();
        let words = self.lines.iter().flat_map(|&at| lines[at].text.split_whitespace());
        self.title = Some(words.collect::<Vec<_>>().join(" "));
        Some(last)
    }

    /// Reads the lines around `anchor`, the nearest below it first.
    fn add_details(&mut self, lines: &[Line], anchor: usize) {
        let first = self.lines.iter().copied().min().unwrap_or(anchor);
        let below = (anchor..lines.len()).take(REACH + 1);
        for at in below.chain((0..first).rev().take(REACH)) {
            let text = &lines[at].text;
            let is_number = text.len() < 12
                && text.starts_with(|own: char| own.is_ascii_digit())
                && at + 1 == first;
            let is_new = !self.lines.contains(&at) || self.title.is_some();
            if is_new
                && text.len() < LONGEST_LINE
                && !names_players(text)
                && (self.read_details(text) || is_number)
            {
                self.lines.push(at);
            }
        }
    }

    /// Takes the tags that `text` states plainly, and says whether it states any.
    fn read_details(&mut self, text: &str) -> bool {
        let before = self.tags.len();
        if let Some((place, date)) = year_in(text) {
            self.set("Date", date);
            let is_event = words::of(&place).any(|word| EVENTS.contains(&word.as_str()));
            self.set(if is_event { "Event" } else { "Site" }, place);
        }
        let parts: Vec<&str> =
            text.split([' ', '[', ']', '(', ')', ',']).filter(|part| !part.is_empty()).collect();
        let is_code =
            |part: &&&str| matches!(part.as_bytes(), [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']);
        if let Some(code) = parts.iter().find(is_code).filter(|_| parts.len() <= 4) {
            self.set("ECO", (*code).into());
        }
        let is_stipulation = |part: &&&str| {
            let moves = part.trim_start_matches(['h', 's', 'H', 'S']).strip_prefix('#');
            moves.is_some_and(|moves| moves.parse::<u8>().is_ok_and(|moves| moves < 30))
        };
        if let Some(stipulation) = parts.iter().find(is_stipulation).filter(|_| parts.len() <= 3) {
            self.set("Stipulation", (*stipulation).into());
        }
        self.tags.len() > before
    }
}

/// Whether `text` is a sentence such as `Take a look at this game.`, and so no title.
fn is_sentence(text: &str) -> bool {
    const FEWEST_SMALL_WORDS: usize = 4;
    let small_words = text.split(' ').filter(|word| word.starts_with(char::is_lowercase));
    text.trim_end().ends_with('.') && small_words.count() >= FEWEST_SMALL_WORDS
}

fn players(line: &str) -> Option<Players> {
    if line.len() > 2 * LONGEST_LINE {
        return None;
    }
    let marked = marked_player(line);
    // Beside one player's colour mark, a number is no year.
    let has_no_year = marked.is_some();
    let mut found = marked.or_else(|| labelled_players(line)).or_else(|| opponents(line))?;
    let ratings = line.split_whitespace().filter_map(|word| {
        let bracketed = word
            .trim_end_matches([',', '.'])
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        let number = bracketed.or(has_no_year.then_some(word))?;
        number.parse().is_ok_and(|rating| RATINGS.contains(&rating)).then(|| number.to_owned())
    });
    found.ratings = ratings.collect();
    if found.ratings.len() != [&found.white, &found.black].into_iter().flatten().count() {
        found.ratings.clear();
    }
    Some(found)
}

/// `□ Marshall (2600)`
fn marked_player(line: &str) -> Option<Players> {
    let mut symbols = line.trim_start().chars();
    let is_white = match symbols.next()? {
        '□' | '☐' | '○' | '◻' => true,
        '■' | '●' | '◼' | '∎' => false,
        _ => return None,
    };
    let player = Some(names::bare(symbols.as_str())).filter(|name| name.split(' ').count() <= 5)?;
    let (white, black) = if is_white { (Some(player), None) } else { (None, Some(player)) };
    Some(Players { white, black, ..Players::default() })
}

/// `White: Marshall. Black: Capablanca.`
fn labelled_players(line: &str) -> Option<Players> {
    let parts: Vec<&str> = line.split(':').collect();
    let mut found = Players::default();
    for (at, pair) in parts.windows(2).enumerate() {
        let Some(side) =
            pair[0].split_whitespace().last().and_then(|label| words::side(&label.to_lowercase()))
        else {
            continue;
        };
        // The label must start the line or follow the other player: "better for White: Nc3" is prose.
        let is_numbering =
            |word: &&str| word.contains(|own: char| own.is_ascii_digit()) || *word == ".";
        let starts_line =
            at == 0 && pair[0].split_whitespace().skip_while(is_numbering).count() == 1;
        if !starts_line && found.white.is_none() && !pair[0].contains("  ") {
            continue;
        }
        let has_next_label = at + 2 < parts.len();
        let value = pair[1].trim();
        let value = if has_next_label {
            value.rsplit_once(' ').map_or("", |(value, _)| value)
        } else {
            value
        };
        let (value, after_gap) = value.split_once("  ").unwrap_or((value, ""));
        let Some((player, rest)) = leading_player(value) else { continue };
        found.rest = format!("{rest} {after_gap}");
        match side {
            Color::White => found.white = Some(player),
            Color::Black => found.black = Some(player),
        }
    }
    (found.white.is_some() || found.black.is_some()).then_some(found)
}

/// The player at the start of `text`. After initials, a name ends with its next word.
fn leading_player(text: &str) -> Option<(String, &str)> {
    let (whole, rest) = names::leading_name(text)?;
    let is_initials = |word: &str| {
        word.ends_with('.') && word.split('.').all(|letter| letter.chars().count() <= 1)
    };
    let initials = whole.split(' ').take_while(|word| is_initials(word)).count();
    let has_joined_initial = whole.chars().nth(1) == Some('.');
    let is_followed = year_in(text).is_some();
    if (initials > 0 || has_joined_initial) && is_followed {
        let player = whole.split(' ').take(initials + 1).collect::<Vec<_>>().join(" ");
        return Some((player.clone(), text.split_once(&player).map_or(rest, |(_, rest)| rest)));
    }
    Some((whole, rest))
}

/// `12. Kasparov – Topalov, Wijk aan Zee 1999`
fn opponents(line: &str) -> Option<Players> {
    const LINKS: [&str; 8] = [" vs. ", " vs ", " v. ", " v ", " - ", " -", "- ", " x "];
    let line = line.replace(|symbol: char| is_dash(symbol) && symbol != '-', " - ");
    let (left, right) = LINKS.into_iter().find_map(|link| line.split_once(link)).or_else(|| {
        let (left, right) = line.split_once('-')?;
        (year_in(right).is_some() && !right.contains(['/', '-'])).then_some((left, right))
    })?;
    let is_label = |word: &&str| {
        !word.contains(char::is_alphabetic) || ["Game", "No.", "Partie", "Partida"].contains(word)
    };
    let left: Vec<&str> = left.split_whitespace().skip_while(is_label).collect();
    let white = name(&left.join(" "))?;
    // A comma parts a name from its place, unless the names have commas of their own.
    let commas = white.matches(',').count();
    let comma = right.match_indices(',').nth(commas).map(|(at, _)| at);
    let end = [
        comma,
        right.find(['(', '[']),
        right.find(" - "),
        right.trim_start().find("  ").map(|at| at + right.len() - right.trim_start().len()),
    ];
    let (player, rest) = right.split_at(end.into_iter().flatten().min().unwrap_or(right.len()));
    let (black, after_name) = leading_player(player)?;
    // In prose, more than a few words follow.
    let rest = format!("{after_name}{rest}");
    let is_prose = words::of(&rest).count() > 3 && year_in(&rest).is_none();
    (!is_prose).then_some(Players {
        white: Some(white),
        black: Some(black),
        rest,
        ratings: Vec::new(),
    })
}

/// The place and the date in `Wijk aan Zee 1999`, `(St. Petersburg, 1913)` or `London (3), 16.04.2011`.
fn year_in(text: &str) -> Option<(String, String)> {
    const MOST_WORDS: usize = 7;
    let is_year = |text: &str| {
        text.len() == 4 && text.parse::<u16>().is_ok_and(|year| (1400..2100).contains(&year))
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    let date_in = |word: &str| {
        let word = word.trim_matches(['(', ')', ',', '.']);
        match word.split('.').collect::<Vec<_>>()[..] {
            [year] if is_year(year) => Some(format!("{year}.??.??")),
            [year, month, day] if is_year(year) && month.len() == 2 && day.len() == 2 => {
                Some(word.to_owned())
            }
            [day, month, year] if is_year(year) && month.len() == 2 && day.len() == 2 => {
                Some(format!("{year}.{month}.{day}"))
            }
            _ => None,
        }
    };
    // A number in brackets of its own is a rating.
    let is_rating = |word: &str| {
        word.starts_with('(') && word.ends_with(')') && word.len() == 6 && words.len() < 3
    };
    let (at, date) = (0..words.len())
        .rev()
        .take(3)
        .filter(|&at| !is_rating(words[at]))
        .find_map(|at| Some((at, date_in(words[at])?)))?;
    let prose_follows = words[at + 1..].iter().any(|word| word.starts_with(char::is_lowercase));
    let before: Vec<&str> =
        words[..at].iter().copied().filter(|word| word.contains(char::is_alphabetic)).collect();
    let place = before.join(" ");
    let place = place.trim_matches([',', '.', '(', ' ']);
    let is_place =
        place.is_empty() || place.starts_with(char::is_uppercase) && before.len() <= MOST_WORDS;
    let lower_case = before.iter().filter(|word| word.starts_with(char::is_lowercase)).count();
    (is_place && lower_case <= 2 && !prose_follows).then(|| (place.into(), date))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> String {
        let line = |text: &str| Line {
            text: text.trim_start_matches('*').into(),
            stands_out: text.starts_with('*'),
        };
        let heading = last(&text.lines().map(line).collect::<Vec<_>>()).unwrap_or_default();
        heading
            .tags
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect::<Vec<_>>()
            .join(";")
    }

    #[test]
    fn headings_become_tags() {
        for (heading, expected) in [
            ("White: P. Morphy. Black: A. Anderssen.", "White=P. Morphy;Black=A. Anderssen"),
            (
                "Réti–Tartakower, Vienna 1910",
                "White=Réti;Black=Tartakower;Date=1910.??.??;Site=Vienna",
            ),
            (
                "□ Euwe, Max (2500)\n■ Keres, Paul\nHague  1948.03.02",
                "White=Euwe, Max;Black=Keres, Paul;WhiteElo=2500;Date=1948.03.02;Site=Hague",
            ),
            (
                "(7) Tal,M (2700) - GM Fischer,R (2720) [B87]",
                "White=Tal,M;Black=Fischer,R;WhiteElo=2700;BlackElo=2720;ECO=B87",
            ),
            ("*Lasker, Emanuel\n*Pillsbury, Harry", "White=Lasker, Emanuel;Black=Pillsbury, Harry"),
            ("A2. White: P. Morphy. Black: A. Anderssen.", "White=P. Morphy;Black=A. Anderssen"),
            ("An attack - and a good one", ""),
            ("Sicilian Defence – Dragon Variation", ""),
            ("This is better for White: Nc3 wins", ""),
        ] {
            assert_eq!(tags(heading), expected, "{heading}");
        }
    }
}
