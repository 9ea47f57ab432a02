//! Characters that stand for one another, and annotation symbols.

use unicode_normalization::UnicodeNormalization;

pub(crate) fn is_dash(symbol: char) -> bool {
    matches!(symbol, '-' | '\u{2010}'..='\u{2015}' | '−' | '﹘' | '﹣' | '⁃' | '─')
}

pub(crate) fn is_figurine(symbol: char) -> bool {
    ('♔'..='♟').contains(&symbol)
}

/// The character that a move means by `symbol`: Cyrillic and Greek look-alikes become Latin.
pub(crate) fn fold(symbol: char) -> char {
    match symbol {
        _ if symbol.is_ascii() => symbol,
        'А' | 'Α' => 'A',
        'В' | 'Β' => 'B',
        'С' => 'C',
        'Е' | 'Ε' => 'E',
        'Н' | 'Η' => 'H',
        'Ι' | 'Ί' | 'І' => 'I',
        'Ș' => 'Ş',
        'ا' | 'إ' => 'أ',
        'К' | 'Κ' => 'K',
        'М' | 'Μ' => 'M',
        'Ν' => 'N',
        'О' | 'Ο' => 'O',
        'Р' | 'Ρ' => 'P',
        'Т' | 'Τ' => 'T',
        'Х' | 'Χ' => 'X',
        'а' | 'α' => 'a',
        'с' => 'c',
        'е' => 'e',
        'о' | 'ο' => 'o',
        'р' => 'p',
        'х' | 'χ' | '×' | '✕' | '⨯' => 'x',
        '†' => '+',
        '‡' | '≠' => '#',
        '’' => '\'',
        _ if is_dash(symbol) => '-',
        _ => symbol,
    }
}

/// A text without invisible marks, with plain line ends, spaces and digits, and composed accents.
pub(crate) fn tidy(text: &str) -> Vec<char> {
    let mut tidied = Vec::with_capacity(text.len());
    let mut previous = ' ';
    let push = |symbol: char| {
        if (previous, symbol) != ('\r', '\n') {
            tidied.extend(plain(symbol));
        }
        previous = symbol;
    };
    if text.is_ascii() {
        text.chars().for_each(push);
    } else {
        text.nfc().for_each(push);
    }
    tidied
}

/// The plain form of a character; `None` for an invisible one.
fn plain(symbol: char) -> Option<char> {
    let shifted = |first: char, to: char| char::from_u32(symbol as u32 - first as u32 + to as u32);
    match symbol {
        ' '..='~' | '\t' => Some(symbol),
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        // Soft hyphens, Arabic's tatweel, marks of direction and joining, variation selectors.
        '\u{ad}'
        | 'ـ'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{fe0e}'
        | '\u{fe0f}'
        | '\u{feff}' => None,
        '！'..='～' => shifted('！', '!'),
        '٠'..='٩' => shifted('٠', '0'),
        '۰'..='۹' => shifted('۰', '0'),
        '。' => Some('.'),
        _ if symbol.is_whitespace() || symbol.is_control() => Some(' '),
        _ => Some(symbol),
    }
}

/// Annotation symbols and their numbers in the PGN standard, longest first.
const NAGS: &[(&str, u8)] = &[
    ("+/=", 14),
    ("=/+", 15),
    ("+/-", 16),
    ("-/+", 17),
    ("=/∞", 44),
    ("+--", 20),
    ("--+", 21),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("+=", 14),
    ("=+", 15),
    ("+-", 18),
    ("-+", 19),
    ("=∞", 44),
    ("!", 1),
    ("?", 2),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("⩲", 14),
    ("⩱", 15),
    ("±", 16),
    ("∓", 17),
    ("⨀", 22),
    ("⟳", 32),
    ("↑", 36),
    ("→", 40),
    ("⯹", 44),
    ("⇆", 132),
    ("⨁", 138),
    ("∆", 140),
    ("⌓", 142),
];

/// The length of `word`, if `text` starts with it, ignoring look-alikes.
pub(crate) fn starts_with(text: &[char], word: &str) -> Option<usize> {
    word.chars().try_fold(0, |at, symbol| (fold(*text.get(at)?) == fold(symbol)).then_some(at + 1))
}

/// The annotation at the start of `text`, and its length.
pub(crate) fn nag_at(text: &[char]) -> Option<(u8, usize)> {
    if text.first().is_none_or(|first| first.is_alphanumeric() || first.is_whitespace()) {
        return None;
    }
    // Most signs are a lone check, which is none of them.
    if matches!(text, ['+', ' ' | '\n', ..]) {
        return None;
    }
    NAGS.iter().find_map(|&(symbol, nag)| Some((nag, starts_with(text, symbol)?)))
}

pub(crate) fn nag_symbol(nag: u8) -> Option<&'static str> {
    NAGS.iter().find(|&&(_, number)| number == nag).map(|&(symbol, _)| symbol)
}

/// The result in figures at the start of `text`, as PGN writes it, and its length.
pub(crate) fn result_at(text: &[char]) -> Option<(&'static str, usize)> {
    let score = |at: usize| {
        ["1/2", "1⁄2", "0.5", "0,5", "½", "1", "0"]
            .into_iter()
            .find_map(|score| Some((score, at + starts_with(&text[at..], score)?)))
    };
    let spaces = |at: usize| at + usize::from(text.get(at) == Some(&' '));
    // Typewriters and OCR have the letter O for a nought.
    let score = |at: usize| match text.get(at) {
        Some('O') => Some(("0", at + 1)),
        _ => score(at),
    };
    let (first, after_first) = score(0)?;
    let sign = spaces(after_first);
    let second = text
        .get(sign)
        .filter(|&&sign| is_dash(sign) || sign == ':')
        .and_then(|_| score(spaces(sign + 1)));
    let (result, end) = match (first, second) {
        ("1", Some(("0", end))) => ("1-0", end),
        ("0", Some(("1", end))) => ("0-1", end),
        ("0" | "1", _) | (_, Some(("0" | "1", _))) => return None,
        (_, Some((_, end))) => ("1/2-1/2", end),
        ("1/2" | "1⁄2" | "½", None) => ("1/2-1/2", after_first),
        _ => return None,
    };
    let runs_on = text.get(end).is_some_and(|&next| next.is_alphanumeric() || next == '/');
    if runs_on { None } else { Some((result, end)) }
}
