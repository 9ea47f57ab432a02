//! The text layer of a PDF page, where it can be trusted.

use std::mem::take;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hayro::hayro_interpret::font::{Glyph, GlyphRun, OutlineGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, PathEl, Rect, Shape as _};
use rustc_hash::FxHashMap;

use super::page::Letter;
use super::pdf_draw::Drawing;
use super::pdf_figures::{self, Mark};
use super::pdf_style::{self, Fonts};
use super::pdf_visible::{self, Cover, Painted};
use crate::vision::Bounds;

/// A page of which wide pictures cover this share is a scan.
const SCAN_SHARE: f64 = 0.4;
/// With more turned letters than one for this many upright ones, the page is read from its pixels.
const LETTERS_PER_TURNED: usize = 8;
/// Only this many drawings are tried as figurines. More are hatching.
const MOST_DRAWINGS: usize = 5000;
/// A picture that spans this share of the page, across or down, is wide. A diagram spans less.
const WIDE_PICTURE: f64 = 0.6;
/// A drawn figurine, in capitals: its height, and how far it stands from the next letter. Wider
/// bounds would take bullets and colour marks for figurines, and send the page to the slower reader.
const FIGURINE_HEIGHT: Range<f64> = 0.8..2.5;
const FIGURINE_GAP: f64 = 0.6;
/// Its width against its height, and the most that it takes of the page's height.
const FIGURINE_ASPECT: Range<f64> = 0.5..2.0;
const FIGURINE_SHARE: f64 = 0.05;
/// A path that fills this share of its bounds is a rectangle.
const FILLED: f64 = 0.99;
/// No letter's outline has more contours or segments than this. A figurine's has.
const MOST_CONTOURS: usize = 3;
const MOST_SEGMENTS: usize = 70;

#[derive(Clone, Copy)]
struct Clip {
    area: Rect,
    /// Whether all of that area is visible.
    is_rectangle: bool,
}

/// What a glyph's outline tells.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// The mean width of its strokes.
    stroke: f32,
    /// Whether it is too intricate for a letter.
    is_pictorial: bool,
    bounds: Rect,
}

/// The shapes of a document's glyphs so far. Outlines are slow to load, and most pages share theirs.
#[derive(Default)]
pub(super) struct Shapes(Mutex<FxHashMap<u128, Shape>>);

impl Shapes {
    fn of(&self, glyph: &OutlineGlyph, key: u128) -> Shape {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let old = known().get(&key).copied();
        old.unwrap_or_else(|| {
            let new = shape(&glyph.outline());
            known().insert(key, new);
            new
        })
    }
}

/// What a page draws within its visible area.
#[derive(Default)]
pub(super) struct Survey<'s> {
    /// The visible area, and then each clip that is in force.
    clips: Vec<Clip>,
    /// For each transparency group that is open, how much of its paint counts. `None` if that
    /// varies from place to place.
    groups: Vec<Option<f32>>,
    letters: Vec<Painted>,
    covers: Vec<Cover>,
    /// Everything that is drawn and is not text.
    drawings: Vec<Rect>,
    /// Those, and the glyphs that may be squares of a board.
    marks: Vec<Mark>,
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
    shapes: Option<&'s Shapes>,
}

/// Goes through `page` at `scale` pixels a point, without decoding its pictures.
pub(super) fn survey<'s>(page: &Page, scale: f32, shapes: &'s Shapes) -> Survey<'s> {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, (width * scale).into(), (height * scale).into());
    let cache = InterpreterCache::new();
    let clips = vec![Clip { area, is_rectangle: true }];
    let mut found = Survey { clips, shapes: Some(shapes), ..Survey::default() };
    let transform = Affine::scale(scale.into()) * page.initial_transform(true).to_kurbo();
    interpret_page(
        page,
        &mut Context::new(transform, area, &cache, page.xref(), InterpreterSettings::default()),
        &mut found,
    );
    pdf_visible::doubt_on_drawings(&mut found.letters, &found.drawings);
    found
}

