//! Where on a digital page a board can be, so that no more than that is drawn and searched.
//!
//! A board is made of drawings, pictures, or the glyphs of a diagram font, which fill a square each.
//! Lengths are in pixels.

use hayro::kurbo::Rect;

/// Marks that are closer than this belong to one figure. Lines of text stand further apart.
const GAP: f64 = 10.0;
/// No smaller figure holds a board that could be read.
const SMALLEST_SIDE: f64 = 80.0;
/// The seven inner rules of a board each way take this many path elements. A box takes fewer.
const LEAST_DETAIL: usize = 28;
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

/// Something that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub area: Rect,
    /// How many elements its paths have.
    pub detail: usize,
}

impl Mark {
    /// A glyph that may be a square of a board.
    pub fn tile(area: Rect) -> Self {
        Self { area, detail: 2 }
    }

    /// A picture or a pattern, which may show anything.
    pub fn picture(area: Rect) -> Self {
        Self { area, detail: LEAST_DETAIL }
    }
}

/// The figures that `marks` make on a `page`, unless they leave too little of it out.
pub(super) fn find(marks: &[Mark], page: Rect) -> Option<Vec<Rect>> {
    let mut clusters: Vec<Mark> = Vec::new();
    for &Mark { mut area, mut detail } in marks.iter().filter(|mark| mark.area.overlaps(page)) {
        while let Some(near) =
            clusters.iter().rposition(|own| own.area.overlaps(area.inflate(GAP, GAP)))
        {
            let near = clusters.swap_remove(near);
            area = area.union(near.area);
            detail += near.detail;
        }
        clusters.push(Mark { area: area.intersect(page), detail });
        if clusters.len() > MOST_CLUSTERS {
            return None;
        }
    }
    if clusters.iter().any(|own| own.area.area() > LARGEST_SHARE * page.area()) {
        return None;
    }
    clusters.retain(|Mark { area, detail }| {
        area.width().min(area.height()) >= SMALLEST_SIDE && *detail >= LEAST_DETAIL
    });
    (clusters.len() <= MOST_FIGURES).then(|| clusters.iter().map(|own| own.area).collect())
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
    fn dark_squares_make_a_figure_and_rules_and_boxes_make_none() {
        let page = Rect::new(0.0, 0.0, 2000.0, 2800.0);
        let corner = |at: u8| (100.0 + 50.0 * f64::from(at % 8), 300.0 + 50.0 * f64::from(at / 8));
        let dark = (0..64).filter(|at| (at + at / 8) % 2 == 1);
        let squares = dark.map(|at| Rect::from_origin_size(corner(at), (50.0, 50.0)));
        let rule = Rect::new(100.0, 100.0, 1900.0, 102.0);
        let frame = Mark { area: Rect::new(900.0, 300.0, 1500.0, 700.0), detail: 5 };
        let marks: Vec<Mark> = squares.chain([rule]).map(Mark::tile).chain([frame]).collect();
        let figures = find(&marks, page).unwrap();
        assert_eq!(figures, [Rect::new(100.0, 300.0, 500.0, 700.0)]);
        assert_eq!(find(&[Mark::picture(page)], page), None);
    }
}
