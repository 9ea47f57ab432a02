//! Where on a digital page a board can be, so that no more than that is drawn and searched.
//!
//! A board is made of drawings, pictures, or the glyphs of a diagram font, which fill a square each.
//! Lengths are in pixels.

use hayro::kurbo::Rect;

/// Marks that are closer than this belong to one figure. Lines of text stand further apart.
const GAP: f64 = 10.0;
/// No smaller figure holds a board that could be read.
const SMALLEST_SIDE: f64 = 80.0;
/// The share of a figure's side within which coordinates and markers stand.
const MARGIN: f64 = 0.25;
/// With more separate marks or figures than this, the whole page is searched.
const MOST_CLUSTERS: usize = 1000;
const MOST_FIGURES: usize = 24;
/// The same if a figure covers this share of the page, as a frame or a coloured ground does.
const LARGEST_SHARE: f64 = 0.5;
/// A square of a diagram font fills this share of its advance, across and down.
const TILE_SHARE: f64 = 0.88;

/// Whether a glyph with this `outline` may be a square of a board, or a piece of its rules.
pub(super) fn is_tile(outline: Rect, advance: f64, text: &str) -> bool {
    let is_box_drawing = text.starts_with(|symbol| ('─'..='▟').contains(&symbol));
    let (shorter, longer) =
        (outline.width().min(outline.height()), outline.width().max(outline.height()));
    is_box_drawing || shorter > TILE_SHARE * advance.max(longer)
}

/// The figures that `marks` make on a `page`, unless they leave too little of it out.
pub(super) fn find(marks: impl Iterator<Item = Rect>, page: Rect) -> Option<Vec<Rect>> {
    let mut clusters: Vec<Rect> = Vec::new();
    for mut mark in marks.filter(|mark| mark.overlaps(page)) {
        while let Some(near) = clusters.iter().rposition(|own| own.overlaps(mark.inflate(GAP, GAP)))
        {
            mark = mark.union(clusters.swap_remove(near));
        }
        clusters.push(mark.intersect(page));
        if clusters.len() > MOST_CLUSTERS {
            return None;
        }
    }
    clusters.retain(|own| own.width().min(own.height()) >= SMALLEST_SIDE);
    let are_small = clusters.iter().all(|own| own.area() < LARGEST_SHARE * page.area());
    (are_small && clusters.len() <= MOST_FIGURES).then_some(clusters)
}

/// A figure and what stands around it on a `page`, in whole pixels.
pub(super) fn with_margin(figure: Rect, page: Rect) -> Rect {
    let margin = MARGIN * figure.width().min(figure.height());
    figure.inflate(margin, margin).expand().intersect(page)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dark_squares_make_a_figure_and_rules_make_none() {
        let page = Rect::new(0.0, 0.0, 2000.0, 2800.0);
        let corner = |at: u8| (100.0 + 50.0 * f64::from(at % 8), 300.0 + 50.0 * f64::from(at / 8));
        let dark = (0..64).filter(|at| (at + at / 8) % 2 == 1);
        let squares = dark.map(|at| Rect::from_origin_size(corner(at), (50.0, 50.0)));
        let rule = Rect::new(100.0, 100.0, 1900.0, 102.0);
        let figures = find(squares.chain([rule]), page).unwrap();
        assert_eq!(figures, [Rect::new(100.0, 300.0, 500.0, 700.0)]);
        assert_eq!(find([page].into_iter(), page), None);
    }
}
