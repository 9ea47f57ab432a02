//! Hangs comments, symbols and variations on the moves of a game.

use std::ops::Range;

use super::runs::{self, Entry, Run};
use super::solve::{self, Solved};
use super::token::Kind;
use super::{Score, chain};
use crate::chess::notation::Script;
use crate::chess::state::State;
use crate::finding::Reason;
use crate::finding::{Line, Ply};

/// Variations nest no deeper; what lies below stays a comment. Each level takes four in JSON, of
/// which common parsers, and the store, read 128.
pub(super) const DEEPEST: usize = 28;

/// The main line or a variation, while the game is being put together.
struct Branch {
    line: Line,
    /// The position before each ply, and after the last.
    states: Vec<State>,
    /// The branch, and the ply of it, to which this is an alternative.
    parent: (usize, usize),
    depth: usize,
}

impl Branch {
    /// The index of the position before `ply`, if the branch passes through it.
    fn index_of(&self, ply: usize) -> Option<usize> {
        ply.checked_sub(self.states[0].ply()).filter(|&index| index < self.states.len())
    }
}

/// A branch, and how many of its plies have been passed.
type Place = (usize, usize);

pub(super) struct Tree<'s, 'a> {
    score: &'s Score<'s>,
    script: Script<'a>,
    branches: Vec<Branch>,
    notes: Vec<Reason>,
}

impl<'s, 'a> Tree<'s, 'a> {
    /// The main line `solved`, read from `entries`, with all that stands among the `tokens` around it.
    pub fn grow(
        score: &'s Score<'s>,
        solved: Solved<'a>,
        entries: &[Entry],
        tokens: Range<usize>,
    ) -> (Line, Vec<Reason>) {
        let mut tree =
            Self { score, script: solved.script, branches: Vec::new(), notes: Vec::new() };
        let main = tree.branch(solved.states[0].clone(), (0, 0));
        tree.extend(main, solved, entries, tokens);
        while tree.branches.len() > 1 {
            let Some(Branch { line, parent: (parent, index), .. }) = tree.branches.pop() else {
                break;
            };
            tree.branches[parent].line.moves[index].variations.insert(0, line);
        }
        (tree.branches.pop().map(|main| main.line).unwrap_or_default(), tree.notes)
    }

    fn branch(&mut self, start: State, parent: Place) -> usize {
        let depth = self.branches.get(parent.0).map_or(0, |parent| parent.depth + 1);
        self.branches.push(Branch { line: Line::default(), states: vec![start], parent, depth });
        self.branches.len() - 1
    }

    /// Appends the moves of `solved` to a branch, and annotates them.
    fn extend(&mut self, branch: usize, solved: Solved, entries: &[Entry], tokens: Range<usize>) {
        let Branch { line, states, .. } = &mut self.branches[branch];
        let (mut from, mut passed) = (tokens.start, line.moves.len());
        let mut anchors: Vec<(usize, usize)> = solved
            .slots
            .iter()
            .zip(passed..)
            .filter_map(|(slot, index)| Some((entries[(*slot)?].token, index)))
            .collect();
        line.moves.extend(solved.plies);
        states.extend(solved.states.into_iter().skip(1));
        anchors.iter().for_each(|&(token, index)| {
            self.score.locate(token, &mut line.moves[index], branch == 0)
        });
        anchors.sort_unstable();
        for (token, index) in anchors {
            let numbers = self.score.tokens[from..token]
                .iter()
                .rev()
                .take_while(|token| token.is_break() || matches!(token.kind, Kind::Number(_)))
                .count();
            self.annotate((branch, passed), from..token - numbers);
            (from, passed) = (token + 1, index + 1);
        }
        self.annotate((branch, passed), from..tokens.end.max(from));
    }

    fn ply(&mut self, (branch, passed): Place) -> Option<&mut Ply> {
        self.branches[branch].line.moves.get_mut(passed.checked_sub(1)?)
    }

    fn comment(&mut self, place: Place, text: &str) {
        if !text.chars().any(|symbol| symbol.is_alphanumeric() || symbol == '=') {
            return;
        }
        let line = &mut self.branches[place.0].line;
        let comment = place
            .1
            .checked_sub(1)
            .map_or(&mut line.comment, |index| &mut line.moves[index].comment);
        comment.extend((!comment.is_empty()).then_some(' '));
        comment.push_str(if text == "(=)" { "Draw offered." } else { text });
    }

    /// Attaches what stands between two moves of a branch.
    fn annotate(&mut self, place: Place, range: Range<usize>) {
        let score = self.score;
        if score.tokens[range.clone()]
            .iter()
            .all(|token| token.is_break() || token.kind == Kind::Comma)
        {
            return;
        }
        let mut runs = runs::find(score, range.clone())
            .into_iter()
            .filter(|run| run.first_ply().is_some())
            .peekable();
        // The variation that the prose has last spoken of, which later moves may continue.
        let mut topic: Option<usize> = None;
        let (mut at, mut prose) = (range.start, range.start);
        while at < range.end {
            let mut next = at + 1;
            let mut said = String::new();
            let is_structure = match &score.tokens[at].kind {
                Kind::Nag(nag) if prose == at => {
                    self.ply(place).map(|ply| ply.nags.push(*nag)).is_some()
                }
                Kind::Comment(span) => {
                    said = score.phrase(span.clone());
                    true
                }
                &Kind::Open(close) => {
                    next = close + 1;
                    self.bracket(place, topic, at + 1..close)
                }
                Kind::Result(_) if at + 1 == range.end => true,
                Kind::Tag(..) | Kind::Diagram => true,
                _ => runs.next_if(|run| run.tokens.start <= at).is_some_and(|run| {
                    next = run.tokens.end.max(next);
                    next += score.tokens[next..range.end]
                        .iter()
                        .take_while(|token| matches!(token.kind, Kind::Nag(_)))
                        .count();
                    let Some(start) = self.variation(place, topic, &run, run.tokens.start..next)
                    else {
                        return false;
                    };
                    // The sentence that leads up to a variation belongs to it.
                    let words = score.passage(std::mem::replace(&mut prose, at)..at);
                    let (earlier, lead) =
                        words.split_at(words.rfind(". ").map_or(0, |stop| stop + 2));
                    self.comment(
                        if topic == Some(start.0) { start } else { place },
                        earlier.trim_end(),
                    );
                    self.comment(start, lead);
                    topic = Some(start.0);
                    true
                }),
            };
            if is_structure {
                self.prose(place, topic, prose..at);
                self.comment(place, &said);
                prose = next;
            }
            at = next;
        }
        self.prose(place, topic, prose..range.end);
    }

