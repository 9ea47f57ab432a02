//! Runs the square classifier on a board, turned upright and with its true colours.

use log::debug;

use super::classes::{Belief, Beliefs, CLASSES, EMPTY, certainty};
use super::frame::{CHEQUERED, Frame};
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::probability::{argmax, sigmoid, softmax};
use crate::read::networks::Network;
use crate::vision::{Plane, Point};

/// The side of a square in the classifier's input.
pub(super) const SQUARE: usize = 32;
/// The board and half a square around it.
const SIDE: usize = 9 * SQUARE;
/// The output channels after the classes. A model of one's own may lack the last three.
const TURNS: usize = CLASSES;
const NEGATIVE: usize = TURNS + 4;
const REAL_BOARD: usize = NEGATIVE + 1;
const HIDDEN: usize = REAL_BOARD + 1;

/// A board with a square less certain than this is read again, which doubles its cost.
const SETTLED: f32 = 0.98;
/// The same once two or more looks agree.
const SETTLED_BY_SEVERAL: f32 = 0.95;
/// The further looks: a shift in squares, and whether the board is mirrored.
const FURTHER_LOOKS: [(Point, bool); 3] = [
    (Point::new(0.0, 0.04), true),
    (Point::new(0.04, -0.04), false),
    (Point::new(-0.03, -0.02), true),
];
/// Training smooths the labels and is harsher than real pictures, which leaves the model less sure
/// than it is right. A higher power asks for fewer looks, and lets more errors pass.
const SHARPNESS: f32 = 1.6;
/// The log-odds in favour of an upright picture.
const UPRIGHT: f32 = 1.0;
/// A piece's vote against a turn is no stronger than this probability, so no one piece decides.
const LEAST_VOTE: f32 = 0.02;
/// A board with a light corner whose mean logit of being a negative is below this is taken as it is.
const PLAINLY_POSITIVE: f32 = 0.0;
/// The log-odds of a negative: if the corner that should be light is so; if it is dark; and if
/// there is no shading, but the page is light on dark. They are added to the model's.
const NEGATIVE_BY_LIGHT_CORNER: f32 = -6.5;
const NEGATIVE_BY_DARK_CORNER: f32 = 1.5;
const NEGATIVE_BY_DARK_PAGE: f32 = 2.0;
/// Log-odds nearer to even than this leave the colours in doubt.
const CLEAR_COLOURS: f32 = 2.0;

/// A square is taken to be in view if the probability that it is hidden is below this.
const IN_VIEW: f32 = 0.15;
/// How often a piece stands on a square that is hidden.
const OCCUPIED_IF_HIDDEN: f32 = 0.4;

/// How a board is shown to the model.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub frame: Frame,
    /// Whether the input shows the board as a negative, as a dark-mode reader does.
    pub is_negative: bool,
}

impl Pose {
    /// A part of the board in its true colours. `on_board` takes its pixels to board coordinates.
    pub fn cut(&self, page: &Page, size: [usize; 2], on_board: impl Fn(Point) -> Point) -> Plane {
        let picture = page.grey().warp(size[0], size[1], |point| self.frame.place(on_board(point)));
        if self.is_negative == page.is_inverted() { picture } else { picture.inverted() }
    }
}

/// One run of the model.
struct Look {
    picture: Plane,
    maps: Vec<Plane>,
    logits: Beliefs,
}

impl Look {
    fn new(model: &Network, page: &Page, pose: Pose, shift: Point, mirrored: bool) -> Result<Self> {
        let picture = pose.cut(page, [SIDE; 2], |point| {
            let point = point * (1.0 / SQUARE as f32) - Point::new(0.5, 0.5) + shift;
            if mirrored { Point::new(8.0 - point.x, point.y) } else { point }
        });
        let maps = model.run(&picture)?.planes();
        let logits = std::array::from_fn(|square| {
            let seen = if mirrored { square ^ 7 } else { square };
            std::array::from_fn(|class| maps[class].values[seen])
        });
        Ok(Self { picture, maps, logits })
    }

    fn plain(model: &Network, page: &Page, pose: Pose) -> Result<Self> {
        Self::new(model, page, pose, Point::default(), false)
    }

    fn occupied(&self) -> impl Iterator<Item = usize> {
        (0..64).filter(|&square| argmax(&self.logits[square]) != EMPTY)
    }

    /// The quarter turns by which the pieces lean.
    fn turns(&self) -> usize {
        let mut totals = [UPRIGHT, 0.0, 0.0, 0.0];
        for square in self.occupied() {
            let mut vote: [f32; 4] = std::array::from_fn(|at| self.maps[TURNS + at].values[square]);
            softmax(&mut vote);
            for (total, share) in totals.iter_mut().zip(vote) {
                *total += (share + LEAST_VOTE).ln();
            }
        }
        argmax(&totals)
    }

    /// The mean logit of a negative over the pieces, if there are any and the model has it.
    fn negative_logit(&self) -> Option<f32> {
        let map = self.maps.get(NEGATIVE)?;
        let logits: Vec<f32> = self.occupied().map(|square| map.values[square]).collect();
        (!logits.is_empty()).then(|| logits.iter().sum::<f32>() / logits.len() as f32)
    }

