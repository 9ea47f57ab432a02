//! Reads the values of options, as the command line and the bindings give them.

use std::ops::RangeInclusive;

use shakmaty::fen::Fen;
use shakmaty::{Board, Color};

pub fn board(text: &str) -> Result<Board, String> {
    text.parse::<Fen>().map(|fen| fen.into_setup().board).map_err(|error| error.to_string())
}

pub fn side(text: &str) -> Result<Color, &'static str> {
    match text.to_lowercase().as_str() {
        "white" | "w" => Ok(Color::White),
        "black" | "b" => Ok(Color::Black),
        _ => Err("expected white or black"),
    }
}

pub fn quarter_turns(text: &str) -> Result<u8, &'static str> {
    match text {
        "0" => Ok(0),
        "90" => Ok(1),
        "180" => Ok(2),
        "270" => Ok(3),
        _ => Err("expected 0, 90, 180 or 270"),
    }
}

pub fn pages(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let number = |text: &str, if_open: usize| {
        if text.is_empty() { Some(if_open) } else { text.trim().parse().ok() }
    };
    match (number(first, 1), number(last, usize::MAX)) {
        (Some(first), Some(last)) if 1 <= first && first <= last => Ok(first..=last),
        _ => Err("expected pages from 1, such as 7 or 10-20"),
    }
}
