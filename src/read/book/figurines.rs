//! Solves a figurine font's mapping by legality, once for a whole book.
//!
//! Such fonts put the pieces on arbitrary characters. Each becomes an unknown character, the
//! games are read with those as gaps, and the moves that come out say which piece each one is.

use std::collections::BTreeMap;

use shakmaty::Role;

use crate::chess::notation::symbols::fold;
use crate::chess::notation::{Case, Letters, Script};
use crate::chess::search::typed::{Typed, Word};
use crate::chess::search::{Effort, search};
use crate::chess::state::State;
use crate::read::text;

/// Unknown figurines wait in a private-use plane.
const PRIVATE: u32 = 0xF0000;
const EFFORT: Effort = Effort { width: 1000, margin: 20.0, steps: 300_000 };
const ENOUGH_PLIES: usize = 600;

/// The stand-in for a figurine font's character.
pub(super) fn unknown(code: u32) -> char {
    char::from_u32(PRIVATE + code % 0xFFFE).unwrap_or('_')
}

fn original(symbol: char) -> Option<char> {
    char::from_u32(u32::from(symbol).checked_sub(PRIVATE)?)
}

/// Whether `text` can be the rest of a piece's move.
pub(super) fn could_follow(text: &str) -> bool {
    let text: Vec<char> = text.chars().map(fold).collect();
    let is_square = |at: usize| matches!(text.get(at..at + 2), Some(['a'..='h', '1'..='8']));
    (0..3).any(|at| {
        is_square(at)
            && text[..at]
                .iter()
                .all(|symbol| matches!(symbol, 'a'..='h' | '1'..='8' | 'x' | 'X' | ':'))
    }) || text.starts_with(&['O', '-', 'O'])
}

/// Replaces each stand-in with its figurine. One that no game explains gets its own character back.
pub(super) fn solve(text: &mut [char]) {
    if !text.iter().any(|&symbol| original(symbol).is_some()) {
        return;
    }
    // Kings stand in while the text is cut into moves, so that every such word counts as one.
    let with = |stand_in: char| {
        text.iter()
            .map(|&symbol| original(symbol).map_or(fold(symbol), |_| stand_in))
            .collect::<Vec<char>>()
    };
    let with_gaps = with('_');
    let mut votes: BTreeMap<(char, Role), f32> = BTreeMap::new();
    let mut plies = 0;
    for spans in text::opening_lines(&with('♔')) {
        let words: Vec<Word> = spans
            .iter()
            .map(|span| Word { text: &with_gaps[span.clone()], sign: None, ply: None })
            .collect();
        let exact =
            || Typed::exact(&words, Script::Algebraic(Letters::english()), Case::Strict, None);
        let reading = [exact(), exact().repairing()].into_iter().find_map(|mut evidence| {
            search(&mut evidence, &State::new(Default::default()), EFFORT)
        });
        for choice in
            reading.iter().flat_map(|reading| &reading.choices).filter(|choice| !choice.repair)
        {
            if let (Some(slot), true) = (choice.slot, choice.played.role() != Role::Pawn) {
                *votes.entry((text[spans[slot].start], choice.played.role())).or_default() +=
                    choice.probability;
            }
            plies += 1;
        }
        if plies > ENOUGH_PLIES {
            break;
        }
    }
    for symbol in text {
        let Some(own) = original(*symbol) else { continue };
        // The diagram fonts' own layout, and English letters, are the fallback in a book without whole games.
        let usual = Role::from_char(own).filter(|&role| role != Role::Pawn);
        let count = |role: Role| {
            votes.get(&(*symbol, role)).copied().unwrap_or_default()
                + if usual == Some(role) { 1.5 } else { 0.0 }
        };
        let role = Role::ALL[1..]
            .iter()
            .copied()
            .max_by(|&a, &b| count(a).total_cmp(&count(b)))
            .filter(|&role| count(role) > 0.6);
        *symbol = role.map_or(if own.is_alphabetic() { own } else { '_' }, |role| {
            ['♘', '♗', '♖', '♕', '♔'][usize::from(role) - 2]
        });
    }
}
