//! Tells the names of players from other words.

use crate::chess::notation::words;

/// Words in lower case that a name may hold.
const PARTICLES: [&str; 16] = [
    "van", "von", "de", "der", "den", "la", "le", "del", "da", "di", "dos", "ten", "and", "of",
    "y", "el",
];
pub(crate) const TITLES: [&str; 9] = ["GM", "IM", "FM", "CM", "WGM", "WIM", "WFM", "WCM", "NM"];
/// Words of headings that look like names, in lower case.
const NO_NAMES: [&str; 24] = [
    "defence",
    "defense",
    "variation",
    "gambit",
    "opening",
    "attack",
    "system",
    "chapter",
    "part",
    "game",
    "games",
    "section",
    "variante",
    "verteidigung",
    "kapitel",
    "défense",
    "defensa",
    "ending",
    "endgame",
    "solution",
    "solutions",
    "diagram",
    "round",
    "the",
];
const MOST_WORDS: usize = 5;

/// `text` without what stands around a name: a title, a rating, a club in brackets, a score.
pub(super) fn bare(text: &str) -> String {
    let name = text.split(['(', '[']).next().unwrap_or_default();
    let is_extra = |word: &&str| TITLES.contains(word) || !word.contains(char::is_alphabetic);
    let kept: Vec<&str> = name.split_whitespace().filter(|word| !is_extra(word)).collect();
    let name = kept.join(" ");
    let name = name
        .trim_matches(|symbol: char| !symbol.is_alphabetic() && symbol != '.')
        .trim_start_matches('.');
    // The stop of an initial stays.
    let last_word = name.trim_end_matches('.').rsplit([' ', '.', ',']).next().unwrap_or_default();
    if last_word.chars().count() > 1 { name.trim_end_matches('.').into() } else { name.into() }
}

/// The name in `text`, if all its words may be a name's.
pub(crate) fn name(text: &str) -> Option<String> {
    let name = bare(text);
    let parts: Vec<&str> = name.split([' ', ',']).filter(|part| !part.is_empty()).collect();
    let is_capitalised = |part: &&str| part.starts_with(char::is_uppercase);
    let is_other_word =
        |word: String| words::side(&word).is_some() || NO_NAMES.contains(&word.as_str());
    let is_name = name.chars().filter(|symbol| symbol.is_alphabetic()).count() >= 2
        && parts.len() <= MOST_WORDS
        && parts.last().is_some_and(is_capitalised)
        && parts.iter().all(|part| is_capitalised(part) || PARTICLES.contains(part))
        && name.chars().all(|symbol| symbol.is_alphabetic() || " ,.-'’&".contains(symbol))
        && !words::of(&name).any(is_other_word);
    is_name.then_some(name)
}

/// The longest start of `text` that is a name, and the rest.
pub(super) fn leading_name(text: &str) -> Option<(String, &str)> {
    let text = text.trim_start();
    let ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
    let names =
        ends.take(MOST_WORDS + 1).filter_map(|end| Some((name(&text[..end])?, &text[end..])));
    names.last()
}
