//! Reads what stands beside a board: rank numbers, and a marker for the side to move.

use shakmaty::Color;

use super::classify::Pose;
use crate::finding::error::Result;
use crate::input::Page;
use crate::nn::probability::softmax;
use crate::read::networks::Network;
use crate::vision::{Plane, Point, Quad};

/// The side of a square, and the size of a patch, in the model's input.
const SQUARE: f32 = 48.0;
const WIDTH: usize = 64;
const HEIGHT: usize = 56;
/// The eight ranks, and a row above and below them.
const ROWS: usize = 10;
const ROWS_NEAR_CORNERS: [usize; 6] = [0, 1, 2, 7, 8, 9];
/// These hold no marker, so they are read only if one of the others may show a number.
const MIDDLE_ROWS: [usize; 4] = [3, 4, 5, 6];
const POSSIBLE_NUMBER: f32 = 0.2;
/// The model's classes are nothing, the numbers 1 to 8, and these two.
const WHITE_MARKER: usize = 9;
const BLACK_MARKER: usize = 10;
/// How many more numbers must run one way than the other. One alone may be a stray digit.
const NUMBERS_NEEDED: f32 = 1.5;
const CLEAR_MARKER: f32 = 0.9;
/// A patch is shown to the model if so many of its pixels have [`LEAST_TWIST`]. Most have none.
const FEWEST_DETAILS: usize = 8;
const LEAST_TWIST: f32 = 0.06;

/// For each row along one side of the board, the probability of each class.
type Side = [[f32; 11]; ROWS];

pub(super) struct Margins {
    /// Whether the rank numbers put White at the bottom, if there are any.
    pub white_at_bottom: Option<bool>,
    pub marker: Option<Color>,
}

pub(super) fn read(model: &Network, page: &Page, pose: &Pose) -> Result<Margins> {
    let left = read_side(model, page, pose, -1.0)?;
    let right = read_side(model, page, pose, 9.0 - WIDTH as f32 / SQUARE)?;
    let sides = [left, right];
    Ok(Margins { white_at_bottom: white_at_bottom(&sides), marker: marker(&sides) })
}

/// `left` is where the patches begin, in board coordinates.
fn read_side(model: &Network, page: &Page, pose: &Pose, left: f32) -> Result<Side> {
    let overhang = (HEIGHT as f32 / SQUARE - 1.0) / 2.0;
    let in_view = Quad::rectangle(0.0, 0.0, page.extent().x, page.extent().y);
    let mut side = Side::default();
    for row in ROWS_NEAR_CORNERS.into_iter().chain(MIDDLE_ROWS) {
        if row == MIDDLE_ROWS[0] && !has_a_number(&side) {
            break;
        }
        let corner = Point::new(left, row as f32 - 1.0 - overhang);
        let middle = corner + Point::new(WIDTH as f32, HEIGHT as f32) * (0.5 / SQUARE);
        // A tight crop leaves no room for a row above or below the board.
        let beside = Point::new(middle.x.clamp(0.0, 8.0), middle.y);
        if !(1..=8).contains(&row) && !in_view.contains(pose.frame.place(beside)) {
            continue;
        }
        let patch = pose.cut(page, [WIDTH, HEIGHT], |point| corner + point * (1.0 / SQUARE));
        if has_detail(&patch) {
            side[row].copy_from_slice(&model.run(&patch)?.values);
            softmax(&mut side[row]);
        }
    }
    Ok(side)
}

fn has_a_number(side: &Side) -> bool {
    side.iter().any(|classes| classes[1..=8].iter().any(|&number| number > POSSIBLE_NUMBER))
}

/// Whether a patch shows more than straight edges: only a shape changes along both axes at once.
fn has_detail(patch: &Plane) -> bool {
    const STEP: usize = 3;
    const BORDER: usize = 8;
    let twist = |&(x, y): &(usize, usize)| {
        let rise = |y: usize| patch.get(x + STEP, y) - patch.get(x, y);
        (rise(y + STEP) - rise(y)).abs()
    };
    let places =
        (BORDER..HEIGHT - BORDER - STEP).flat_map(|y| (0..WIDTH - STEP).map(move |x| (x, y)));
    places.filter(|place| twist(place) > LEAST_TWIST).nth(FEWEST_DETAILS - 1).is_some()
}

fn white_at_bottom(sides: &[Side]) -> Option<bool> {
    let agreeing = |number_of_row: fn(usize) -> usize| {
        let count = |side: &Side| (1..=8).map(|row| side[row][number_of_row(row)]).sum();
        sides.iter().map(count).fold(0.0, f32::max)
    };
    let lead = agreeing(|row| 9 - row) - agreeing(|row| row);
    (lead.abs() > NUMBERS_NEEDED).then_some(lead > 0.0)
}

fn marker(sides: &[Side]) -> Option<Color> {
    let count = |class: usize| {
        let patches = sides.iter().flat_map(|side| ROWS_NEAR_CORNERS.map(|row| side[row]));
        patches.filter(|classes| classes[class] > CLEAR_MARKER).count()
    };
    // A marker may show in two patches. More are a pattern.
    match (count(WHITE_MARKER), count(BLACK_MARKER)) {
        (1 | 2, 0) => Some(Color::White),
        (0, 1 | 2) => Some(Color::Black),
        _ => None,
    }
}
