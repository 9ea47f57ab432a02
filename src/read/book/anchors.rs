//! The places in a game tree where a word may be played, and what each costs.
//!
//! Costs are negative log-likelihoods. Legality does most of the work: they only decide between
//! places where the same moves are legal, and how many legal moves it takes to believe an odd place.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shakmaty::{Move, Position, Role};

use super::hypothesis::{Hypothesis, MOST_BRIDGED};
use super::node::Node;
use super::placement::Part;
use super::word::Word;

/// Each move of a variation, so that the longest line is the main one where nothing else tells.
const VARIATION_MOVE: f32 = 0.2;
/// Each repeated move. A long repetition is a new game with the same opening.
const REPEATED_MOVE: f32 = 0.9;
/// Opening a variation, and what each step to an older line adds to that.
const BRANCH: f32 = 1.8;
const OLDER_LINE: f32 = 0.25;
/// Going back to a variation after the main line has moved on, or from a new bracket.
const LEFT_BEHIND: f32 = 1.8;
/// Each ply between a variation's start and the end of the line that it leaves, up to a limit.
const PLY_BACK: f32 = 0.03;
const FAR_BACK: f32 = 1.0;
/// Going on with a variation after others, and with the main line straight from a variation.
const RESUME_VARIATION: f32 = 0.8;
const RESUME_MAIN: f32 = 0.3;
/// A move without a number after prose: in a variation, and in the main line.
const UNNUMBERED_IN_VARIATION: f32 = 0.8;
const UNNUMBERED_IN_MAIN: f32 = 2.8;
/// What it adds that several sentences stand before it.
const FAR_FROM_ITS_LINE: f32 = 1.5;
/// What a bare square adds to that, since prose names squares all the time.
const BARE_SQUARE: f32 = 0.8;
/// Black's move under a number without dots, and a number that is plainly wrong.
const MISSING_DOTS: f32 = 2.5;
const WRONG_NUMBER: f32 = 4.5;
/// Each ply of a line that its numbers show to be missing.
const MISSING_PLY: f32 = 4.0;
/// The same for a reply that the text leaves open.
const ANY_REPLY: f32 = 1.0;
/// A threat, which is a variation that starts with a null move.
const THREAT: f32 = 2.0;
/// The same with no word to say so, as problemists print it: `1.Bd6! [2.Ne7+]`.
const BRACKETED_THREAT: f32 = 3.8;
/// Taking a variation for the main line after all, and each ply of the main line that this drops,
/// up to a limit.
const PROMOTION: f32 = 3.0;
const DEMOTED_PLY: f32 = 0.4;
const MOST_DEMOTION: f32 = 4.0;
/// A variation that goes on from the main line's last move with no word between, in other type.
const SEAMLESS_BRANCH: f32 = 2.5;
/// Going on with the main line after its result, and with a game at all after other players' names.
const AFTER_THE_END: f32 = 6.0;
const AFTER_A_HEADING: f32 = 2.5;

/// So many of the likeliest moves are tried for each of two missing plies.
const LIKELY_MOVES: usize = 12;

/// A position in which a word may be played.
pub(super) struct Anchor {
    pub node: Rc<Node>,
    pub part: Part,
    pub cost: f32,
    /// The move that the tree already has from there, on the line that led to this anchor.
    pub known: Option<Rc<Node>>,
    /// Whether plies that are not printed lead to it.
    pub is_bridged: bool,
}

impl Anchor {
    pub fn new(node: &Rc<Node>, part: Part, cost: f32) -> Self {
        let cost = if part == Part::Variation { cost + VARIATION_MOVE } else { cost };
        Self { node: node.clone(), part, cost, known: None, is_bridged: false }
    }

    /// The cost if the word only repeats the `known` move. That opens no variation.
    pub fn cost_of_repeat(&self, is_repeating: bool) -> f32 {
        let opening = if is_repeating { self.cost } else { self.cost - BRANCH };
        opening.clamp(0.0, FAR_BACK) + REPEATED_MOVE
    }
}

