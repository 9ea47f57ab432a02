//! Reads the lines above a game as tags: players, place and year.

use crate::chess::notation::symbols::is_dash;
use crate::chess::notation::words;
use crate::finding::Tags;

/// The tags that `lines` state plainly. Whatever is unclear stays in the game's first comment.
pub(super) fn tags(lines: &[String]) -> Tags {
    let mut tags = Tags::new();
    for line in lines {
        let found = labelled_players(line)
            .or_else(|| opponents(line))
            .into_iter()
            .flatten()
            .chain(place_and_year(line));
        found.for_each(|(name, value)| drop(tags.insert(name.into(), value)));
    }
    tags
}

type Found = Vec<(&'static str, String)>;

fn name(text: &str) -> Option<String> {
    let name = text.trim_matches(|symbol: char| !symbol.is_alphabetic());
    let is_part = |part: &str| {
        part.starts_with(char::is_uppercase)
            || matches!(part, "van" | "von" | "de" | "der" | "la" | "del" | "da" | "and" | "of")
    };
    (name.chars().count() > 2
        && !name.contains(|symbol: char| symbol.is_ascii_digit())
        && name.split_whitespace().all(is_part)
        && words::of(name).all(|word| words::side(&word).is_none()))
    .then(|| name.to_owned())
}

/// `White: Marshall. Black: Capablanca.`
fn labelled_players(line: &str) -> Option<Found> {
    let parts: Vec<&str> = line.split(':').collect();
    let label = |part: &str| words::side(&part.split_whitespace().last()?.to_lowercase());
    let player = |at: usize| {
        let value = parts[at + 1].trim_end();
        let value = if at + 2 < parts.len() { value.rsplit_once(' ')?.0 } else { value };
        Some((label(parts[at])?.fold_wb("White", "Black"), name(value)?))
    };
    Some((0..parts.len() - 1).filter_map(player).collect::<Found>())
        .filter(|found| !found.is_empty())
}

/// `Kasparov – Topalov`, perhaps followed by a comma and a place.
pub(super) fn opponents(line: &str) -> Option<Found> {
    let line = line.replace(|symbol: char| is_dash(symbol) && symbol != '-', " - ");
    let (white, rest) = [" - ", " vs. ", " vs ", " v. ", " v "]
        .into_iter()
        .find_map(|link| line.split_once(link))?;
    let black = rest
        .split(['(', ','])
        .next()
        .filter(|_| !white.contains(','))
        .or(rest.split('(').next())?;
    Some(vec![("White", name(white)?), ("Black", name(black)?)])
}

/// `Wijk aan Zee 1999`, `(St. Petersburg, 1913)`.
fn place_and_year(line: &str) -> Found {
    let line = line.trim_end_matches(['.', ')', ' ']);
    let Some((before, year)) = line
        .rsplit_once(' ')
        .filter(|(_, year)| year.parse::<u16>().is_ok_and(|year| (1400..2100).contains(&year)))
    else {
        return Found::new();
    };
    let place = before.trim_end_matches(',').rsplit([',', '(']).next().unwrap_or_default().trim();
    let is_place = place.starts_with(char::is_uppercase)
        && place.split_whitespace().count() <= 4
        && opponents(place).is_none();
    let is_event = words::of(place).any(|word| {
        ["match", "tournament", "open", "championship", "olympiad", "memorial", "turnier"]
            .contains(&word.as_str())
    });
    [("Date", format!("{year}.??.??"))]
        .into_iter()
        .chain(is_place.then(|| (if is_event { "Event" } else { "Site" }, place.into())))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn headings_become_tags() {
        let tags = |line: &str| {
            super::tags(&[line.into()])
                .into_iter()
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join(";")
        };
        assert_eq!(
            tags("White: P. Morphy. Black: A. Anderssen."),
            "White=P. Morphy;Black=A. Anderssen"
        );
        assert_eq!(
            tags("Réti–Tartakower, Vienna 1910"),
            "White=Réti;Black=Tartakower;Date=1910.??.??;Site=Vienna"
        );
        assert_eq!(tags("An attack - and a good one"), "");
    }
}
