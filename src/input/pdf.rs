//! Renders the pages of a PDF.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

use super::limits::check_size;
use super::page::Page;
use super::{pdf_budget, pdf_streams, pdf_text};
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
}

struct Parsed {
    pdf: Arc<Pdf>,
    kept_bytes: usize,
}

impl Pages {
    pub fn new(bytes: Arc<Vec<u8>>) -> Result<Self> {
        pdf_streams::check_structure(&bytes)?;
        let parsed = parse(&bytes)?;
        Ok(Self { bytes, count: parsed.pdf.pages().len(), parsed: Mutex::new(parsed) })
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
        render(page)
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

fn render(page: &PdfPage) -> Result<Page> {
    let (width, height) = page.render_dimensions();
    let points = width.max(height);
    let pixels = points * DOTS_PER_INCH / POINTS_PER_INCH;
    let scale = pixels.clamp(*LONGER_SIDE.start(), *LONGER_SIDE.end()) / points;
    let survey = pdf_text::survey(page, scale);
    check_size(survey.largest_picture[0].max(1), survey.largest_picture[1].max(1))?;
    let drawing = draw(page, scale);
    let letters = pdf_text::letters(survey, &drawing.picture);
    if drawing.lacks_a_picture && letters.is_none() {
        return Err(Error::Unreadable("a picture on this page cannot be decoded".into()));
    }
    let mut rendered = Page::new(drawing.picture.into())?;
    rendered.letters = letters;
    Ok(rendered)
}

struct Drawing {
    picture: RgbImage,
    /// The renderer only warns of a picture that it leaves out.
    lacks_a_picture: bool,
}

fn draw(page: &PdfPage, scale: f32) -> Drawing {
    let lacks_a_picture = Arc::new(AtomicBool::new(false));
    let flag = lacks_a_picture.clone();
    let warning_sink = Arc::new(move |warning| {
        if matches!(warning, InterpreterWarning::ImageDecodeFailure) {
            flag.store(true, Ordering::Relaxed);
        }
    });
    let pixmap = hayro::render(
        page,
        &RenderCache::new(),
        &InterpreterSettings { warning_sink, ..Default::default() },
        &RenderSettings { force_image_interpolation: true, ..Default::default() },
        &PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE },
    );
    let pixels: Vec<[u8; 3]> =
        pixmap.data().iter().map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
    let (width, height) = (pixmap.width().into(), pixmap.height().into());
    Drawing {
        picture: RgbImage::from_raw(width, height, pixels.into_flattened())
            .expect("three bytes a pixel"),
        lacks_a_picture: lacks_a_picture.load(Ordering::Relaxed),
    }
}
