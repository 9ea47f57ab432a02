//! Keeps the letters of a PDF page that a person would see, each once.

use hayro::kurbo::{Point, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::page::Letter;
use super::pdf_draw::Drawing;

/// Colours that differ by no more than this, of 255, look alike. Light grey print differs by more.
const ALIKE: u8 = 24;
/// A letter is lost in its background if this share of the space around it has the letter's own
/// colour. A solid figurine fills less than half of its space.
const LOST_SHARE: f32 = 0.62;
/// The same for a white letter, which may lie under black print that darkens much of its space.
const WHITE_LOST_SHARE: f32 = 0.45;
/// In heights of a capital: how far a second print of a letter may stand from the first. Two narrow
/// letters in a row stand a quarter apart.
const OVERPRINT_REACH: f32 = 0.15;
/// A shadow stands further away, and at least this much lower or higher.
const SHADOW_REACH: f32 = 0.3;
const SHADOW_DROP: f32 = 0.05;
/// A letter that is printed twice, or filled and outlined, counts as this much heavier.
const OVERPRINT_WEIGHT: f32 = 1.5;
/// A cell of the grid that finds such letters is as wide as two narrow ones.
const MOST_IN_A_CELL: usize = 2;
/// Only this many covers are tried on each letter, the latest first. More are a drawing's cells.
const MOST_COVERS: usize = 1000;

/// A letter, and how it was painted.
pub(super) struct Painted {
    pub letter: Letter,
    /// `None` for a pattern, or paint that is blended with what lies under it.
    pub colour: Option<[u8; 3]>,
    /// Whether it is dark print on bare paper, which needs no pixels to tell that it shows.
    pub is_plain: bool,
}

/// Whether paint of this colour and opacity plainly shows on white paper.
pub(super) fn shows_on_white((colour, opacity): ([u8; 3], f32)) -> bool {
    let depth = |channel: &u8| opacity * f32::from(u8::MAX - channel);
    colour.iter().any(|channel| depth(channel) > 4.0 * f32::from(ALIKE))
}

/// Leaves no letter plain that lies on one of the `drawings`. A rule hides nothing.
pub(super) fn doubt_on_drawings(letters: &mut [Painted], drawings: &[Rect]) {
    const THICKEST_RULE: f64 = 4.0;
    let mut areas: Vec<Rect> = drawings
        .iter()
        .copied()
        .filter(|own| own.width().min(own.height()) > THICKEST_RULE)
        .collect();
    if areas.len() > MOST_COVERS {
        areas = Vec::from_iter(areas.into_iter().reduce(|all, one| all.union(one)));
    }
    for painted in letters {
        let space = space_of(&painted.letter);
        painted.is_plain &= !areas.iter().any(|area| area.overlaps(space));
    }
}

/// The area around all letters that are not plain.
pub(super) fn area_in_doubt(letters: &[Painted]) -> Option<Rect> {
    let doubtful = letters.iter().filter(|painted| !painted.is_plain);
    doubtful.map(|painted| space_of(&painted.letter)).reduce(|all, one| all.union(one))
}

/// From a letter's accents to its descenders.
fn space_of(Letter { bounds, .. }: &Letter) -> Rect {
    let capital = bounds.height();
    Rect::new(
        (bounds.left - 0.1 * capital).into(),
        (bounds.top - 0.2 * capital).into(),
        (bounds.right + 0.1 * capital).into(),
        (bounds.bottom + 0.3 * capital).into(),
    )
}

/// An opaque rectangle.
pub(super) struct Cover {
    pub area: Rect,
    /// How many letters were drawn before it.
    pub letters_under: usize,
}

/// The letters that show in the rendered `page`.
pub(super) fn visible(letters: Vec<Painted>, covers: &[Cover], page: &Drawing) -> Vec<Letter> {
    let is_covered = |index: usize, letter: &Letter| {
        let centre = letter.bounds.centre();
        let later = covers.iter().rev().take_while(|cover| cover.letters_under > index);
        later.take(MOST_COVERS).any(|cover| {
            cover.area.height() > f64::from(letter.bounds.height())
                && cover.area.contains(Point::new(centre.x.into(), centre.y.into()))
        })
    };
    let shows = |(index, painted): &(usize, Painted)| {
        !is_covered(*index, &painted.letter) && (painted.is_plain || stands_out(painted, page))
    };
    letters.into_iter().enumerate().filter(shows).map(|(_, painted)| painted.letter).collect()
}

fn stands_out(Painted { letter, colour, .. }: &Painted, page: &Drawing) -> bool {
    let pixels = pixels_around(letter, page);
    let count_like = |colour: [u8; 3]| {
        let is_alike = |pixel: &&[u8; 3]| {
            pixel.iter().zip(colour).all(|(own, other)| own.abs_diff(other) <= ALIKE)
        };
        pixels.iter().filter(is_alike).count()
    };
    // A font that the PDF lacks may leave a letter without an outline, though other viewers show it.
    let has_outline = letter.stroke > 0.0;
    let is_blank = pixels.first().is_none_or(|&first| count_like(first) == pixels.len());
    let is_lost = colour.is_some_and(|colour| {
        let is_white = colour.iter().all(|&channel| channel >= u8::MAX - ALIKE);
        let share = if is_white { WHITE_LOST_SHARE } else { LOST_SHARE };
        count_like(colour) as f32 > share * pixels.len() as f32
    });
    !(has_outline && is_blank || is_lost)
}

/// The pixels in a letter's space; of a large letter, a sample.
fn pixels_around(letter: &Letter, Drawing { picture, origin, .. }: &Drawing) -> Vec<[u8; 3]> {
    const MOST_ROWS: usize = 48;
    let space = space_of(letter) - Vec2::new(origin.x.into(), origin.y.into());
    let span = |from: f64, to: f64, size: u32| {
        let range = from as u32..(to.ceil() as u32).min(size);
        let step = range.len() / MOST_ROWS + 1;
        range.step_by(step)
    };
    let columns = span(space.x0, space.x1, picture.width());
    let mut pixels = Vec::new();
    for y in span(space.y0, space.y1, picture.height()) {
        pixels.extend(columns.clone().map(|x| picture.get_pixel(x, y).0));
    }
    pixels
}

/// Makes one bold letter of each that is printed over itself. Such letters get fonts of their own,
/// numbered from `font_count`.
pub(super) fn merge_overprinted(letters: Vec<Letter>, font_count: usize) -> Vec<Letter> {
    let mut merged: Vec<Letter> = Vec::new();
    // The letters with each code in each cell of a grid.
    let mut by_place: FxHashMap<(u32, i32, i32), Vec<usize>> = FxHashMap::default();
    for letter in letters {
        let (centre, capital) = (letter.bounds.centre(), letter.bounds.height());
        let reach = SHADOW_REACH * capital;
        let is_same = |other: &Letter| {
            let other = other.bounds.centre();
            let is_shadow = (other.y - centre.y).abs() > SHADOW_DROP * capital;
            other.distance(centre) <= if is_shadow { reach } else { OVERPRINT_REACH * capital }
        };
        let cell = |value: f32| (value / reach.ceil().max(1.0)) as i32;
        let (column, row) = (cell(centre.x), cell(centre.y));
        let near = |at: i32| at.saturating_sub(1)..=at.saturating_add(1);
        let first = near(column)
            .flat_map(|x| near(row).map(move |y| (x, y)))
            .filter_map(|(x, y)| by_place.get(&(letter.code, x, y)))
            .flat_map(|letters| letters.iter().rev().take(MOST_IN_A_CELL).copied())
            .find(|&first| is_same(&merged[first]));
        match first.map(|first| &mut merged[first]) {
            Some(first) if first.font < font_count => {
                first.font += font_count;
                first.stroke *= OVERPRINT_WEIGHT;
            }
            Some(_) => {}
            None => {
                by_place.entry((letter.code, column, row)).or_default().push(merged.len());
                merged.push(letter);
            }
        }
    }
    merged
}