    fn prose(&mut self, place: Place, topic: Option<usize>, tokens: Range<usize>) {
        let place = topic.map_or(place, |branch| (branch, self.branches[branch].line.moves.len()));
        self.comment(place, &self.score.passage(tokens));
    }

    /// Attaches the variation in a bracket; `false` if it holds none that can be played.
    fn bracket(&mut self, place: Place, topic: Option<usize>, tokens: Range<usize>) -> bool {
        let runs = runs::find(self.score, tokens.clone());
        let is_bare =
            |run: &Run| self.score.prose_free(tokens.start..run.tokens.start) && run.closes;
        let Some(first) = runs.iter().position(|run| run.first_ply().is_some() || is_bare(run))
        else {
            return false;
        };
        if self.branches[place.0].depth >= DEEPEST {
            self.note(Reason::NestedTooDeep { limit: DEEPEST });
            return false;
        }
        // The variation goes on through later runs for as long as their numbers follow on.
        let mut whole = runs[first].clone();
        for run in &runs[first + 1..] {
            if run.first_ply() == whole.end_ply()
                || (run.first_ply().is_none()
                    && self.score.prose_free(whole.tokens.end..run.tokens.start))
            {
                whole.entries.extend(&run.entries);
                whole.tokens.end = run.tokens.end;
            }
        }
        let attached = self.variation(place, topic, &whole, tokens.clone()).or_else(|| {
            (whole.entries.len() > runs[first].entries.len())
                .then(|| self.variation(place, topic, &runs[first], tokens.clone()))?
        });
        if attached.is_none() && is_bare(&runs[first]) && !self.score.is_print() {
            self.note(Reason::IllegalVariation { written: self.score.excerpt(tokens) });
        }
        attached.is_some()
    }

    /// Hangs `run` where it is legal: in the variation just spoken of, or else further up the tree.
    /// Gives the place before its first move.
    fn variation(
        &mut self,
        (branch, passed): Place,
        topic: Option<usize>,
        run: &Run,
        tokens: Range<usize>,
    ) -> Option<Place> {
        let words = self.score.words(&run.entries);
        let ancestors = |from: usize| {
            std::iter::successors(Some(from), |&at| (at != 0).then(|| self.branches[at].parent.0))
        };
        let places: Vec<Place> = match run.first_ply() {
            Some(ply) => {
                let own = self.branches[branch]
                    .index_of(ply)
                    .filter(|&index| index + 1 == passed)
                    .map(|index| (branch, index));
                let anywhere = topic
                    .into_iter()
                    .chain([branch])
                    .flat_map(ancestors)
                    .filter_map(|at| Some((at, self.branches[at].index_of(ply)?)));
                own.into_iter().chain(anywhere).collect()
            }
            None => passed
                .checked_sub(1)
                .map(|index| (branch, index))
                .into_iter()
                .chain([(branch, passed)])
                .collect(),
        };
        let found = places
            .into_iter()
            .filter(|&(at, _)| self.branches[at].depth < DEEPEST)
            .find_map(|(at, index)| {
                Some((
                    (at, index),
                    solve::variation(&words, &self.branches[at].states[index], self.script)?,
                ))
            });
        let Some(((at, index), solved)) = found else {
            let is_displayed = run.entries.len() > 1 && chain::is_set_apart(self.score, run);
            if (self.score.is_print() || is_displayed) && run.first_ply().is_some() {
                self.note(Reason::UnattachedMoves {
                    written: self.score.excerpt(run.tokens.clone()),
                });
            }
            return None;
        };
        let Branch { line, states, .. } = &self.branches[at];
        let start = if index < line.moves.len() {
            (self.branch(states[index].clone(), (at, index)), 0)
        } else if Some(at) == topic {
            (at, index)
        } else {
            // PGN has no variation after a line's end, so the last move is repeated to carry it.
            let last = index.checked_sub(1)?;
            let Ply { san, status, confidence, .. } = line.moves[last];
            let (before, after) = (states[last].clone(), states[index].clone());
            let new = self.branch(before, (at, last));
            self.branches[new].line.moves.push(Ply::new(san, status, confidence, Vec::new()));
            self.branches[new].states.push(after);
            (new, 1)
        };
        self.extend(start.0, solved, &run.entries, tokens);
        Some(start)
    }

    fn note(&mut self, note: Reason) {
        if self.notes.last() != Some(&note) {
            self.notes.push(note);
        }
    }
}
