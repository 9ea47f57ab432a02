//! The text layer of a PDF page, where it can be trusted.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, PathEl, Rect, Shape};
use rustc_hash::FxHashMap;

use super::page::Letter;
use super::pdf_style::{self, Fonts};
use crate::vision::Bounds;

/// What a page draws within its visible area.
#[derive(Default)]
pub(super) struct Survey {
    /// The visible area, and then each clip that is in force.
    clips: Vec<Rect>,
    letters: Vec<Letter>,
    /// Everything that is drawn and is not text.
    drawings: Vec<Rect>,
    /// The area that pictures cover; a scan may be stored in strips.
    pictured: f64,
    /// The width and height of the picture with the most pixels.
    pub largest_picture: [u32; 2],
    /// Whether some text is in a font of bitmaps.
    has_bitmap_font: bool,
    /// How many letters are turned. They are left out.
    turned: usize,
    fonts: Fonts,
    /// Whether the last glyph was a space.
    after_space: bool,
    shapes: FxHashMap<u128, (f32, bool)>,
}

/// Goes through `page` at `scale` pixels a point, without decoding its pictures.
pub(super) fn survey(page: &Page, scale: f32) -> Survey {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, (width * scale).into(), (height * scale).into());
    let (cache, mut found) =
        (InterpreterCache::new(), Survey { clips: vec![area], ..Survey::default() });
    let transform = Affine::scale(scale.into()) * page.initial_transform(true).to_kurbo();
    interpret_page(
        page,
        &mut Context::new(transform, area, &cache, page.xref(), InterpreterSettings::default()),
        &mut found,
    );
    found
}

/// The letters of a page, or `None` if its pixels must be read instead.
pub(super) fn letters(mut found: Survey) -> Option<Vec<Letter>> {
    let area = found.clips[0];
    // The text under a scan is some other OCR's guess, and figurines that are pictures are not in the text at all.
    let is_scan = found.pictured > 0.4 * area.area();
    let is_figurine = |drawing: &&Rect| {
        let precedes = |Letter { bounds, text, .. }: &Letter| {
            let (size, gap) = (f64::from(bounds.height()), f64::from(bounds.left) - drawing.x1);
            gap.abs() < 0.6 * size
                && (f64::from(bounds.bottom) - drawing.y1).abs() < size
                && (0.8..2.5).contains(&(drawing.height() / size))
                && text.starts_with(|file| matches!(file, 'a'..='h' | 'x'))
        };
        (0.5..2.0).contains(&(drawing.width() / drawing.height()))
            && drawing.height() < area.height() / 20.0
            && found.letters.iter().any(precedes)
    };
    let named = found
        .letters
        .iter()
        .filter(|letter| letter.text.starts_with(char::is_alphanumeric))
        .count();
    let is_sound = !is_scan
        && !found.has_bitmap_font
        && 8 * found.turned < found.letters.len()
        && 2 * named > found.letters.len()
        && found.drawings.iter().take(5000).filter(is_figurine).nth(1).is_none();
    for letter in &mut found.letters {
        letter.font = found.fonts.font_of(letter.font);
    }
    pdf_style::mark_underlined(&mut found.letters, &found.drawings);
    is_sound.then_some(found.letters)
}

/// The mean width of a glyph's strokes, and whether it is too intricate for a letter.
fn shape(outline: &BezPath) -> (f32, bool) {
    let contours = outline.iter().filter(|element| matches!(element, PathEl::MoveTo(_))).count();
    (
        (2.0 * outline.area().abs() / (outline.perimeter(1.0) + 1.0)) as f32,
        contours > 3 || outline.elements().len() > 70,
    )
}

impl Survey {
    fn visible(&self) -> Rect {
        self.clips[self.clips.len() - 1]
    }
}

impl<'a> Device<'a> for Survey {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        /// Glyphs are drawn on a grid of 1000 units to the em.
        const CAPITAL: f64 = 690.0;
        if matches!(mode, DrawMode::Invisible) {
            return;
        }
        let font = self.fonts.start_run();
        let is_coloured = pdf_style::is_coloured(&props.paint);
        for positioned in run.glyphs() {
            let glyph: &Glyph = positioned;
            if let Glyph::Outline(glyph) = glyph {
                self.fonts.add_glyph(font, glyph.identifier().cache_key());
            }
            let (advance, (stroke, is_pictorial)) = match glyph {
                Glyph::Outline(glyph) => (
                    glyph.advance_width(),
                    *self
                        .shapes
                        .entry(glyph.identifier().cache_key())
                        .or_insert_with(|| shape(&glyph.outline())),
                ),
                Glyph::Type3(_) => (None, (0.0, false)),
            };
            let text = match glyph.as_unicode() {
                Some(BfString::Char(symbol)) => symbol.into(),
                Some(BfString::String(text)) => text,
                None => String::new(),
            };
            let transform = props.transform * positioned.transform();
            let area = transform.transform_rect_bbox(Rect::new(
                0.0,
                0.0,
                advance.map_or(500.0, f64::from),
                CAPITAL,
            ));
            if !self.visible().contains(area.center()) {
                continue;
            }
            self.has_bitmap_font |= advance.is_none();
            if transform.as_coeffs()[0] <= transform.as_coeffs()[1].abs() {
                self.turned += 1;
                continue;
            }
            let is_space = text.starts_with(char::is_whitespace);
            let follows_space = std::mem::replace(&mut self.after_space, is_space);
            if !is_space {
                let bounds = Bounds {
                    left: area.x0 as f32,
                    top: area.y0 as f32,
                    right: area.x1 as f32,
                    bottom: area.y1 as f32,
                };
                self.letters.push(Letter {
                    text,
                    code: glyph.char_code(),
                    font,
                    follows_space,
                    is_coloured,
                    is_underlined: false,
                    stroke,
                    is_pictorial,
                    bounds,
                });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.drawings.push(props.transform.transform_rect_bbox(path.bounding_box()));
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let area = props.transform.transform_rect_bbox(Rect::new(
            0.0,
            0.0,
            image.width().into(),
            image.height().into(),
        ));
        // Diagrams that are pictures make no scan, however many there are.
        let shown = area.intersect(self.visible());
        if shown.width() > 0.6 * self.clips[0].width()
            || shown.height() > 0.6 * self.clips[0].height()
        {
            self.pictured += shown.area();
        }
        let pixels = |size: &[u32; 2]| u64::from(size[0]) * u64::from(size[1]);
        self.largest_picture =
            std::cmp::max_by_key(self.largest_picture, [image.width(), image.height()], pixels);
        self.drawings.push(area);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.visible().intersect(clip.path.bounding_box()));
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn pop_transparency_group(&mut self) {}
}
