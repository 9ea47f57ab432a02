//! Hangs comments, symbols and variations on the moves of a typed game.

use std::ops::Range;

use super::runs::{self, Run};
use super::score::{Entry, Score};
use super::solve::{self, Solved};
use super::token::Kind;
use super::{accounting, remarks};
use crate::chess::notation::Script;
use crate::chess::state::State;
use crate::finding::{Game, Line, Ply, Reason};

/// Variations nest no deeper; what lies below stays a comment. Each level takes four in JSON, of
/// which common parsers, and the store, read 128.
pub(crate) const DEEPEST: usize = 28;
/// A game reports so many leftovers at most. One is enough to make it `check`.
const MOST_REASONS: usize = 20;
const MAIN: usize = 0;

/// The main line or a variation, while the game is being put together.
struct Branch {
    line: Line,
    /// The position before each ply, and after the last.
    states: Vec<State>,
    /// The ply to which this is an alternative.
    parent: Place,
    depth: usize,
    /// Signs that stand before its first move, and belong to it.
    early_nags: Vec<u8>,
}

impl Branch {
    /// The index of the position before `ply`, if the branch passes through it.
    fn index_of(&self, ply: usize) -> Option<usize> {
        ply.checked_sub(self.states[0].ply()).filter(|&index| index < self.states.len())
    }
}

/// A position in a branch.
#[derive(Clone, Copy, Default)]
struct Place {
    branch: usize,
    /// How many of the branch's plies lie before it.
    passed: usize,
}

/// Where the text between two moves of a branch has got to.
struct Annotation {
    place: Place,
    /// The variation that the prose has last spoken of, which later moves may continue.
    topic: Option<usize>,
    /// The first token of the prose that has not been attached yet.
    prose_start: usize,
}

pub(super) struct Tree<'a> {
    score: &'a Score<'a>,
    script: Script<'a>,
    branches: Vec<Branch>,
    game: &'a mut Game,
    /// Whether the text is PGN with tags, in which scanmate's own remarks may stand.
    is_export: bool,
    /// The tokens before this one lie in brackets that have been reported already.
    reported_until: usize,
}

impl<'a> Tree<'a> {
    /// Gives `game` the main line `solved`, read from `entries`, with all that stands among the
    /// `tokens` around it.
    pub fn grow(
        score: &'a Score<'a>,
        solved: Solved<'a>,
        entries: &[Entry],
        tokens: Range<usize>,
        game: &'a mut Game,
    ) {
        let is_export = !game.tags.is_empty();
        let mut tree = Self {
            score,
            script: solved.script,
            branches: Vec::new(),
            game,
            is_export,
            reported_until: 0,
        };
        tree.add_branch(solved.states[0].clone(), Place::default());
        tree.extend(MAIN, solved, entries, tokens);
        // Each branch is younger than its parent, so it is complete when its turn comes.
        while let Some(Branch { mut line, parent, early_nags, .. }) = tree.branches.pop() {
            if let Some(first) = line.moves.first_mut() {
                first.nags.splice(..0, early_nags);
            }
            match tree.branches.get_mut(parent.branch) {
                Some(branch) => branch.line.moves[parent.passed].variations.insert(0, line),
                None => {
                    tree.game.comment = line.comment;
                    tree.game.moves = line.moves;
                }
            }
        }
    }

    fn add_branch(&mut self, start: State, parent: Place) -> usize {
        let depth = self.branches.get(parent.branch).map_or(0, |parent| parent.depth + 1);
        self.branches.push(Branch {
            line: Line::default(),
            states: vec![start],
            parent,
            depth,
            early_nags: Vec::new(),
        });
        self.branches.len() - 1
    }

    /// Appends the moves of `solved` to a branch, and annotates them.
    fn extend(&mut self, branch: usize, solved: Solved, entries: &[Entry], tokens: Range<usize>) {
        let Branch { line, states, .. } = &mut self.branches[branch];
        let mut place = Place { branch, passed: line.moves.len() };
        // The token of each written ply, and the ply's index in the branch.
        let slots = solved.slots.iter().zip(place.passed..);
        let mut written: Vec<(usize, usize)> =
            slots.filter_map(|(&slot, index)| Some((entries[slot?].token, index))).collect();
        written.sort_unstable();
        if line.moves.is_empty() {
            (line.moves, *states) = (solved.plies, solved.states);
        } else {
            line.moves.extend(solved.plies);
            states.extend(solved.states.into_iter().skip(1));
        }
        let mut from = tokens.start;
        for (token, index) in written {
            let before = self.score.tokens[from..token].iter().rev();
            let numbers = before
                .take_while(|token| token.is_break() || matches!(token.kind, Kind::Number(_)));
            self.annotate(place, from..token - numbers.count());
            from = token + 1;
            place.passed = index + 1;
        }
        self.annotate(place, from..tokens.end.max(from));
    }

