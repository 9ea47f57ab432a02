//! Scores many spellings on one lattice, sharing the work on their common beginnings.

use rustc_hash::FxHashMap;

use super::stray::StrayInk;
use crate::nn::ctc::{Alphabet, Class, Lattice, Prefix};

/// A beginning that is less likely than this is not continued. Lower is slower, and finds no more.
const NEGLIGIBLE: f64 = 3e-8;
/// Below this, only the usual ending of a spelling is scored, and none of the rarer ones.
const FAINT: f64 = 1e-4;

/// What may follow a move that gives no check, with its weight. The usual ending comes first.
const AFTER_A_QUIET_MOVE: [(&str, f64); 8] = [
    ("", 1.0),
    ("!", 0.1),
    ("?", 0.1),
    (".", 0.1),
    (":", 0.05),
    ("(=)", 0.1),
    ("=", 0.05),
    ("ep", 0.02),
];
/// The same for a check.
const AFTER_A_CHECK: [(&str, f64); 8] = [
    ("+", 1.0),
    ("#", 0.5),
    ("++", 0.3),
    ("ch", 0.3),
    ("t", 0.2),
    ("x", 0.05),
    ("+!", 0.1),
    ("mate", 0.1),
];

/// The probability that a spelling is written: with no sign after it, and with a check sign.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Endings {
    pub plain: f32,
    pub check: f32,
}

impl Endings {
    pub fn total(self) -> f32 {
        self.plain + self.check
    }
}

struct Suffix {
    classes: Vec<Class>,
    weight: f64,
}

/// What may follow a move, as classes of one alphabet.
pub(super) struct Suffixes {
    plain: [Suffix; 8],
    check: [Suffix; 8],
}

impl Suffixes {
    pub fn new(alphabet: &Alphabet) -> Self {
        let encode = |(text, weight)| Suffix { classes: alphabet.encode(text), weight };
        Self { plain: AFTER_A_QUIET_MOVE.map(encode), check: AFTER_A_CHECK.map(encode) }
    }
}

/// An index into a trie's nodes.
type NodeId = u32;
const ROOT: NodeId = 0;

struct Node {
    prefix: Prefix,
    /// Known once the prefix has been scored as a whole move.
    endings: Option<Endings>,
}

pub(super) struct Trie<'a> {
    lattice: &'a Lattice,
    stray: StrayInk,
    occurrences: Box<[f32; 256]>,
    nodes: Vec<Node>,
    /// `None` where a continuation was tried and is negligible.
    children: FxHashMap<(NodeId, Class), Option<NodeId>>,
    /// The probability that a file follows a node. Most languages share their files' letters.
    before_files: FxHashMap<(NodeId, [Class; 8]), f32>,
}

impl<'a> Trie<'a> {
    pub fn new(lattice: &'a Lattice, stray: StrayInk) -> Self {
        Self {
            lattice,
            stray,
            occurrences: lattice.occurrences(),
            nodes: vec![Node { prefix: lattice.start(stray.before), endings: None }],
            children: FxHashMap::default(),
            before_files: FxHashMap::default(),
        }
    }

    pub fn lattice(&self) -> &'a Lattice {
        self.lattice
    }

    fn prefix(&self, node: NodeId) -> &Prefix {
        &self.nodes[node as usize].prefix
    }

    /// A bound on the probability that `classes` stand anywhere in the text. Most spellings have a
    /// character that the cell plainly lacks.
    #[inline]
    pub fn at_most(&self, classes: &[Class]) -> f32 {
        classes.iter().map(|&class| self.occurrences[usize::from(class)]).product()
    }

    /// The node that `classes` lead to from `node`, unless it is negligible.
    fn walk(&mut self, node: NodeId, classes: &[Class]) -> Option<NodeId> {
        if f64::from(self.at_most(classes)) * self.prefix(node).as_beginning() < NEGLIGIBLE {
            return None;
        }
        classes.iter().try_fold(node, |node, &class| self.child(node, class))
    }

    fn child(&mut self, node: NodeId, class: Class) -> Option<NodeId> {
        *self.children.entry((node, class)).or_insert_with(|| {
            let parent = &self.nodes[node as usize].prefix;
            if self.lattice.beginning_after(parent, class) < NEGLIGIBLE {
                return None;
            }
            let prefix = self.lattice.extend(parent, class);
            self.nodes.push(Node { prefix, endings: None });
            Some(self.nodes.len() as NodeId - 1)
        })
    }

    /// The probability that the text begins with `classes`.
    pub fn beginning(&mut self, classes: &[Class]) -> f32 {
        let Some((&last, before)) = classes.split_last() else { return 1.0 };
        if f64::from(self.at_most(classes)) < NEGLIGIBLE {
            return 0.0;
        }
        // Most beginnings are never continued, so no node is made for this one.
        let Some(node) = self.walk(ROOT, before) else { return 0.0 };
        self.lattice.beginning_after(self.prefix(node), last) as f32
    }

    /// The probability that the text begins with `classes`, and then one of the `files`.
    pub fn beginning_with_any(&mut self, classes: &[Class], files: [Class; 8]) -> f32 {
        let Some(head) = self.walk(ROOT, classes) else { return 0.0 };
        *self.before_files.entry((head, files)).or_insert_with(|| {
            let prefix = &self.nodes[head as usize].prefix;
            files.map(|file| self.lattice.beginning_after(prefix, file)).iter().sum::<f64>() as f32
        })
    }

    /// The probability that the text is the move `classes`, with one of the `suffixes`.
    pub fn score(&mut self, classes: &[Class], suffixes: &Suffixes) -> Endings {
        let Some(node) = self.walk(ROOT, classes) else { return Endings::default() };
        if let Some(known) = self.nodes[node as usize].endings {
            return known;
        }
        let beginning = self.prefix(node).as_beginning();
        let endings = Endings {
            plain: (self.ends_with(node, &suffixes.plain) + self.stray.after * beginning) as f32,
            check: self.ends_with(node, &suffixes.check) as f32,
        };
        self.nodes[node as usize].endings = Some(endings);
        endings
    }

    /// The weighted probability that the text is the prefix at `node` and one of `suffixes`.
    fn ends_with(&mut self, node: NodeId, suffixes: &[Suffix]) -> f64 {
        let is_faint = self.prefix(node).as_beginning() < FAINT;
        let mut probability = 0.0;
        for suffix in if is_faint { &suffixes[..1] } else { suffixes } {
            if let Some(end) = self.walk(node, &suffix.classes) {
                probability += suffix.weight * self.prefix(end).probability();
            }
        }
        probability
    }
}
