//! The words around moves, in the main languages. All are in lower case.

use shakmaty::Color;

use super::pattern::Sign;

const MATE: &[&str] = &[
    "mate",
    "checkmate",
    "mat",
    "matt",
    "matto",
    "matti",
    "mát",
    "мат",
    "ματ",
    "skaakmat",
    "schachmatt",
    "mates",
];
const CHECK: &[&str] = &[
    "ch", "check", "dblch", "disch", "dbl", "dis", "double", "schach", "échec", "jaque", "scacco",
    "xeque", "schaak", "шах", "szach", "šach", "šah", "sakk", "skak", "sjakk", "schack",
];
pub(crate) const RESIGNS: &[&str] = &[
    "resigns",
    "resigned",
    "abandoned",
    "surrenders",
    "aufgegeben",
    "aufgabe",
    "gibt",
    "gab",
    "abandon",
    "abandonne",
    "abandonnent",
    "abandona",
    "abandonan",
    "abandonam",
    "abandonaron",
    "rinden",
    "rinde",
    "abbandona",
    "opgegeven",
    "geeft",
    "uppgivet",
    "opgivet",
    "oppgitt",
    "сдался",
    "сдались",
    "сдаются",
    "сдалась",
    "poddały",
    "poddał",
    "vzdal",
    "feladta",
    "luovutti",
    "terk",
];
pub(crate) const DRAWN: &[&str] = &[
    "draw",
    "drawn",
    "remis",
    "remi",
    "remise",
    "remíza",
    "unentschieden",
    "nulle",
    "tablas",
    "taules",
    "patta",
    "empate",
    "ничья",
    "нічия",
    "döntetlen",
    "tasapeli",
    "berabere",
    "berdinketa",
    "ισοπαλία",
];
const WHITE: &[&str] = &[
    "white",
    "weiß",
    "weiss",
    "blancs",
    "blanc",
    "blancas",
    "blanques",
    "bianco",
    "brancas",
    "wit",
    "vit",
    "hvid",
    "hvit",
    "białe",
    "bílý",
    "белые",
    "белых",
    "λευκά",
    "λευκός",
];
const BLACK: &[&str] = &[
    "black",
    "schwarz",
    "noirs",
    "noir",
    "negras",
    "negres",
    "nero",
    "pretas",
    "zwart",
    "svart",
    "sort",
    "czarne",
    "černý",
    "черные",
    "чёрные",
    "черных",
    "чёрных",
    "μαύρα",
    "μαύρος",
];

/// Words that stand before the number of a diagram.
const TITLES: &[&str] = &[
    "diagram",
    "diagramm",
    "diagramme",
    "diagrama",
    "diagramma",
    "no",
    "nr",
    "position",
    "problem",
    "puzzle",
    "exercise",
    "aufgabe",
    "example",
    "solution",
    "lösung",
    "ejercicio",
    "problema",
    "exercice",
    "opgave",
    "задача",
    "позиция",
    "диаграмма",
];

/// The stems of words that announce a threat.
const THREATS: &[&str] = &[
    "threat", "intend", "idea", "plan", "droh", "menac", "amenaz", "minacc", "ameaç", "dreig",
    "угро", "гроз",
];

pub(crate) fn titles_diagram(word: &str) -> bool {
    TITLES.contains(&word)
}

/// Whether the last words of `text` say that the move after it is a threat.
pub(crate) fn announces_threat(text: &str) -> bool {
    const LAST_WORDS: usize = 4;
    let words: Vec<String> = of(text).collect();
    let is_threat = |word: &String| THREATS.iter().any(|stem| word.starts_with(stem));
    text.trim_end().ends_with(['∆', 'Δ', '>', '…'])
        || words.iter().rev().take(LAST_WORDS).any(is_threat)
}

pub(crate) fn sign(word: &str) -> Option<Sign> {
    if MATE.contains(&word) {
        Some(Sign::Mate)
    } else if CHECK.contains(&word) {
        Some(Sign::Check)
    } else {
        None
    }
}

pub(crate) fn of_side(side: Color) -> &'static [&'static str] {
    side.fold_wb(WHITE, BLACK)
}

pub(crate) fn side(word: &str) -> Option<Color> {
    if WHITE.contains(&word) {
        Some(Color::White)
    } else if BLACK.contains(&word) {
        Some(Color::Black)
    } else {
        None
    }
}

/// The words of a text, in lower case.
pub(crate) fn of(text: &str) -> impl Iterator<Item = String> {
    text.split(|symbol: char| !symbol.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The result that the words right after a game's last move announce.
pub(crate) fn announced_result(text: &str, to_move: Color) -> Option<&'static str> {
    let sentence =
        text.split(['.', ',', ';']).find(|part| part.chars().any(char::is_alphabetic))?;
    let words: Vec<String> = of(sentence).collect();
    if words.len() <= 3
        && words.iter().any(|word| DRAWN.contains(&word.as_str()))
        && !words.iter().any(|word| word.starts_with("offer"))
    {
        return Some("1/2-1/2");
    }
    let verb = words.iter().take(4).position(|word| RESIGNS.contains(&word.as_str()))?;
    // "Gives" and "gave" are resigning only with their particle.
    if matches!(words[verb].as_str(), "gibt" | "gab" | "geeft")
        && !words.iter().any(|word| word == "auf" || word == "op")
    {
        return None;
    }
    let loser = words.iter().take(verb + 3).find_map(|word| side(word)).unwrap_or(to_move);
    Some(loser.fold_wb("0-1", "1-0"))
}