    fn ply_before(&mut self, place: Place) -> Option<&mut Ply> {
        self.branches[place.branch].line.moves.get_mut(place.passed.checked_sub(1)?)
    }

    /// Attaches what stands between two moves of a branch.
    fn annotate(&mut self, place: Place, range: Range<usize>) {
        let tokens = &self.score.tokens;
        if tokens[range.clone()].iter().all(|token| token.is_break() || token.kind == Kind::Comma) {
            return;
        }
        let runs = runs::find(self.score, range.clone());
        let mut runs = runs.iter().filter(|run| run.first_ply().is_some()).peekable();
        let mut annotation = Annotation { place, topic: None, prose_start: range.start };
        let mut at = range.start;
        while at < range.end {
            let mut next = at + 1;
            let is_attached = match &tokens[at].kind {
                &Kind::Nag(nag) if annotation.prose_start == at => {
                    self.add_nag(place, nag);
                    true
                }
                Kind::Comment(span) => {
                    self.end_prose(&mut annotation, at);
                    self.explicit_comment(place, &self.score.phrase(span.clone()));
                    true
                }
                Kind::UnclosedBrace => {
                    self.report(Reason::UnclosedComment);
                    true
                }
                &Kind::Open(close) => {
                    next = close + 1;
                    self.bracket(&annotation, at + 1..close)
                }
                Kind::Result(_) => at + 1 == range.end,
                Kind::Tag(..) => true,
                _ => runs.next_if(|run| run.tokens.start <= at).is_some_and(|run| {
                    next = run.tokens.end.max(next);
                    next += tokens[next..range.end]
                        .iter()
                        .take_while(|token| matches!(token.kind, Kind::Nag(_)))
                        .count();
                    self.variation_in_prose(&mut annotation, run, at..next)
                }),
            };
            if is_attached {
                self.end_prose(&mut annotation, at);
                annotation.prose_start = next;
            }
            at = next;
        }
        self.end_prose(&mut annotation, range.end);
    }

    fn add_nag(&mut self, place: Place, nag: u8) {
        match self.ply_before(place) {
            Some(ply) => ply.nags.push(nag),
            None => self.branches[place.branch].early_nags.push(nag),
        }
    }

    fn explicit_comment(&mut self, place: Place, text: &str) {
        let is_remark = self.is_export
            && match self.ply_before(place) {
                Some(ply) => remarks::read_on_ply(text, ply),
                None => place.branch == MAIN && remarks::read_on_game(text, self.game),
            };
        if !is_remark {
            self.comment(place, if text == "(=)" { "Draw offered." } else { text });
        }
    }

    fn comment(&mut self, place: Place, text: &str) {
        let line = &mut self.branches[place.branch].line;
        let comment = match place.passed.checked_sub(1) {
            Some(index) => &mut line.moves[index].comment,
            None => &mut line.comment,
        };
        if !comment.is_empty() && !text.is_empty() {
            comment.push(' ');
        }
        comment.push_str(text);
    }

    /// Keeps `text` as a comment, unless it is only the punctuation that the moves leave behind.
    fn prose(&mut self, place: Place, text: &str) {
        if text.chars().any(|symbol| symbol.is_alphanumeric() || symbol == '=') {
            self.comment(place, text);
        }
    }

    /// Takes the prose that ends before the token `end`, and reports any chess that is left in it.
    fn take_prose(&mut self, annotation: &mut Annotation, end: usize) -> String {
        let tokens = std::mem::replace(&mut annotation.prose_start, end)..end;
        if tokens.is_empty() {
            return self.score.passage(tokens);
        }
        let Place { branch, passed } = annotation.place;
        let next_ply = if branch == MAIN && passed == 0 {
            0
        } else {
            self.branches[branch].states[passed].ply()
        };
        let unreported = tokens.start.max(self.reported_until)..end;
        if let Some(leftover) = accounting::first_leftover(self.score, unreported, next_ply) {
            let is_numbered = leftover > tokens.start
                && matches!(self.score.tokens[leftover - 1].kind, Kind::Number(_));
            self.report(Reason::UnattachedMoves {
                written: self.score.excerpt(leftover - usize::from(is_numbered)..end),
            });
        }
        self.score.passage(tokens)
    }

    fn end_prose(&mut self, annotation: &mut Annotation, end: usize) {
        let text = self.take_prose(annotation, end);
        let end_of =
            |branch: usize| Place { branch, passed: self.branches[branch].line.moves.len() };
        self.prose(annotation.topic.map_or(annotation.place, end_of), &text);
    }

    /// Attaches a run that stands in the prose at `tokens`; `false` if it cannot be played.
    fn variation_in_prose(
        &mut self,
        annotation: &mut Annotation,
        run: &Run,
        tokens: Range<usize>,
    ) -> bool {
        let Some(start) = self.variation(annotation, run, run.tokens.start..tokens.end) else {
            return false;
        };
        // The sentence that leads up to a variation belongs to it.
        let text = self.take_prose(annotation, tokens.start);
        let (earlier, lead_in) = text.split_at(text.rfind(". ").map_or(0, |stop| stop + 2));
        let goes_on = annotation.topic == Some(start.branch);
        self.prose(if goes_on { start } else { annotation.place }, earlier.trim_end());
        self.prose(start, lead_in);
        annotation.topic = Some(start.branch);
        true
    }

