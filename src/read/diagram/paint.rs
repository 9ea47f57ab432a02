//! Tells the two sides apart by hue, in a set such as red and green that grey hardly separates.

use shakmaty::{ByColor, Color};

use super::classes::{Belief, Beliefs, EMPTY, ROLES, class_of};
use super::frame::Frame;
use super::highlight;
use crate::input::Page;
use crate::nn::probability::argmax;
use crate::vision::Point;

/// The least distance between the sides' hues. Ink and paper under one lamp are far nearer.
const DISTINCT: f32 = 0.14;
/// A piece wears a side's paint if its hue is within this share of the distance between the sides.
const NEAR: f32 = 0.35;
/// The share of the pieces that must wear one paint or the other.
const MOST_PIECES: f32 = 0.8;
/// Added to a pixel's brightness, of 3 × 255, so that noise gives black no hue.
const DARKNESS: f32 = 60.0;
/// A pixel belongs to the piece if a channel differs from the ground by this much, of 255.
const UNLIKE_GROUND: f32 = 30.0;
/// How much likelier a piece is to belong to the side whose paint it wears.
const SAME_PAINT: f32 = 300.0;
/// With a lower mean of the model's log-odds in favour, it is unclear which paint is White's.
const CLEAR_SIDES: f32 = 2.0;

/// Which side's paint the pieces wear.
pub(super) struct Paints {
    pub sides: [Option<Color>; 64],
    /// Whether one of the paints is plainly the lighter.
    pub is_clear: bool,
}

impl Paints {
    /// The two paints, if the pieces have two of different hues.
    pub fn find(page: &Page, frame: &Frame, beliefs: &Beliefs) -> Option<Self> {
        if !page.picture().color().has_color() {
            return None;
        }
        let pieces: Vec<usize> = (0..64).filter(|&at| argmax(&beliefs[at]) != EMPTY).collect();
        let hues: Vec<Point> = pieces.iter().map(|&square| hue(page, frame, square)).collect();
        let centres = two_hues(&hues)?;
        let reach = NEAR * centres[0].distance(centres[1]);
        let groups = centres.map(|centre| {
            let near = pieces.iter().zip(&hues).filter(|(_, hue)| hue.distance(centre) < reach);
            near.map(|(&square, _)| square).collect::<Vec<_>>()
        });
        let painted = groups[0].len() + groups[1].len();
        let are_sides = painted as f32 >= MOST_PIECES * pieces.len() as f32
            && groups.iter().all(|group| is_side(group, beliefs));
        are_sides.then(|| Self::named(&groups, beliefs))
    }

    /// Gives White the group that the model finds the whiter.
    fn named(groups: &[Vec<usize>; 2], beliefs: &Beliefs) -> Self {
        let [first, second] = groups.each_ref().map(|group| {
            group.iter().map(|&at| whiteness(&beliefs[at])).sum::<f32>() / group.len() as f32
        });
        let first_side = Color::from_white(first > second);
        let mut sides = [None; 64];
        for (group, side) in groups.iter().zip([first_side, !first_side]) {
            for &square in group {
                sides[square] = Some(side);
            }
        }
        Self { sides, is_clear: (first - second).abs() / 2.0 >= CLEAR_SIDES }
    }

    /// Moves belief towards each piece's side. That in an empty square stays as it is.
    pub fn inform(&self, beliefs: &mut Beliefs) {
        for (belief, side) in beliefs.iter_mut().zip(self.sides) {
            let Some(side) = side else { continue };
            let first = class_of(Some((!side).king()));
            for probability in &mut belief[first..first + ROLES] {
                *probability /= SAME_PAINT;
            }
            let scale = (1.0 - belief[EMPTY]) / belief[..EMPTY].iter().sum::<f32>();
            for probability in &mut belief[..EMPTY] {
                *probability *= scale;
            }
        }
    }
}

/// Whether the squares hold a king and lie on both shades. Pieces that the ground shines through
/// are grouped by shade, and those that an author has marked in colour seldom include a king.
fn is_side(group: &[usize], beliefs: &Beliefs) -> bool {
    let is_light = |&square: &usize| (square + square / 8).is_multiple_of(2);
    let kings = |&square: &usize| beliefs[square][0] + beliefs[square][ROLES];
    group.iter().any(is_light)
        && !group.iter().all(is_light)
        && group.iter().map(kings).sum::<f32>() > 0.1
}

/// The log-odds that a piece is white.
fn whiteness(belief: &Belief) -> f32 {
    let share = ByColor::new_with(|side| {
        belief[class_of(Some(side.king()))..][..ROLES].iter().sum::<f32>().max(f32::MIN_POSITIVE)
    });
    share.white.ln() - share.black.ln()
}

/// The hue of a piece, as redness and blueness. Neither shade nor a black outline changes it.
fn hue(page: &Page, frame: &Frame, square: usize) -> Point {
    let corner = Point::new((square % 8) as f32, (square / 8) as f32);
    let ground = highlight::ground(page, frame, square);
    let (mut hue, mut brightness) = (Point::default(), f32::MIN_POSITIVE);
    for at in 0..64_u8 {
        let inside = Point::new(0.36 + 0.04 * f32::from(at % 8), 0.3 + 0.075 * f32::from(at / 8));
        let colour @ [red, green, blue] = frame.colour(page, corner + inside);
        if colour.iter().zip(ground).any(|(own, ground)| (own - ground).abs() > UNLIKE_GROUND) {
            hue = hue + Point::new(red - green, blue - (red + green) / 2.0);
            brightness += red + green + blue + DARKNESS;
        }
    }
    hue * (1.0 / brightness)
}

/// The two distinct hues that lie nearest to all.
fn two_hues(hues: &[Point]) -> Option<[Point; 2]> {
    let pairs =
        hues.iter().enumerate().flat_map(|(at, &a)| hues[..at].iter().map(move |&b| [a, b]));
    let scatter = |[a, b]: [Point; 2]| -> f32 {
        hues.iter().map(|hue| hue.distance(a).min(hue.distance(b))).sum()
    };
    let (_, best) = pairs.map(|pair| (scatter(pair), pair)).min_by(|a, b| a.0.total_cmp(&b.0))?;
    (best[0].distance(best[1]) >= DISTINCT).then_some(best)
}
