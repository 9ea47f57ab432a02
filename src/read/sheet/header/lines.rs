//! Finds the lines of handwriting and of print on a form, and its ticks and circles.
//!
//! Places are on the upright form, and lengths are in rows of its grid.

use crate::finding::error::Result;
use crate::nn::ctc::Lattice;
use crate::read::networks::{Network, Networks};
use crate::read::print::{self, PrintedLine};
use crate::read::sheet::cells;
use crate::vision::{Bounds, Plane, Point, Pyramid, Quad, View};

/// The height of a row in the model's input, in pixels.
const PITCH: f32 = 26.0;
/// Pixels of the input for each cell of the model's maps.
const STRIDE: f32 = 4.0;
/// The model gives a height as the log of its ratio to this many pixels.
const USUAL_HEIGHT: f32 = 12.0;
/// A line's core is above this logit. Faint ink costs only a reading.
const CORE_LOGIT: f32 = -0.7;
const SMALLEST_CORE: u32 = 2;
/// A mark counts only on one of the printed results, so a faint one will do.
const MARK_LOGIT: f32 = -1.0;
const SMALLEST_MARK: u32 = 3;
/// Keeps the slope of a short line near zero: its cells count as this much more spread out.
const LEVELLING: f32 = 30.0;

/// Handwriting is read in windows of these multiples of its height, since that is a rough measure.
const WINDOWS: [f32; 3] = [2.7, 2.25, 3.25];
/// The room before and after a line, in heights of a capital.
const INK_MARGIN: f32 = 0.45;
const PRINT_MARGIN: f32 = 0.2;

/// A line of handwriting or print.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    /// The two ends of its middle.
    pub start: Point,
    pub end: Point,
    /// That of its capitals.
    pub height: f32,
}

impl Line {
    pub fn centre(&self) -> Point {
        self.start.lerp(self.end, 0.5)
    }

    pub fn width(&self) -> f32 {
        self.end.x - self.start.x
    }

    /// The point of its middle that is at `x`.
    pub fn at(&self, x: f32) -> Point {
        self.start.lerp(self.end, (x - self.start.x) / self.width())
    }

    /// Takes in the `next` word.
    pub fn extend(&mut self, next: &Self) {
        let share = next.width() / (next.width() + self.width());
        self.height += share * (next.height - self.height);
        if next.end.x > self.end.x {
            self.end = next.end;
        }
    }

    /// The line at `scale` times its height, and longer by `margin` heights at each end.
    fn window(&self, scale: f32, margin: f32) -> Quad {
        let along = (self.end - self.start) * (margin * self.height / self.width());
        let down = Point::new(0.0, 0.5 * scale * self.height);
        let (start, end) = (self.start - along, self.end + along);
        Quad([start - down, end - down, end + down, start + down])
    }
}

/// A part of a page, and what stands on it.
pub(super) struct Form<'a> {
    networks: &'a Networks,
    page: &'a Pyramid,
    view: View,
    pub written: Vec<Line>,
    pub printed: Vec<Line>,
    /// Ticks, and the middles of circles.
    pub marks: Vec<Point>,
}

impl<'a> Form<'a> {
    /// Looks at the part around `points`, whose lines run at `angle` and are `row` pixels apart.
    pub fn find(
        networks: &'a Networks,
        page: &'a Pyramid,
        points: Vec<Point>,
        angle: f32,
        row: f32,
    ) -> Result<Self> {
        let model: &Network = &networks.fields;
        let view = View::around(points, angle, PITCH / row);
        let maps = model.run(&page.view(&view))?.planes();
        let [written @ .., _, _, _, marks] = &maps[..] else {
            return Err(model.error("it must give seven maps"));
        };
        let blobs = marks.blobs(MARK_LOGIT).into_iter().filter(|blob| blob.area >= SMALLEST_MARK);
        Ok(Self {
            networks,
            page,
            view,
            written: lines(written),
            printed: lines(&maps[written.len()..]),
            marks: blobs.map(|blob| blob.bounds().centre() * (STRIDE / PITCH)).collect(),
        })
    }

    pub fn on_page(&self, point: Point) -> Point {
        self.view.place(point * PITCH)
    }

    /// Where a line of handwriting is on the page.
    pub fn place_of(&self, line: &Line) -> Quad {
        line.window(WINDOWS[1], INK_MARGIN).map(|point| self.on_page(point))
    }

    /// What the handwriting model makes of a line: at its likeliest size, and at the others too if
    /// that first reading `is_open`.
    pub fn read_ink(
        &self,
        line: &Line,
        is_open: impl Fn(&Lattice) -> bool,
    ) -> Result<Vec<Lattice>> {
        let mut views = Vec::new();
        for scale in WINDOWS {
            let window = line.window(scale, INK_MARGIN).map(|point| self.on_page(point));
            views.push(cells::read_window(&self.networks.ink, self.page, &window)?);
            if views.len() == 1 && !is_open(&views[0]) {
                break;
            }
        }
        Ok(views)
    }

    pub fn read_print(&self, line: &Line) -> Result<PrintedLine> {
        let capitals = line.window(1.0, PRINT_MARGIN).map(|point| self.on_page(point));
        print::read_line(&self.networks.print, self.page, &print::window(&capitals))
    }
}

/// The lines in the first three `maps`: their cores, the way to their middles, and their heights.
fn lines(maps: &[Plane]) -> Vec<Line> {
    let blobs = maps[0].blobs(CORE_LOGIT).into_iter().filter(|blob| blob.area >= SMALLEST_CORE);
    blobs.map(|blob| fitted(maps, blob.bounds())).collect()
}

/// The straight line through the middles to which the cells of a core point.
fn fitted(maps: &[Plane], bounds: Bounds) -> Line {
    let (core, offset, height) = (&maps[0], &maps[1], &maps[2]);
    let mut middles = Vec::new();
    let mut log_heights = 0.0;
    for y in bounds.top as usize..bounds.bottom as usize {
        for x in bounds.left as usize..bounds.right as usize {
            if core.get(x, y) > CORE_LOGIT {
                middles.push(Point::new(x as f32 + 0.5, y as f32 + 0.5 + offset.get(x, y)));
                log_heights += height.get(x, y);
            }
        }
    }
    let count = middles.len() as f32;
    let mean = middles.iter().fold(Point::default(), |sum, &middle| sum + middle) * (1.0 / count);
    let (mut spread, mut rise) = (LEVELLING * count, 0.0);
    for away in middles.iter().map(|&middle| middle - mean) {
        spread += away.x * away.x;
        rise += away.x * away.y;
    }
    let at = |x: f32| Point::new(x, mean.y + (x - mean.x) * rise / spread) * (STRIDE / PITCH);
    Line {
        start: at(bounds.left),
        end: at(bounds.right),
        height: (log_heights / count).exp() * USUAL_HEIGHT / PITCH,
    }
}
