//! What only a whole run of words shows: its order in a table, and whether it is a note's.

use super::volume::Volume;
use super::word::Word;

/// Puts the words in playing order, and corrects their looks.
pub(super) fn settle(volume: &Volume, words: &mut [Word]) {
    unfold_tables(words);
    mark_wrapped_notes(volume, words);
    for at in 1..words.len() {
        words[at].is_seamless = words[at].is_adjacent
            && words[at].shared_depth == words[at].depth
            && words[at].looks == words[at - 1].looks;
    }
}

/// A line of a note may hold only moves. It is not displayed if its run comes out of the prose of
/// the line before.
fn mark_wrapped_notes(volume: &Volume, words: &mut [Word]) {
    let goes_on = |before: &Word, after: &Word| {
        let between = &volume.text[before.extent.end.min(after.extent.start)..after.extent.start];
        let is_one_paragraph = between.iter().filter(|&&symbol| symbol == '\n').count() < 2;
        after.is_adjacent && is_one_paragraph && before.depth == after.depth
    };
    let mut next_ply = None;
    for at in 1..words.len() {
        next_ply = words[at - 1].number.or(next_ply).map(|ply| ply + 1);
        let follows_on = words[at].number.is_none() || words[at].number == next_ply;
        let has_same_type = words[at - 1].looks.is_bold == words[at].looks.is_bold;
        if !words[at - 1].looks.is_displayed
            && follows_on
            && has_same_type
            && goes_on(&words[at - 1], &words[at])
        {
            words[at].looks.is_displayed = false;
        }
    }
}

/// Puts the words of a table with several blocks side by side, which were read across, in order.
fn unfold_tables(words: &mut [Word]) {
    for run in
        words.chunk_by_mut(|_, next| next.is_adjacent && next.depth == 0 && next.shared_depth == 0)
    {
        let Some(mut ply) = run[0].number else { continue };
        let mut plies = Vec::new();
        for word in run.iter() {
            ply = word.number.unwrap_or(ply);
            plies.push(ply);
            ply += 1;
        }
        let mut order: Vec<usize> = (0..run.len()).collect();
        order.sort_by_key(|&at| plies[at]);
        let is_one_line = order.windows(2).all(|pair| plies[pair[0]] + 1 == plies[pair[1]]);
        if is_one_line && !order.is_sorted() && order[0] == 0 {
            let sorted: Vec<Word> = order.iter().map(|&at| run[at].clone()).collect();
            run.clone_from_slice(&sorted);
        }
    }
}