/// Where `word` may be played in the current game of `hypothesis`.
pub(super) fn in_game(hypothesis: &Hypothesis, word: &Word, bridges: &mut Bridges) -> Vec<Anchor> {
    let Some(main) = &hypothesis.main else { return Vec::new() };
    let mut anchors = Vec::new();
    continue_main(hypothesis, main, word, bridges, &mut anchors);
    continue_cursor(hypothesis, main, word, bridges, &mut anchors);
    if let Some(ply) = word.number {
        branch(hypothesis, main, word, ply, &mut anchors);
        if word.is_threat {
            threaten(hypothesis, ply, THREAT, &mut anchors);
        } else if word.depth > word.shared_depth {
            threaten(hypothesis, ply, BRACKETED_THREAT, &mut anchors);
        }
    } else if !word.is_adjacent {
        branch_without_number(hypothesis, main, word, &mut anchors);
    }
    if word.depth == 0 {
        promote(hypothesis, main, &mut anchors);
    }
    let is_at_main = hypothesis.cursor().part == Part::Main
        && word.is_adjacent
        && word.depth == word.shared_depth;
    if is_at_main && word.is_seamless && !hypothesis.is_over {
        anchors.retain(|anchor| anchor.part == Part::Main || !Rc::ptr_eq(&anchor.node, main));
    }
    for anchor in anchors.iter_mut().filter(|anchor| anchor.part == Part::Variation) {
        if is_at_main && Rc::ptr_eq(&anchor.node, main) {
            anchor.cost += SEAMLESS_BRANCH;
        }
    }
    if word.follows_heading {
        for anchor in &mut anchors {
            anchor.cost += AFTER_A_HEADING;
        }
    }
    anchors
}

/// Adds a twin in the main line to each of the `anchors` that goes on with a variation.
fn promote(hypothesis: &Hypothesis, main: &Rc<Node>, anchors: &mut Vec<Anchor>) {
    let is_end_of_variation = |anchor: &&Anchor| {
        anchor.known.is_none() && hypothesis.recent.iter().any(|end| Rc::ptr_eq(end, &anchor.node))
    };
    let twin = |anchor: &Anchor| {
        let demoted = main.ply - anchor.node.fork_from(main)?;
        let after_the_end = if hypothesis.is_over { AFTER_THE_END } else { 0.0 };
        let cost = PROMOTION + (DEMOTED_PLY * demoted as f32).min(MOST_DEMOTION) + after_the_end;
        Some(Anchor::new(&anchor.node, Part::Main, anchor.cost + cost))
    };
    let twins: Vec<Anchor> = anchors.iter().filter(is_end_of_variation).filter_map(twin).collect();
    anchors.extend(twins);
}

/// What it costs that the word's number, if it has one, should name `ply`.
fn number_cost(word: &Word, ply: usize, is_in_run: bool) -> Option<f32> {
    match word.number {
        None if word.has_dots && ply.is_multiple_of(2) => None,
        None => Some(0.0),
        Some(number) if number == ply => Some(0.0),
        Some(number) if number / 2 == ply / 2 && (is_in_run || number < ply) => Some(MISSING_DOTS),
        Some(_) => is_in_run.then_some(WRONG_NUMBER),
    }
}

/// What it costs that a word without a number stands after prose.
fn unnumbered_cost(word: &Word, usual: f32) -> f32 {
    if word.number.is_some() || word.is_adjacent {
        return 0.0;
    }
    let usual = if word.is_far { usual + FAR_FROM_ITS_LINE } else { usual };
    if word.has_dots {
        usual / 2.0
    } else if word.is_square() {
        usual + BARE_SQUARE
    } else {
        usual
    }
}