    /// Attaches the variation in a bracket; `false` if it holds none that can be played.
    fn bracket(&mut self, annotation: &Annotation, tokens: Range<usize>) -> bool {
        let score = self.score;
        let runs = runs::find(score, tokens.clone());
        let is_bare =
            |run: &Run| score.is_prose_free(tokens.start..run.tokens.start) && run.ends_line;
        let Some(index) = runs.iter().position(|run| run.first_ply().is_some() || is_bare(run))
        else {
            return false;
        };
        if self.branches[annotation.place.branch].depth >= DEEPEST {
            self.report(Reason::NestedTooDeep { limit: DEEPEST });
            self.reported_until = tokens.end;
            return false;
        }
        // The variation goes on through later runs for as long as their numbers follow on.
        let first = &runs[index];
        let mut whole = first.clone();
        for run in &runs[index + 1..] {
            let is_unbroken = run.first_ply().is_none()
                && score.is_prose_free(whole.tokens.end..run.tokens.start);
            if run.first_ply() == whole.end_ply() || is_unbroken {
                whole.entries.extend(&run.entries);
                whole.tokens.end = run.tokens.end;
            }
        }
        let is_longer = whole.entries.len() > first.entries.len();
        let is_attached = self.variation(annotation, &whole, tokens.clone()).is_some()
            || is_longer && self.variation(annotation, first, tokens.clone()).is_some();
        if !is_attached && is_bare(first) && annotation.prose_start + 1 == tokens.start {
            self.report(Reason::IllegalVariation { written: score.excerpt(tokens.clone()) });
            self.reported_until = tokens.end;
        }
        is_attached
    }

    /// Hangs `run` where it is legal, and gives the place before its first move.
    fn variation(
        &mut self,
        annotation: &Annotation,
        run: &Run,
        tokens: Range<usize>,
    ) -> Option<Place> {
        let words = self.score.words(&run.entries);
        let mut places = self.candidate_places(annotation, run.first_ply()).into_iter();
        let (place, solved) = places.find_map(|place| {
            let branch = &self.branches[place.branch];
            let start = branch.states.get(place.passed).filter(|_| branch.depth < DEEPEST)?;
            Some((place, solve::variation(&words, start, self.script)?))
        })?;
        let Branch { line, states, .. } = &self.branches[place.branch];
        let start = if place.passed < line.moves.len() {
            Place { branch: self.add_branch(states[place.passed].clone(), place), passed: 0 }
        } else if Some(place.branch) == annotation.topic {
            place
        } else {
            self.repeat_last_move(place)?
        };
        self.extend(start.branch, solved, &run.entries, tokens);
        Some(start)
    }

    /// Where a variation that starts with `ply` may hang, likeliest first: in place of the last move,
    /// in the variation just spoken of, or further up the tree.
    fn candidate_places(&self, annotation: &Annotation, ply: Option<usize>) -> Vec<Place> {
        let Annotation { place, topic, .. } = *annotation;
        let last_move = place.passed.checked_sub(1).map(|passed| Place { passed, ..place });
        let Some(ply) = ply else { return last_move.into_iter().chain([place]).collect() };
        let own = self.branches[place.branch].index_of(ply);
        let mut places = Vec::from_iter(last_move.filter(|last| own == Some(last.passed)));
        for first in topic.into_iter().chain([place.branch]) {
            let parent =
                |&branch: &usize| (branch != MAIN).then(|| self.branches[branch].parent.branch);
            for branch in std::iter::successors(Some(first), parent) {
                places.extend(
                    self.branches[branch].index_of(ply).map(|passed| Place { branch, passed }),
                );
            }
        }
        places
    }

    /// PGN has no variation after a line's `end`, so its last move is repeated to carry one.
    fn repeat_last_move(&mut self, end: Place) -> Option<Place> {
        let last = Place { passed: end.passed.checked_sub(1)?, ..end };
        let Branch { line, states, .. } = &self.branches[end.branch];
        let Ply { san, status, confidence, .. } = line.moves[last.passed];
        let after = states[end.passed].clone();
        let branch = self.add_branch(states[last.passed].clone(), last);
        self.branches[branch].line.moves.push(Ply::new(san, status, confidence, Vec::new()));
        self.branches[branch].states.push(after);
        Some(Place { branch, passed: 1 })
    }

    fn report(&mut self, reason: Reason) {
        if self.game.reasons.len() < MOST_REASONS && !self.game.reasons.contains(&reason) {
            self.game.reasons.push(reason);
        }
    }
}
