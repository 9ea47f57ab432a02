//! Draws a PDF page, or a part of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::kurbo::{Affine, Rect};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};
use hayro::{RenderCache, RenderSettings};
use image::RgbImage;

use super::page::Page;
use crate::vision::Point;

#[derive(Default)]
pub(super) struct Drawing {
    pub picture: RgbImage,
    /// Where its top left corner lies on the page.
    pub origin: Point,
    /// The renderer only warns of a picture that it leaves out.
    pub lacks_a_picture: bool,
}

impl Drawing {
    /// The `area` of a page that is drawn at `scale` pixels a point. It is in whole pixels.
    pub fn new(page: &PdfPage, scale: f32, area: Rect) -> Self {
        let lacks_a_picture = Arc::new(AtomicBool::new(false));
        let flag = lacks_a_picture.clone();
        let warning_sink = Arc::new(move |warning| {
            if matches!(warning, InterpreterWarning::ImageDecodeFailure) {
                flag.store(true, Ordering::Relaxed);
            }
        });
        let [width, height] = [area.width(), area.height()].map(|side| (side as u16).max(1));
        let mut context = RenderContext::new(width, height);
        hayro::render_into(
            page,
            &RenderCache::new(),
            &InterpreterSettings { warning_sink, ..Default::default() },
            &RenderSettings { force_image_interpolation: true, ..Default::default() },
            &mut context,
            Affine::translate(-area.origin().to_vec2())
                * Affine::scale(scale.into())
                * page.initial_transform(true).to_kurbo(),
        );
        context.flush();
        let mut pixmap = Pixmap::new(width, height);
        let on_white =
            RasterizerSettings { target_init: TargetInit::Clear(WHITE), ..Default::default() };
        context.render_with(&mut pixmap, &mut Resources::default(), on_white);
        let pixels: Vec<[u8; 3]> =
            pixmap.data().iter().map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        Self {
            picture: RgbImage::from_raw(width.into(), height.into(), pixels.into_flattened())
                .expect("three bytes a pixel"),
            origin: Point::new(area.x0 as f32, area.y0 as f32),
            lacks_a_picture: lacks_a_picture.load(Ordering::Relaxed),
        }
    }

    /// An `area` of the page that lies within the drawing, in whole pixels.
    pub fn part(&self, area: Rect) -> Page {
        let origin = Point::new(area.x0 as f32, area.y0 as f32);
        let Point { x: left, y: top } = origin - self.origin;
        let (width, height) = (area.width() as usize, area.height() as usize);
        let rows = self.picture.as_chunks::<3>().0.chunks(self.picture.width() as usize);
        let mut pixels = Vec::with_capacity(width * height);
        for row in rows.skip(top as usize).take(height) {
            pixels.extend_from_slice(&row[left as usize..][..width]);
        }
        let picture = RgbImage::from_raw(width as u32, height as u32, pixels.into_flattened());
        Page::part(picture.expect("three bytes a pixel"), origin)
    }
}