fn continue_main(
    hypothesis: &Hypothesis,
    main: &Rc<Node>,
    word: &Word,
    bridges: &mut Bridges,
    anchors: &mut Vec<Anchor>,
) {
    let is_at_main = hypothesis.cursor().part == Part::Main;
    let is_in_run = is_at_main && word.is_adjacent;
    let mut cost = unnumbered_cost(word, UNNUMBERED_IN_MAIN);
    if !is_at_main && word.is_adjacent {
        cost +=
            if word.number.is_some() || word.has_dots { RESUME_MAIN } else { UNNUMBERED_IN_MAIN };
    }
    if hypothesis.is_over {
        cost += AFTER_THE_END;
    }
    if let Some(misnumbered) = number_cost(word, main.ply, is_in_run) {
        anchors.push(Anchor::new(main, Part::Main, cost + misnumbered));
    }
    let missing = word.number.and_then(|ply| ply.checked_sub(main.ply));
    if let Some(missing @ 1..=MOST_BRIDGED) = missing.filter(|_| word.depth == 0 && !word.is_threat)
    {
        if missing == 1 && is_in_run && word.follows_any_reply {
            any_reply(main, Part::Main, cost, anchors);
        } else {
            anchors.extend(bridges.anchors(main, missing, Part::Main, cost));
        }
    }
}

/// Anchors after each reply that the text may have left open. A king in check is meant to move.
fn any_reply(node: &Rc<Node>, part: Part, cost: f32, anchors: &mut Vec<Anchor>) {
    let mut replies = node.state.position.legal_moves();
    let is_kings = |reply: &Move| reply.role() == Role::King;
    if node.state.position.is_check() && replies.iter().any(is_kings) {
        replies.retain(|reply| is_kings(reply));
    }
    let cost = cost + ANY_REPLY + (replies.len() as f32).ln();
    for reply in replies {
        anchors.push(Anchor { is_bridged: true, ..Anchor::new(&node.after(reply), part, cost) });
    }
}

/// Supplies the plies that are missing before one word.
#[derive(Default)]
pub(super) struct Bridges {
    /// No plies are supplied at a higher cost.
    pub budget: f32,
    /// The node after each supplied move. Many hypotheses end in the same node, and share these.
    supplied: FxHashMap<(*const Node, Move), Rc<Node>>,
}

impl Bridges {
    /// Anchors `missing` plies after `node`, by way of moves that are not printed.
    fn anchors(&mut self, node: &Rc<Node>, missing: usize, part: Part, cost: f32) -> Vec<Anchor> {
        let budget = self.budget;
        let mut ends = vec![(node.clone(), cost + MISSING_PLY * missing as f32)];
        let most_moves = if missing > 1 { LIKELY_MOVES } else { usize::MAX };
        for _ in 0..missing {
            let mut longer = Vec::new();
            for (node, cost) in ends.iter().filter(|(_, cost)| *cost <= budget) {
                for &(played, surprise) in node.likely_moves().iter().take(most_moves) {
                    if cost + surprise <= budget {
                        let next = self.supplied.entry((Rc::as_ptr(node), played));
                        longer.push((
                            next.or_insert_with(|| node.after(played)).clone(),
                            cost + surprise,
                        ));
                    }
                }
            }
            ends = longer;
        }
        let anchor = |(node, cost)| Anchor { is_bridged: true, ..Anchor::new(&node, part, cost) };
        ends.into_iter().map(anchor).collect()
    }
}

/// The next move of the variation, or of the repetition, that the text is in.
fn continue_cursor(
    hypothesis: &Hypothesis,
    main: &Rc<Node>,
    word: &Word,
    bridges: &mut Bridges,
    anchors: &mut Vec<Anchor>,
) {
    let cursor = hypothesis.cursor();
    let Some(node) = cursor.node.as_ref().filter(|_| cursor.part != Part::Main) else { return };
    let follows_damage = cursor.part == Part::Variation && word.is_near;
    let skips_ply = word.number == Some(node.ply + 1) && word.depth == word.shared_depth;
    if skips_ply && word.follows_any_reply {
        // Only a check needs a real reply.
        match node.after_null_move() {
            Some(passed) => anchors.push(Anchor::new(&passed, Part::Variation, ANY_REPLY)),
            None => any_reply(node, Part::Variation, 0.0, anchors),
        }
    } else if skips_ply && follows_damage && !word.is_threat {
        anchors.extend(bridges.anchors(node, 1, Part::Variation, 0.0));
    }
    let Some(misnumbered) = number_cost(word, node.ply, word.is_adjacent) else { return };
    let cost = misnumbered + unnumbered_cost(word, UNNUMBERED_IN_VARIATION);
    let mut anchor = Anchor::new(node, Part::Variation, cost);
    if cursor.part == Part::Repeat {
        let is_next =
            |next: &&Rc<Node>| next.parent.as_ref().is_some_and(|parent| Rc::ptr_eq(parent, node));
        let mut lines = std::iter::once(main).chain(&hypothesis.recent);
        anchor.known = lines.find_map(|end| end.before(node.ply + 1).filter(is_next)).cloned();
    }
    anchors.push(anchor);
}

