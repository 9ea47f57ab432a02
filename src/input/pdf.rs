//! The pages of a PDF: their text layers, and as much of their pixels as is needed.

use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::kurbo::Rect;

use super::limits::check_size;
use super::page::{Figure, Page};
use super::pdf_draw::Drawing;
use super::pdf_text::{Shapes, bounds_of};
use super::{pdf_budget, pdf_figures, pdf_streams, pdf_text};
use crate::finding::error::{Error, Result};

/// Small print is legible at this resolution. More would only be slower.
const DOTS_PER_INCH: f32 = 240.0;
const POINTS_PER_INCH: f32 = 72.0;
/// Bounds on a rendered page's longer side: scanners write any page size into their PDFs.
const LONGER_SIDE: RangeInclusive<f32> = 2000.0..=6000.0;
/// The parser keeps the instructions of every page that was drawn. Past this many bytes of them,
/// the file is parsed afresh.
const MOST_KEPT: usize = 64 << 20;

pub(super) struct Pages {
    bytes: Arc<Vec<u8>>,
    count: usize,
    parsed: Mutex<Parsed>,
    shapes: Shapes,
}

struct Parsed {
    pdf: Arc<Pdf>,
    kept_bytes: usize,
}

impl Pages {
    pub fn new(bytes: Arc<Vec<u8>>) -> Result<Self> {
        pdf_streams::check_structure(&bytes)?;
        let parsed = parse(&bytes)?;
        let count = parsed.pdf.pages().len();
        Ok(Self { bytes, count, parsed: Mutex::new(parsed), shapes: Shapes::default() })
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn render(&self, index: usize) -> Result<Page> {
        let parsed = || self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        let pdf = parsed().pdf.clone();
        let page = &pdf.pages()[index];
        let instruction_bytes = pdf_budget::check(page)?;
        {
            let mut parsed = parsed();
            parsed.kept_bytes += instruction_bytes;
            if parsed.kept_bytes > MOST_KEPT {
                *parsed = parse(&self.bytes)?;
            }
        }
        render(pdf.clone(), index, &self.shapes)
    }
}

fn parse(bytes: &Arc<Vec<u8>>) -> Result<Parsed> {
    let cause = match Pdf::new(bytes.clone()) {
        Ok(pdf) if !pdf.pages().is_empty() => return Ok(Parsed { pdf: pdf.into(), kept_bytes: 0 }),
        Ok(_) => "the PDF has no pages, or ends early",
        Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
            "the PDF is protected by a password"
        }
        Err(LoadPdfError::Decryption(_)) => "the PDF is encrypted in a way that cannot be read",
        Err(LoadPdfError::Invalid) => "the PDF is damaged or ends early",
    };
    Err(Error::Unreadable(cause.into()))
}

fn render(pdf: Arc<Pdf>, index: usize, shapes: &Shapes) -> Result<Page> {
    let page = &pdf.pages()[index];
    let (width, height) = page.render_dimensions();
    let points = width.max(height);
    let pixels = points * DOTS_PER_INCH / POINTS_PER_INCH;
    let scale = pixels.clamp(*LONGER_SIDE.start(), *LONGER_SIDE.end()) / points;
    let sides = [width, height].map(|side| (side * scale) as u32);
    check_size(sides[0], sides[1])?;
    let whole = Rect::new(0.0, 0.0, sides[0].into(), sides[1].into());
    let survey = pdf_text::survey(page, scale, shapes);
    check_size(survey.largest_picture[0].max(1), survey.largest_picture[1].max(1))?;

    let figures = survey.figures();
    log::trace!("page {} has the figures {figures:?}", index + 1);
    let needed = match &figures {
        Some(figures) => {
            let views = figures.iter().map(|&figure| pdf_figures::with_margin(figure, whole));
            views.chain(survey.area_in_doubt()).reduce(|all, one| all.union(one))
        }
        None => Some(whole),
    };
    let needed = needed.map(|area| area.expand().intersect(whole));
    let mut drawing = needed.map_or_else(Drawing::default, |area| Drawing::new(page, scale, area));
    let letters = pdf_text::letters(survey, &drawing);

    let mut rendered = match figures.filter(|_| letters.is_some()) {
        Some(figures) => {
            let figure = |area: Rect| Figure {
                bounds: bounds_of(area),
                view: drawing.part(pdf_figures::with_margin(area, whole)),
            };
            let pdf = AssertUnwindSafe(pdf.clone());
            let draw = move || Drawing::new(&pdf.pages()[index], scale, whole).picture;
            let mut undrawn = Page::undrawn(sides, draw);
            undrawn.figures = Some(figures.into_iter().map(figure).collect());
            undrawn
        }
        None => {
            if needed != Some(whole) {
                drawing = Drawing::new(page, scale, whole);
            }
            if drawing.lacks_a_picture && letters.is_none() {
                return Err(Error::Unreadable("a picture on this page cannot be decoded".into()));
            }
            Page::new(drawing.picture.into())?
        }
    };
    rendered.letters = letters;
    Ok(rendered)
}
