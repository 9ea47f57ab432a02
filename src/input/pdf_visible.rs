//! Keeps the letters of a PDF page that a person would see, each once.

use hayro::kurbo::{Point, Rect};
use image::RgbImage;
use rustc_hash::FxHashMap;

use super::page::Letter;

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
}

/// An opaque rectangle.
pub(super) struct Cover {
    pub area: Rect,
    /// How many letters were drawn before it.
    pub letters_under: usize,
}

/// The letters that show in the rendered `page`.
pub(super) fn visible(letters: Vec<Painted>, covers: &[Cover], page: &RgbImage) -> Vec<Letter> {
    let is_covered = |index: usize, letter: &Letter| {
        let centre = letter.bounds.centre();
        let later = covers.iter().rev().take_while(|cover| cover.letters_under > index);
        later.take(MOST_COVERS).any(|cover| {
            cover.area.height() > f64::from(letter.bounds.height())
                && cover.area.contains(Point::new(centre.x.into(), centre.y.into()))
        })
    };
    let shows = |(index, painted): &(usize, Painted)| {
        !is_covered(*index, &painted.letter) && stands_out(painted, page)
    };
    letters.into_iter().enumerate().filter(shows).map(|(_, painted)| painted.letter).collect()
}

fn stands_out(Painted { letter, colour }: &Painted, page: &RgbImage) -> bool {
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

/// The pixels from a letter's accents to its descenders; of a large letter, a sample.
fn pixels_around(letter: &Letter, page: &RgbImage) -> Vec<[u8; 3]> {
    const MOST_ROWS: usize = 48;
    let (bounds, capital) = (letter.bounds, letter.bounds.height());
    let span = |from: f32, to: f32, size: u32| {
        let range = from as u32..(to.ceil() as u32).min(size);
        let step = range.len() / MOST_ROWS + 1;
        range.step_by(step)
    };
    let rows = span(bounds.top - 0.2 * capital, bounds.bottom + 0.3 * capital, page.height());
    let columns = span(bounds.left - 0.1 * capital, bounds.right + 0.1 * capital, page.width());
    rows.flat_map(|y| columns.clone().map(move |x| page.get_pixel(x, y).0)).collect()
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
