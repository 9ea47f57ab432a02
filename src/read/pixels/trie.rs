//! Scores many spellings on one lattice, sharing the work on their common beginnings.

use rustc_hash::FxHashMap;

use crate::nn::ctc::{Alphabet, Class, Lattice, Prefix};

/// Below this, a beginning is not worth continuing.
const NEGLIGIBLE: f64 = 3e-8;
/// Below this, only the bare spelling is scored, and none of its rarer endings.
const FAINT: f64 = 1e-4;
/// The chance of stray ink, such as a false start or a clock time, before or after the move.
const STRAY_BEFORE: f64 = 3e-4;
const STRAY_AFTER: f64 = 2e-3;
const DEAD: u32 = u32::MAX;

/// The probability that a spelling is written: with no sign after it, and with a check sign.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Endings {
    pub plain: f32,
    pub check: f32,
}

/// What may follow a move, as classes of one alphabet.
pub(super) struct Suffixes {
    plain: Vec<(Vec<Class>, f64)>,
    check: Vec<(Vec<Class>, f64)>,
}

impl Suffixes {
    pub fn new(alphabet: &Alphabet) -> Self {
        let encoded = |list: &[(&str, f64)]| {
            list.iter().map(|&(text, weight)| (alphabet.encode(text), weight)).collect()
        };
        Self {
            plain: encoded(&[
                ("", 1.0),
                ("!", 0.1),
                ("?", 0.1),
                (".", 0.1),
                (":", 0.05),
                ("(=)", 0.1),
                ("=", 0.05),
                ("ep", 0.02),
            ]),
            check: encoded(&[
                ("+", 1.0),
                ("#", 0.5),
                ("++", 0.3),
                ("ch", 0.3),
                ("t", 0.2),
                ("x", 0.05),
                ("+!", 0.1),
                ("mate", 0.1),
            ]),
        }
    }
}

pub(super) struct Trie<'a> {
    lattice: &'a Lattice,
    occurrences: Box<[f32; 256]>,
    nodes: Vec<(Prefix, Option<Endings>)>,
    children: FxHashMap<(u32, Class), u32>,
}

impl<'a> Trie<'a> {
    pub fn new(lattice: &'a Lattice) -> Self {
        Self {
            lattice,
            occurrences: lattice.occurrences(),
            nodes: vec![(lattice.start(STRAY_BEFORE), None)],
            children: FxHashMap::default(),
        }
    }

    fn walk(&mut self, mut node: u32, classes: &[Class]) -> Option<u32> {
        // Most spellings have a character that the cell plainly lacks.
        let at_most: f32 =
            classes.iter().map(|&class| self.occurrences[usize::from(class)]).product();
        if f64::from(at_most) * self.nodes[node as usize].0.as_beginning() < NEGLIGIBLE {
            return None;
        }
        for &class in classes {
            node = *self.children.entry((node, class)).or_insert_with(|| {
                let prefix = self.lattice.extend(&self.nodes[node as usize].0, class);
                if prefix.as_beginning() < NEGLIGIBLE {
                    return DEAD;
                }
                self.nodes.push((prefix, None));
                self.nodes.len() as u32 - 1
            });
            if node == DEAD {
                return None;
            }
        }
        Some(node)
    }

    /// The probability that the text begins with `classes`.
    pub fn beginning(&mut self, classes: &[Class]) -> f32 {
        self.walk(0, classes).map_or(0.0, |node| self.nodes[node as usize].0.as_beginning() as f32)
    }

    pub fn score(&mut self, classes: &[Class], suffixes: &Suffixes) -> Endings {
        let Some(node) = self.walk(0, classes) else { return Endings::default() };
        if let Some(known) = self.nodes[node as usize].1 {
            return known;
        }
        let beginning = self.nodes[node as usize].0.as_beginning();
        let (stray, endings) =
            (STRAY_AFTER * beginning, if beginning < FAINT { 1 } else { usize::MAX });
        let mut sum = |list: &[(Vec<Class>, f64)]| {
            list.iter()
                .take(endings)
                .filter_map(|(suffix, weight)| {
                    self.walk(node, suffix)
                        .map(|end| weight * self.nodes[end as usize].0.probability())
                })
                .sum::<f64>()
        };
        let endings = Endings {
            plain: (sum(&suffixes.plain) + stray) as f32,
            check: sum(&suffixes.check) as f32,
        };
        self.nodes[node as usize].1 = Some(endings);
        endings
    }
}
