//! Groups tokens into runs: stretches of moves that no prose interrupts.

use std::ops::Range;

use super::Score;
use super::token::{Kind, Token};

/// A line of a table is shorter than this; wrapped text is longer.
const SHORT_LINE: usize = 50;

/// One written move of a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// The index of its token.
    pub token: usize,
    /// The ply that the move numbers give it.
    pub ply: Option<usize>,
    /// Whether a number stands right before it.
    pub is_numbered: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub entries: Vec<Entry>,
    pub tokens: Range<usize>,
    /// Whether it starts a line, and whether it ends one.
    pub leads: bool,
    pub closes: bool,
    /// Whether commas part its moves, as they do in notes.
    pub has_commas: bool,
}

impl Run {
    pub fn first_ply(&self) -> Option<usize> {
        let (before, entry) =
            self.entries.iter().enumerate().find(|(_, entry)| entry.ply.is_some())?;
        Some(entry.ply?.saturating_sub(before))
    }

    /// The ply after its last.
    pub fn end_ply(&self) -> Option<usize> {
        Some(self.entries.last()?.ply? + 1)
    }

    /// Reads a table with several blocks side by side down each block in turn.
    fn unfold_blocks(&mut self) {
        let plies: Vec<usize> = self.entries.iter().filter_map(|entry| entry.ply).collect();
        let mut sorted = plies.clone();
        sorted.sort_unstable();
        let descents = plies.windows(2).filter(|pair| pair[1] < pair[0]).count();
        if descents >= 2
            && plies.len() == self.entries.len()
            && sorted.windows(2).all(|pair| pair[0] + 1 == pair[1])
        {
            self.entries.sort_by_key(|entry| entry.ply);
        }
    }
}

/// The runs among `range` of the tokens. Brackets inside it are passed over.
pub(super) fn find(score: &Score, range: Range<usize>) -> Vec<Run> {
    let tokens = &score.tokens;
    let (mut runs, mut run) = (Vec::new(), Run::default());
    let mut number: Option<(usize, usize)> = None;
    let mut at = range.start;
    while at < range.end {
        match tokens[at].kind {
            Kind::Open(close) => at = close,
            Kind::Number(ply) => number = Some((ply, at)),
            Kind::Move(_) => {
                let (expected, numbered) = (run.end_ply(), number.take());
                // Old books repeat the number before Black's move, without dots.
                let ply = numbered
                    .map(|(ply, _)| {
                        ply + usize::from(
                            ply % 2 == 0
                                && expected == Some(ply + 1)
                                && run.entries.last().is_some_and(|last| last.is_numbered),
                        )
                    })
                    .or(expected);
                let start = numbered.map_or(at, |(_, token)| token);
                // A puzzle's number may stand before the first move of its solution.
                let label =
                    usize::from(start > range.start && ply < Some(2) && score.is_figure(start - 1));
                let leads = start - label == range.start || tokens[start - label - 1].is_break();
                let breaks_off = numbered.is_some()
                    && ply != expected
                    && (expected.is_some() && (ply == Some(0) || label == 1)
                        || leads && (!run.leads || run.has_commas));
                let changes_weight = run.entries.last().is_some_and(|last| {
                    score.is_bold(last.token) != score.is_bold(at)
                        && numbered.is_some()
                        && ply != expected
                });
                if breaks_off || changes_weight {
                    finish(score, &mut run, true, &mut runs);
                }
                if run.entries.is_empty() {
                    (run.tokens.start, run.leads) = (start, leads);
                } else {
                    run.has_commas |= tokens[start - 1].kind == Kind::Comma;
                }
                run.entries.push(Entry { token: at, ply, is_numbered: numbered.is_some() });
                run.tokens.end = at + 1;
            }
            // A lone character at the end of a printed line is a speck, or a misread "!" or "...".
            Kind::Word
                if score.is_print()
                    && tokens[at].span.len() == 1
                    && tokens.get(at + 1).is_none_or(Token::is_break) => {}
            Kind::Word | Kind::Paragraph | Kind::Result(_) | Kind::Tag(..) | Kind::Diagram
                if !run.entries.is_empty() =>
            {
                let closes = tokens[at].kind != Kind::Word
                    || tokens[run.tokens.end..at].iter().any(Token::is_break)
                    || score.announces_result(run.tokens.end - 1);
                finish(score, &mut run, closes, &mut runs);
            }
            _ => {}
        }
        at += 1;
    }
    finish(score, &mut run, true, &mut runs);
    runs
}

fn finish(score: &Score, open: &mut Run, closes: bool, runs: &mut Vec<Run>) {
    let mut run = Run { closes, ..std::mem::take(open) };
    // Under a table of moves, a line that goes on in prose is a note, even if it starts with a move.
    let tokens = &score.tokens;
    let mut breaks = run.tokens.clone().rev().filter(|&at| tokens[at].is_break());
    let note = breaks.next().filter(|&last| {
        let line_start = breaks
            .next()
            .map_or(tokens[run.tokens.start].span.start, |before| tokens[before].span.end);
        !closes
            && run.leads
            && run.entries[0].token < last
            && tokens[last].span.start - line_start < SHORT_LINE
    });
    let note = note.map(|last| {
        let mut entries =
            run.entries.split_off(run.entries.partition_point(|entry| entry.token < last));
        entries
            .iter_mut()
            .take_while(|entry| !entry.is_numbered)
            .for_each(|entry| entry.ply = None);
        let note = Run {
            entries,
            tokens: last + 1..run.tokens.end,
            leads: true,
            closes: false,
            has_commas: run.has_commas,
        };
        (run.closes, run.tokens.end) = (true, run.entries[run.entries.len() - 1].token + 1);
        note
    });
    run.unfold_blocks();
    runs.extend([Some(run), note].into_iter().flatten().filter(|run| !run.entries.is_empty()));
}