/// The letters that show, or `None` if the page's pixels must be read instead. What is `rendered`
/// must take in [`Survey::area_in_doubt`].
pub(super) fn letters(mut found: Survey, rendered: &Drawing) -> Option<Vec<Letter>> {
    let area = found.clips[0].area;
    if found.is_scan() {
        return None;
    }
    let mut letters = pdf_visible::visible(take(&mut found.letters), &found.covers, rendered);
    let is_named = |letter: &&Letter| letter.text.starts_with(char::is_alphanumeric);
    let drawings = found.drawings.iter().take(MOST_DRAWINGS);
    let mut figurines = drawings.filter(|drawing| is_figurine(drawing, &letters, area));
    let is_sound = LETTERS_PER_TURNED * found.turned < letters.len()
        && 2 * letters.iter().filter(is_named).count() > letters.len()
        // Figurines that are pictures are not in the text at all. One may be a coincidence.
        && figurines.nth(1).is_none();
    if !is_sound {
        return None;
    }
    for letter in &mut letters {
        letter.font = found.fonts.font_of(letter.font);
    }
    let mut letters = pdf_visible::merge_overprinted(letters, found.fonts.run_count());
    pdf_style::mark_underlined(&mut letters, &found.drawings);
    Some(letters)
}

/// Whether a drawing is small and square, and stands just before a letter that goes on a move.
fn is_figurine(drawing: &Rect, letters: &[Letter], page: Rect) -> bool {
    let precedes = |Letter { bounds, text, .. }: &Letter| {
        let (size, gap) = (f64::from(bounds.height()), f64::from(bounds.left) - drawing.x1);
        gap.abs() < FIGURINE_GAP * size
            && (f64::from(bounds.bottom) - drawing.y1).abs() < size
            && FIGURINE_HEIGHT.contains(&(drawing.height() / size))
            && text.starts_with(|file| matches!(file, 'a'..='h' | 'x'))
    };
    FIGURINE_ASPECT.contains(&(drawing.width() / drawing.height()))
        && drawing.height() < FIGURINE_SHARE * page.height()
        && letters.iter().any(precedes)
}

fn text_of(glyph: &Glyph) -> String {
    match glyph.as_unicode() {
        Some(BfString::Char(symbol)) => symbol.into(),
        Some(BfString::String(text)) => text,
        None => String::new(),
    }
}

pub(super) fn bounds_of(area: Rect) -> Bounds {
    Bounds {
        left: area.x0 as f32,
        top: area.y0 as f32,
        right: area.x1 as f32,
        bottom: area.y1 as f32,
    }
}

fn is_rectangle(path: &BezPath) -> bool {
    /// Four sides, a start and an end.
    const MOST_ELEMENTS: usize = 6;
    path.elements().len() <= MOST_ELEMENTS
        && path.area().abs() > FILLED * path.bounding_box().area()
}

fn shape(outline: &BezPath) -> Shape {
    let contours = outline.iter().filter(|element| matches!(element, PathEl::MoveTo(_))).count();
    Shape {
        stroke: (2.0 * outline.area().abs() / (outline.perimeter(1.0) + 1.0)) as f32,
        is_pictorial: contours > MOST_CONTOURS || outline.elements().len() > MOST_SEGMENTS,
        bounds: outline.control_box(),
    }
}

impl Survey<'_> {
    /// The text under a scan is some other OCR's guess.
    fn is_scan(&self) -> bool {
        self.pictured > SCAN_SHARE * self.clips[0].area.area() || self.has_bitmap_font
    }

    /// The only places where a board can be; `None` if that is anywhere.
    pub fn figures(&self) -> Option<Vec<Rect>> {
        let page = self.clips[0].area;
        if self.is_scan() || self.letters.is_empty() {
            None
        } else {
            pdf_figures::find(&self.marks, page.trunc())
        }
    }

    /// The area in which only pixels can tell whether the letters show.
    pub fn area_in_doubt(&self) -> Option<Rect> {
        pdf_visible::area_in_doubt(&self.letters)
    }

    fn clip(&self) -> Clip {
        self.clips[self.clips.len() - 1]
    }

    fn visible(&self) -> Rect {
        self.clip().area
    }

    /// The colour and the opacity that something is drawn with, if they are the same all over.
    fn even_paint(&self, props: &DrawProps) -> Option<([u8; 3], f32)> {
        let Paint::Color(colour) = &props.paint else { return None };
        let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
        let of_groups: f32 = self.groups.iter().copied().product::<Option<f32>>()?;
        let is_plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
        is_plain.then_some(([red, green, blue], of_groups * f32::from(alpha) / 255.0))
    }
}

