//! Lays what was read over the page that it was read from.

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::mono_font::ascii::FONT_9X15_BOLD;
use embedded_graphics::prelude::OriginDimensions;
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use imageproc::drawing::draw_polygon_mut;

use crate::finding::{Diagram, Finding, Game, Status, square_at};
use crate::input::Page;
use crate::vision::{Homography, Point, Quad};

const GREEN: Rgb<u8> = Rgb([16, 128, 64]);
const ORANGE: Rgb<u8> = Rgb([222, 92, 0]);
const WHITE: Rgb<u8> = Rgb([255, 255, 255]);
const BLACK: Rgb<u8> = Rgb([20, 20, 20]);

/// A bitmap font: `imageproc` draws only TrueType, of which none is shipped.
const FONT: MonoFont = FONT_9X15_BOLD;
/// Smaller pictures are enlarged to this longer side, so that the labels fit.
const SMALLEST: f32 = 900.0;
/// The font is enlarged once for this many pixels of a cell's height, and of a square's.
const CELL_PER_SCALE: f32 = 36.0;
const SQUARE_PER_SCALE: f32 = 50.0;
/// Half the width of a line is a pixel for this many of the picture's longer side.
const SIDE_PER_LINE: u32 = 1200;
/// A piece's letter stands this share of a square from its corner.
const LETTER_INSET: f32 = 0.04;

/// `page` with those of `findings` that come from it: green where sure, orange where not.
///
/// ```
/// use scanmate::{Document, Finding, Scanner};
///
/// let page = Document::open("tests/fixtures/diagram.png")?.page(1)?;
/// let found: Vec<_> = Scanner::new().diagrams(&page)?.into_iter().map(Finding::Diagram).collect();
/// assert_ne!(scanmate::draw(&page, &found), scanmate::draw(&page, &[]));
/// # Ok::<(), scanmate::Error>(())
/// ```
pub fn draw(page: &Page, findings: &[Finding]) -> RgbImage {
    let size = page.extent();
    let zoom = (SMALLEST / size.x.max(size.y)).max(1.0);
    let mut picture = page.picture().to_rgb8();
    if zoom > 1.0 {
        let size = size * zoom;
        picture = imageops::resize(&picture, size.x as u32, size.y as u32, FilterType::CatmullRom);
    }
    let mut canvas = Canvas { page, zoom, picture };
    for finding in findings {
        match finding {
            Finding::Diagram(diagram) if diagram.sources.contains(page.source()) => {
                canvas.diagram(diagram);
            }
            Finding::Game(game) => canvas.game(game),
            _ => {}
        }
    }
    canvas.picture
}

fn colour_of(status: Status) -> Rgb<u8> {
    if status == Status::Sure { GREEN } else { ORANGE }
}

struct Canvas<'a> {
    page: &'a Page,
    zoom: f32,
    picture: RgbImage,
}

impl Canvas<'_> {
    fn diagram(&mut self, diagram: &Diagram) {
        let board = self.page.quad(&diagram.corners).map(|corner| corner * self.zoom);
        self.outline(&board, colour_of(diagram.status));
        let pairs: Vec<_> =
            Quad::rectangle(0.0, 0.0, 8.0, 8.0).0.into_iter().zip(board.0).collect();
        let Some(frame) = Homography::fit(&pairs) else { return };
        for index in 0..64 {
            let square = square_at(index, diagram.white_at_bottom);
            let (x, y) = ((index % 8) as f32, (index / 8) as f32);
            let cell = Quad::rectangle(x, y, x + 1.0, y + 1.0).map(|corner| frame.apply(corner));
            if diagram.doubts.iter().any(|doubt| doubt.square == square) {
                self.outline(&cell, ORANGE);
            }
            if let Some(piece) = diagram.board().piece_at(square) {
                let (ink, paper) = piece.color.fold_wb((GREEN, WHITE), (WHITE, BLACK));
                let scale = cell.height() / SQUARE_PER_SCALE;
                let letter = label(&piece.char().to_string(), scale, ink, paper);
                self.paste(&letter, cell.at(LETTER_INSET, LETTER_INSET));
            }
        }
    }

    fn game(&mut self, game: &Game) {
        for ply in &game.moves {
            for place in &ply.places {
                if game.sources.get(place.source) != Some(self.page.source()) {
                    continue;
                }
                let cell = self.page.quad(&place.corners).map(|corner| corner * self.zoom);
                let colour = colour_of(ply.status);
                self.outline(&cell, colour);
                let san =
                    label(&ply.san.to_string(), cell.height() / CELL_PER_SCALE, WHITE, colour);
                let top_right = cell.0[1];
                self.paste(&san, top_right - Point::new(san.width() as f32, 0.0));
            }
        }
    }

    /// Draws each side as a narrow polygon.
    fn outline(&mut self, quad: &Quad, colour: Rgb<u8>) {
        let longer_side = self.picture.width().max(self.picture.height());
        let half_width = (longer_side / SIDE_PER_LINE).max(1) as f32;
        // A corner far off the page would take long to draw.
        let reach = 2.0 * longer_side as f32;
        let pixel = |value: f32| value.clamp(-reach, reach).round() as i32;
        for side in 0..4 {
            let (from, to) = (quad.0[side], quad.0[(side + 1) % 4]);
            let along = (to - from) * (half_width / from.distance(to));
            let across = Point::new(-along.y, along.x);
            let (from, to) = (from - along, to + along);
            let polygon = [from + across, to + across, to - across, from - across]
                .map(|corner| imageproc::point::Point::new(pixel(corner.x), pixel(corner.y)));
            if polygon[0] != polygon[3] {
                draw_polygon_mut(&mut self.picture, &polygon, colour);
            }
        }
    }

    fn paste(&mut self, label: &RgbImage, top_left: Point) {
        imageops::replace(&mut self.picture, label, top_left.x as i64, top_left.y as i64);
    }
}

/// ASCII `text` as a picture, with the font enlarged by about `scale`.
fn label(text: &str, scale: f32, ink: Rgb<u8>, paper: Rgb<u8>) -> RgbImage {
    const LARGEST_SCALE: f32 = 64.0;
    let scale = scale.round().clamp(1.0, LARGEST_SCALE) as u32;
    let glyph = FONT.character_size;
    let glyphs_per_row = FONT.image.size().width / glyph.width;
    let is_inked = |x: u32, y: u32| {
        let symbol = char::from(text.as_bytes()[(x / glyph.width) as usize]);
        let index = FONT.glyph_mapping.index(symbol) as u32;
        let left = index % glyphs_per_row * glyph.width;
        let top = index / glyphs_per_row * glyph.height;
        let in_font = [(left + x % glyph.width) as i32, (top + y) as i32];
        FONT.image.pixel(in_font.into()).is_some_and(|pixel| pixel.is_on())
    };
    let width = text.len() as u32 * glyph.width * scale;
    RgbImage::from_fn(width, glyph.height * scale, |x, y| {
        if is_inked(x / scale, y / scale) { ink } else { paper }
    })
}