    /// Doubts that a square is empty if something, such as a finger, hides it.
    fn doubt_hidden(&self, beliefs: &mut Beliefs) {
        let Some(map) = self.maps.get(HIDDEN) else { return };
        for (belief, &logit) in beliefs.iter_mut().zip(&map.values) {
            let hidden = sigmoid(logit);
            if hidden >= IN_VIEW {
                let unseen = belief[EMPTY] * hidden * OCCUPIED_IF_HIDDEN;
                belief[EMPTY] -= unseen;
                for probability in &mut belief[..EMPTY] {
                    *probability += unseen / EMPTY as f32;
                }
            }
        }
    }
}

/// What the classifier makes of a board.
pub(super) struct Squares {
    pub pose: Pose,
    /// The board with half a square around it, upright and in its true colours.
    pub picture: Plane,
    pub beliefs: Beliefs,
    /// Whether the top left square is dark in the input; `None` if the board has no shading.
    pub has_dark_corner: Option<bool>,
    pub has_clear_colours: bool,
    /// The log-odds that it is a real board with standing pieces.
    pub real_board: f32,
}

/// Classifies the squares within `frame`. With `find_rotation`, the pieces show which way is up.
pub(super) fn squares(
    model: &Network,
    page: &Page,
    frame: Frame,
    find_rotation: bool,
) -> Result<Squares> {
    let mut pose = expected_pose(page, frame);
    let mut first = Look::plain(model, page, pose)?;
    let turns = first.turns();
    if find_rotation && turns != 0 {
        debug!("the board lies {turns} quarter turns from upright");
        pose = expected_pose(page, frame.turned(turns));
        first = Look::plain(model, page, pose)?;
    }
    let mut has_clear_colours = true;
    if pose.is_negative || first.negative_logit().is_some_and(|logit| logit > PLAINLY_POSITIVE) {
        let other_pose = Pose { is_negative: !pose.is_negative, ..pose };
        let other = Look::plain(model, page, other_pose)?;
        let (as_given, inverted) =
            if pose.is_negative { (&other, &first) } else { (&first, &other) };
        let odds = prior_of_negative(page, &pose.frame) + evidence_of_negative(as_given, inverted);
        debug!("the log-odds that the board is a negative are {odds:.1}");
        has_clear_colours = odds.abs() >= CLEAR_COLOURS || first.occupied().next().is_none();
        if (odds > 0.0) != pose.is_negative {
            pose = other_pose;
            first = other;
        }
    }
    let mut beliefs = beliefs(model, page, pose, first.logits)?;
    first.doubt_hidden(&mut beliefs);
    Ok(Squares {
        pose,
        beliefs,
        has_dark_corner: has_dark_corner(page, &pose.frame),
        has_clear_colours,
        real_board: first.maps.get(REAL_BOARD).map_or(f32::NEG_INFINITY, Plane::mean),
        picture: first.picture,
    })
}

fn has_dark_corner(page: &Page, frame: &Frame) -> Option<bool> {
    let chequering = frame.chequering(page.grey());
    (chequering.abs() >= CHEQUERED).then_some((chequering < 0) != page.is_inverted())
}

fn prior_of_negative(page: &Page, frame: &Frame) -> f32 {
    match has_dark_corner(page, frame) {
        Some(true) => NEGATIVE_BY_DARK_CORNER,
        None if page.is_inverted() => NEGATIVE_BY_DARK_PAGE,
        _ => NEGATIVE_BY_LIGHT_CORNER,
    }
}

/// The model's log-odds of a negative. Asking about both versions cancels its bias.
fn evidence_of_negative(as_given: &Look, inverted: &Look) -> f32 {
    let logit = |look: &Look| look.negative_logit().unwrap_or_default();
    (logit(as_given) - logit(inverted)) / 2.0
}

fn expected_pose(page: &Page, frame: Frame) -> Pose {
    Pose { frame, is_negative: prior_of_negative(page, &frame) > 0.0 }
}

/// The beliefs of the `first` look, and of as many further ones as it takes to settle them.
fn beliefs(model: &Network, page: &Page, pose: Pose, first: Beliefs) -> Result<Beliefs> {
    let mut looks = vec![first];
    for (shift, mirrored) in FURTHER_LOOKS {
        let settled = if looks.len() == 1 { SETTLED } else { SETTLED_BY_SEVERAL };
        if average(&looks).iter().all(|belief| certainty(belief) >= settled) {
            break;
        }
        looks.push(Look::new(model, page, pose, shift, mirrored)?.logits);
    }
    Ok(average(&looks))
}

fn average(looks: &[Beliefs]) -> Beliefs {
    let scale = SHARPNESS / looks.len() as f32;
    std::array::from_fn(|square| {
        let total = |class: usize| looks.iter().map(|look| look[square][class]).sum::<f32>();
        let mut belief: Belief = std::array::from_fn(|class| scale * total(class));
        softmax(&mut belief);
        belief
    })
}
