//! One game's moves as a tree, and as the lines of a finding.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shakmaty::Position;
use shakmaty::san::{San, SanPlus};

use super::node::Node;
use super::placement::{Part, Placement};
use crate::finding::{Line, Ply, Status};
use crate::read::text::DEEPEST;

/// A position of the tree, and the move that led to it. Entry 0 is the start.
pub(super) struct Entry {
    pub node: Rc<Node>,
    parent: usize,
    /// In the order in which they are printed.
    children: Vec<usize>,
    is_main: bool,
    /// The word that the move was read from; `None` for a ply that is not printed.
    pub word: Option<usize>,
    /// The words that lead up to the move, if it opens a variation.
    pub lead_in: String,
    pub ply: Ply,
}

pub(super) struct Tree {
    pub entries: Vec<Entry>,
    /// The entry of each placement.
    pub placed: Vec<usize>,
    by_node: FxHashMap<*const Node, usize>,
}

impl Tree {
    pub fn new(placements: &[Placement]) -> Self {
        let mut tree =
            Self { entries: Vec::new(), placed: Vec::new(), by_node: FxHashMap::default() };
        for placement in placements {
            let index = tree.entry_of(&placement.node);
            tree.placed.push(index);
            let entry = &mut tree.entries[index];
            if entry.word.is_none() || placement.part == Part::Main {
                entry.word = Some(placement.word);
                entry.ply.status = Status::sure_if(!placement.is_repair && !placement.is_ambiguous);
                entry.ply.confidence = if entry.ply.status == Status::Sure { 1.0 } else { 0.5 };
            }
            if placement.part == Part::Main {
                tree.mark_main(index);
            }
        }
        tree
    }

    fn entry_of(&mut self, node: &Rc<Node>) -> usize {
        if let Some(&index) = self.by_node.get(&Rc::as_ptr(node)) {
            return index;
        }
        let parent = node.parent.as_ref().map(|parent| self.entry_of(parent));
        let siblings = parent.map_or(&[][..], |parent| &self.entries[parent].children);
        let same =
            siblings.iter().find(|&&sibling| self.entries[sibling].node.played == node.played);
        let index = same.copied().unwrap_or_else(|| self.add(node, parent));
        self.by_node.insert(Rc::as_ptr(node), index);
        index
    }

    fn add(&mut self, node: &Rc<Node>, parent: Option<usize>) -> usize {
        let ply = match (node.played, &node.parent) {
            (Some(played), Some(before)) => {
                let san = SanPlus::from_move(before.state.position.clone(), played);
                Ply::new(san, Status::Check, 0.1, Vec::new())
            }
            _ => Ply::new(SanPlus { san: San::Null, suffix: None }, Status::Sure, 1.0, Vec::new()),
        };
        let index = self.entries.len();
        self.entries.push(Entry {
            node: node.clone(),
            parent: parent.unwrap_or(0),
            children: Vec::new(),
            is_main: parent.is_none(),
            word: None,
            lead_in: String::new(),
            ply,
        });
        if let Some(parent) = parent {
            self.entries[parent].children.push(index);
        }
        index
    }

    fn mark_main(&mut self, mut index: usize) {
        while !self.entries[index].is_main {
            self.entries[index].is_main = true;
            index = self.entries[index].parent;
        }
    }

    /// The words of the moves that are played from the position of `index`.
    pub fn words_after(&self, index: usize) -> impl Iterator<Item = usize> {
        self.entries[index].children.iter().filter_map(|&child| self.entries[child].word)
    }

    /// Adds the first variation after the main line's end to that line, as far as its words are
    /// meant as moves.
    pub fn promote_first_line(&mut self, is_meant: impl Fn(usize) -> bool) {
        let mut index = self.main_line().last().copied().unwrap_or(0);
        while let Some(&child) = self.entries[index].children.first() {
            let Entry { node, word, .. } = &self.entries[child];
            if node.played.is_none() || index > 0 && !word.is_some_and(&is_meant) {
                break;
            }
            index = child;
        }
        self.mark_main(index);
    }

    /// The entry that goes on with the line of `index`.
    fn next(&self, index: usize) -> Option<usize> {
        let Entry { children, is_main, .. } = &self.entries[index];
        let is_move = |child: &&usize| self.entries[**child].node.played.is_some();
        if *is_main {
            children.iter().copied().find(|&child| self.entries[child].is_main)
        } else {
            children.iter().find(is_move).or(children.first()).copied()
        }
    }

    /// The entries of the main line's moves.
    pub fn main_line(&self) -> Vec<usize> {
        std::iter::successors(self.next(0), |&index| self.next(index)).collect()
    }

    /// The first entry of the variation that the move of `index` opens, if it opens one.
    pub fn opened_by(&self, index: usize) -> Option<usize> {
        let parent = self.entries[index].parent;
        if parent != 0
            && self.entries[parent].node.played.is_none()
            && self.next(parent) == Some(index)
        {
            return Some(parent);
        }
        (self.next(parent) != Some(index)).then_some(index)
    }

    /// The entry whose position has the pieces of `board`, the main line's first.
    pub fn showing(&self, is_shown: impl Fn(&shakmaty::Board) -> bool) -> Option<usize> {
        let all = (0..self.entries.len())
            .filter(|&index| is_shown(self.entries[index].node.state.position.board()));
        all.min_by_key(|&index| !self.entries[index].is_main)
    }

    /// The main line with its variations, and whether some were nested too deep to be kept as such.
    pub fn lines(&self) -> (Vec<Ply>, bool) {
        let mut is_too_deep = false;
        let moves =
            self.next(0).map_or(Vec::new(), |first| self.line(first, 0, &mut is_too_deep).moves);
        (moves, is_too_deep)
    }

    fn line(&self, first: usize, depth: usize, is_too_deep: &mut bool) -> Line {
        let mut line = Line { comment: self.entries[first].lead_in.clone(), moves: Vec::new() };
        for index in std::iter::successors(Some(first), |&index| self.next(index)) {
            let Entry { parent, children, ply, .. } = &self.entries[index];
            let mut ply = ply.clone();
            let mut others: Vec<usize> = Vec::new();
            if self.next(*parent) == Some(index) {
                others
                    .extend(self.entries[*parent].children.iter().filter(|&&other| other != index));
            }
            let after_the_end = if self.next(index).is_none() { &children[..] } else { &[] };
            for &other in others.iter().chain(after_the_end) {
                if depth == DEEPEST {
                    *is_too_deep = true;
                    ply.comment =
                        format!("{} ({})", ply.comment, self.as_text(other)).trim_start().into();
                    continue;
                }
                let mut variation = self.line(other, depth + 1, is_too_deep);
                // PGN has no variation after a line's end, so the last move is repeated to carry it.
                if after_the_end.contains(&other) {
                    let mut repeated = Ply::new(ply.san, ply.status, ply.confidence, Vec::new());
                    repeated.comment = std::mem::take(&mut variation.comment);
                    variation.moves.insert(0, repeated);
                }
                ply.variations.push(variation);
            }
            line.moves.push(ply);
        }
        line
    }

    fn as_text(&self, first: usize) -> String {
        let line = std::iter::successors(Some(first), |&index| self.next(index));
        line.map(|index| self.entries[index].ply.san.to_string()).collect::<Vec<_>>().join(" ")
    }
}
