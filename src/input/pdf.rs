//! Renders the pages of a PDF.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

use super::limits::check_size;
use super::page::Page;
use super::pdf_text;
use crate::finding::error::{Error, Result};

const DOTS_PER_INCH: f32 = 240.0;
/// Bounds on a rendered page's longer side: scanners write any page size into their PDFs.
const SIDES: (f32, f32) = (2000.0, 6000.0);

pub(super) struct Pages(Box<Pdf>);

impl Pages {
    pub fn new(bytes: Arc<Vec<u8>>) -> Result<Self> {
        let cause = match Pdf::new(bytes) {
            Ok(pdf) if !pdf.pages().is_empty() => return Ok(Self(pdf.into())),
            Ok(_) => "the PDF has no pages, or ends early",
            Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected)) => {
                "the PDF is protected by a password"
            }
            Err(LoadPdfError::Decryption(_)) => "the PDF is encrypted in a way that cannot be read",
            Err(LoadPdfError::Invalid) => "the PDF is damaged or ends early",
        };
        Err(Error::Unreadable(cause.into()))
    }

    pub fn count(&self) -> usize {
        self.0.pages().len()
    }

    pub fn render(&self, index: usize) -> Result<Page> {
        let page = &self.0.pages()[index];
        let (width, height) = page.render_dimensions();
        let longer = width.max(height);
        let scale = (longer * DOTS_PER_INCH / 72.0).clamp(SIDES.0, SIDES.1) / longer;
        let survey = pdf_text::survey(page, scale);
        // The renderer has no limit of its own, and only warns of a picture that it leaves out.
        check_size(survey.largest_picture[0].max(1), survey.largest_picture[1].max(1))?;
        let has_gap = Arc::new(AtomicBool::new(false));
        let flag = has_gap.clone();
        let warning_sink = Arc::new(move |warning| {
            flag.fetch_or(
                matches!(warning, InterpreterWarning::ImageDecodeFailure),
                Ordering::Relaxed,
            );
        });
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let settings = RenderSettings { force_image_interpolation: true, ..Default::default() };
        let pixmap = hayro::render(
            page,
            &RenderCache::new(),
            &InterpreterSettings { warning_sink, ..Default::default() },
            &settings,
            &size,
        );
        let letters = pdf_text::letters(survey);
        if has_gap.load(Ordering::Relaxed) && letters.is_none() {
            return Err(Error::Unreadable("a picture on this page cannot be decoded".into()));
        }
        let pixels = Vec::from_iter(pixmap.data().iter().map(|pixel| [pixel.r, pixel.g, pixel.b]))
            .into_flattened();
        let picture = RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixels)
            .expect("three bytes a pixel");
        let mut rendered = Page::new(picture.into())?;
        rendered.letters = letters;
        Ok(rendered)
    }
}
