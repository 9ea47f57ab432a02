//! The order in which a page's diagrams are read.

use std::ops::Range;

use crate::finding::Diagram;
use crate::vision::{Point, Quad};

/// Two boards whose heights on the page differ by so many boards are in no common row, and not in
/// different ones either.
const STAGGERED: Range<f32> = 0.3..0.9;

/// Rows from the top and each row from the left; or columns, if the boards form no rows.
pub(super) fn sort(diagrams: &mut [Diagram]) {
    let Some(first) = diagrams.first() else { return };
    let Quad([origin, right, _, bottom]) = Quad::from_pixels(first.corners);
    let (across, down) = (right - origin, bottom - origin);
    // A board's place in board widths, along the page's own axes however the page is turned.
    let place = |diagram: &Diagram, axis: Point| {
        Quad::from_pixels(diagram.corners).centre().dot(axis) / axis.dot(axis)
    };
    let is_staggered =
        |a: &Diagram, b: &Diagram| STAGGERED.contains(&(place(a, down) - place(b, down)).abs());
    let in_columns = diagrams.iter().any(|a| diagrams.iter().any(|b| is_staggered(a, b)));
    let (outer, inner) = if in_columns { (across, down) } else { (down, across) };
    diagrams.sort_by(|a, b| place(a, outer).total_cmp(&place(b, outer)));
    for line in diagrams.chunk_by_mut(|a, b| place(b, outer) - place(a, outer) < 0.5) {
        line.sort_by(|a, b| place(a, inner).total_cmp(&place(b, inner)));
    }
}