impl<'a> Device<'a> for Survey<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        /// Glyphs are drawn on a grid of 1000 units to the em.
        const CAPITAL: f64 = 690.0;
        /// Paint of less opacity cannot be made out.
        const FAINTEST: f32 = 0.08;
        let paint = self.even_paint(&props);
        if matches!(mode, DrawMode::Invisible)
            || paint.is_some_and(|(_, opacity)| opacity < FAINTEST)
        {
            return;
        }
        let font = self.fonts.start_run();
        if let Some(Glyph::Outline(first)) = run.glyphs().first().map(|first| &**first)
            && let Some(data) = first.font_data()
        {
            self.fonts.add_key(font, data.cache_key);
        }
        let is_plain = self.clip().is_rectangle && paint.is_some_and(pdf_visible::shows_on_white);
        let is_coloured = pdf_style::is_coloured(&props.paint);
        for positioned in run.glyphs() {
            let glyph: &Glyph = positioned;
            let (advance, Shape { stroke, is_pictorial, bounds: outline }) = match glyph {
                Glyph::Outline(glyph) => {
                    let key = glyph.identifier().cache_key();
                    self.fonts.add_key(font, key);
                    let shape = self.shapes.map(|shapes| shapes.of(glyph, key));
                    (glyph.advance_width(), shape.unwrap_or_default())
                }
                Glyph::Type3(_) => (None, Shape::default()),
            };
            let text = text_of(glyph);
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
            if pdf_figures::is_tile(outline, advance.unwrap_or_default().into(), &text) {
                self.marks.push(Mark::tile(transform.transform_rect_bbox(outline)));
            }
            if transform.as_coeffs()[0] <= transform.as_coeffs()[1].abs() {
                self.turned += 1;
                continue;
            }
            let is_space = text.starts_with(char::is_whitespace);
            let follows_space = std::mem::replace(&mut self.after_space, is_space);
            if !is_space {
                let bounds = bounds_of(area);
                let letter = Letter {
                    text,
                    code: glyph.char_code(),
                    font,
                    follows_space,
                    is_coloured,
                    is_underlined: false,
                    stroke,
                    is_pictorial,
                    bounds,
                };
                let colour = paint.map(|(colour, _)| colour);
                self.letters.push(Painted { letter, colour, is_plain });
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        let area = props.transform.transform_rect_bbox(path.bounding_box());
        self.drawings.push(area);
        self.marks.push(match props.paint {
            Paint::Color(_) => Mark { area, detail: path.elements().len() },
            _ => Mark::picture(area),
        });
        if matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..))
            && self.clip().is_rectangle
            && self.even_paint(&props).is_some_and(|(_, opacity)| opacity >= 1.0)
            && is_rectangle(&(props.transform * path))
        {
            let area = area.intersect(self.visible());
            self.covers.push(Cover { area, letters_under: self.letters.len() });
        }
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
        if shown.width() > WIDE_PICTURE * self.clips[0].area.width()
            || shown.height() > WIDE_PICTURE * self.clips[0].area.height()
        {
            self.pictured += shown.area();
        }
        let pixels = |size: &[u32; 2]| u64::from(size[0]) * u64::from(size[1]);
        self.largest_picture =
            std::cmp::max_by_key(self.largest_picture, [image.width(), image.height()], pixels);
        self.drawings.push(area);
        self.marks.push(Mark::picture(area));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(Clip {
            area: self.visible().intersect(clip.path.bounding_box()),
            is_rectangle: self.clip().is_rectangle && is_rectangle(&clip.path),
        });
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'a>>,
        blend: BlendMode,
    ) {
        self.groups.push((mask.is_none() && blend == BlendMode::Normal).then_some(opacity));
    }

    fn pop_clip(&mut self) {
        self.clips.truncate((self.clips.len() - 1).max(1));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
    }
}
