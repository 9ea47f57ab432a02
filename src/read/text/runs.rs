//! Groups tokens into runs: stretches of moves that no prose interrupts.

use std::ops::Range;

use super::score::{Entry, Score};
use super::token::{Kind, Token};

/// A line of a table is shorter than this; wrapped text is longer.
const SHORT_LINE: usize = 50;

#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    pub entries: Vec<Entry>,
    pub tokens: Range<usize>,
    pub starts_line: bool,
    pub ends_line: bool,
    /// Whether commas part its moves, as they do in notes.
    pub has_commas: bool,
}

impl Run {
    pub fn first_ply(&self) -> Option<usize> {
        let before = self.entries.iter().position(|entry| entry.ply.is_some())?;
        Some(self.entries[before].ply?.saturating_sub(before))
    }

    /// The ply after its last.
    pub fn end_ply(&self) -> Option<usize> {
        Some(self.entries.last()?.ply? + 1)
    }

    /// Whether it stands alone on its lines, as a main line usually does.
    pub fn is_displayed(&self) -> bool {
        self.starts_line && self.ends_line && !self.has_commas
    }

    /// Reads a table with several blocks side by side down each block in turn.
    fn unfold_blocks(&mut self) {
        let mut plies: Vec<usize> = self.entries.iter().filter_map(|entry| entry.ply).collect();
        let descents = plies.windows(2).filter(|pair| pair[1] < pair[0]).count();
        if descents < 2 || plies.len() < self.entries.len() {
            return;
        }
        plies.sort_unstable();
        if plies.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            self.entries.sort_by_key(|entry| entry.ply);
        }
    }
}

/// A move number that waits for its move.
#[derive(Clone, Copy)]
struct Number {
    ply: usize,
    token: usize,
}

struct Finder<'a> {
    score: &'a Score<'a>,
    first_token: usize,
    runs: Vec<Run>,
    open: Run,
}

/// The runs among `range` of the tokens. Brackets inside it are passed over.
pub(super) fn find(score: &Score, range: Range<usize>) -> Vec<Run> {
    let tokens = &score.tokens;
    let mut finder =
        Finder { score, first_token: range.start, runs: Vec::new(), open: Run::default() };
    let mut number = None;
    let mut at = range.start;
    while at < range.end {
        match tokens[at].kind {
            Kind::Open(close) => at = close,
            Kind::Number(ply) => number = Some(Number { ply, token: at }),
            Kind::Move(_) => finder.add_move(at, number.take()),
            Kind::Word
            | Kind::LoneNumber(_)
            | Kind::Paragraph
            | Kind::Result(_)
            | Kind::Tag(..)
                if !finder.open.entries.is_empty() =>
            {
                let end = finder.open.tokens.end;
                let ends_line = !tokens[at].is_prose()
                    || tokens[end..at].iter().any(Token::is_break)
                    || score.announces_result(end - 1);
                finder.finish_run(ends_line);
            }
            _ => {}
        }
        at += 1;
    }
    finder.finish_run(true);
    finder.runs
}

impl Finder<'_> {
    fn add_move(&mut self, token: usize, number: Option<Number>) {
        let (score, run) = (self.score, &self.open);
        let expected = run.end_ply();
        let ply = match number {
            // Old books repeat the number before Black's move, without dots.
            Some(Number { ply, .. })
                if ply.is_multiple_of(2)
                    && expected == Some(ply + 1)
                    && run.entries.last().is_some_and(|last| last.is_numbered) =>
            {
                expected
            }
            Some(number) => Some(number.ply),
            None => expected,
        };
        let start = number.map_or(token, |number| number.token);
        // A puzzle's number may stand before the first move of its solution.
        let has_label = start > self.first_token && ply < Some(2) && score.is_figure(start - 1);
        let line_start = start - usize::from(has_label);
        let starts_line = line_start == self.first_token || score.tokens[line_start - 1].is_break();
        let starts_game = expected.is_some() && (ply == Some(0) || has_label);
        let leaves_note = starts_line && (!run.starts_line || run.has_commas);
        if number.is_some() && ply != expected && (starts_game || leaves_note) {
            self.finish_run(true);
        }
        let run = &mut self.open;
        if run.entries.is_empty() {
            run.tokens.start = start;
            run.starts_line = starts_line;
        } else if score.tokens[start - 1].kind == Kind::Comma {
            run.has_commas = true;
        }
        run.entries.push(Entry { token, ply, is_numbered: number.is_some() });
        run.tokens.end = token + 1;
    }

    fn finish_run(&mut self, ends_line: bool) {
        let mut run = Run { ends_line, ..std::mem::take(&mut self.open) };
        if run.entries.is_empty() {
            return;
        }
        let note =
            self.note_under_table(&run).map(|line_break| split_off_note(&mut run, line_break));
        run.unfold_blocks();
        self.runs.push(run);
        self.runs.extend(note.filter(|note| !note.entries.is_empty()));
    }

    /// Under a table of moves, a line that goes on in prose is a note, even if it starts with a
    /// move. Gives the line break before such a note.
    fn note_under_table(&self, run: &Run) -> Option<usize> {
        let tokens = &self.score.tokens;
        if run.ends_line || !run.starts_line {
            return None;
        }
        let mut breaks = run.tokens.clone().rev().filter(|&at| tokens[at].is_break());
        let last = breaks.next()?;
        let line_start = match breaks.next() {
            Some(before) => tokens[before].span.end,
            None => tokens[run.tokens.start].span.start,
        };
        (run.entries[0].token < last && tokens[last].span.start - line_start < SHORT_LINE)
            .then_some(last)
    }
}

fn split_off_note(run: &mut Run, line_break: usize) -> Run {
    let mut entries =
        run.entries.split_off(run.entries.partition_point(|entry| entry.token < line_break));
    for entry in entries.iter_mut().take_while(|entry| !entry.is_numbered) {
        entry.ply = None;
    }
    let tokens = line_break + 1..run.tokens.end;
    run.ends_line = true;
    run.tokens.end = run.entries[run.entries.len() - 1].token + 1;
    Run { entries, tokens, starts_line: true, ends_line: false, has_commas: run.has_commas }
}
