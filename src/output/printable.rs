//! Makes text from outside safe to show.

/// `text` without the characters that steer a terminal or turn the direction of writing.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let harmless = |symbol: char| match symbol {
        _ if symbol.is_whitespace() => ' ',
        _ if symbol.is_control() => char::REPLACEMENT_CHARACTER,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => symbol,
    };
    text.chars().map(harmless).collect()
}