/// A variation at `ply`, on the line that the text is in, on the main line, or on a recent one.
fn branch(
    hypothesis: &Hypothesis,
    main: &Rc<Node>,
    word: &Word,
    ply: usize,
    anchors: &mut Vec<Anchor>,
) {
    let current = hypothesis.cursors.iter().rev().filter_map(|cursor| cursor.node.as_ref());
    let lines = current.chain([main]).chain(&hypothesis.recent);
    let mut seen: Vec<(&Rc<Node>, Option<&Rc<Node>>)> = Vec::new();
    for end in lines {
        let Some(node) = end.before(ply) else { continue };
        let known = end.before(ply + 1);
        let is_seen = |&(other, next): &(&Rc<Node>, Option<&Rc<Node>>)| {
            Rc::ptr_eq(other, node) && next.map(Rc::as_ptr) == known.map(Rc::as_ptr)
        };
        if seen.iter().any(is_seen) {
            continue;
        }
        let is_resumed = known.is_none() && !Rc::ptr_eq(end, main);
        let opening = if is_resumed { RESUME_VARIATION } else { BRANCH };
        let distance = (PLY_BACK * (end.ply - ply) as f32).min(FAR_BACK);
        let is_own = |other: &Rc<Node>| Rc::ptr_eq(other, end);
        let is_stale = hypothesis.recent.iter().skip(hypothesis.fresh).any(is_own);
        let is_closed = is_resumed && word.depth > word.shared_depth;
        let age =
            OLDER_LINE * seen.len() as f32 + if is_stale || is_closed { LEFT_BEHIND } else { 0.0 };
        let cost = opening + distance + age;
        anchors.push(Anchor { known: known.cloned(), ..Anchor::new(node, Part::Variation, cost) });
        seen.push((node, known));
    }
}

/// A variation whose first move has no number: in place of the last move, or after the main line.
fn branch_without_number(
    hypothesis: &Hypothesis,
    main: &Rc<Node>,
    word: &Word,
    anchors: &mut Vec<Anchor>,
) {
    let cursor = hypothesis.cursor();
    let opens_bracket = word.depth > word.shared_depth;
    let cost = BRANCH + unnumbered_cost(word, UNNUMBERED_IN_VARIATION) - f32::from(opens_bracket);
    let replaced = cursor.node.as_ref().and_then(|node| node.parent.as_ref());
    let followed = (cursor.part == Part::Main).then_some(main);
    for node in replaced.into_iter().chain(followed) {
        if number_cost(word, node.ply, false).is_some() {
            let known = cursor.node.clone().filter(|next| !Rc::ptr_eq(next, node));
            anchors.push(Anchor { known, ..Anchor::new(node, Part::Variation, cost) });
        }
    }
}

/// The side that has just moved moves again.
fn threaten(hypothesis: &Hypothesis, ply: usize, cost: f32, anchors: &mut Vec<Anchor>) {
    let cursor = hypothesis.cursor().node.as_ref();
    let moved = cursor.zip(ply.checked_sub(1)).and_then(|(node, ply)| node.before(ply));
    if let Some(node) = moved.and_then(Node::after_null_move) {
        anchors.push(Anchor::new(&node, Part::Variation, cost));
    }
}
