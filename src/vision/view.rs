//! Windows on a page.

use super::point::{Point, Quad};

/// A turned and scaled window on a page, with sides that the networks accept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    origin: Point,
    /// One pixel to the right, on the page.
    across: Point,
    pub width: usize,
    pub height: usize,
}

impl View {
    /// The smallest view that shows `points` with its x axis at `angle`, `zoom` times their size.
    pub fn around(points: impl IntoIterator<Item = Point>, angle: f32, zoom: f32) -> Self {
        let (across, down) =
            (Point::new(angle.cos(), angle.sin()), Point::new(-angle.sin(), angle.cos()));
        let (mut low, mut high) = (Point::new(f32::MAX, f32::MAX), Point::new(f32::MIN, f32::MIN));
        for point in points {
            low = Point::new(low.x.min(point.dot(across)), low.y.min(point.dot(down)));
            high = Point::new(high.x.max(point.dot(across)), high.y.max(point.dot(down)));
        }
        let [width, height] = [high.x - low.x, high.y - low.y]
            .map(|side| ((side * zoom - 0.5) as usize + 1).next_multiple_of(32));
        let corner = low.lerp(high, 0.5) - Point::new(width as f32, height as f32) * (0.5 / zoom);
        Self {
            origin: across * corner.x + down * corner.y,
            across: across * (1.0 / zoom),
            width,
            height,
        }
    }

    /// The whole of a page of `size`, whose longer side becomes `side` pixels.
    pub fn whole(size: Point, angle: f32, side: f32) -> Self {
        Self::around(Quad::rectangle(0.0, 0.0, size.x, size.y).0, angle, side / size.x.max(size.y))
    }

    /// The part that begins at the row `top`, and has at most `height` rows.
    pub fn band(&self, top: usize, height: usize) -> Self {
        Self {
            origin: self.place(Point::new(0.0, top as f32)),
            height: height.min(self.height - top),
            ..*self
        }
    }

    /// The reverse of [`Self::place`].
    pub fn find(&self, point: Point) -> Point {
        Point::new(self.across.dot(point - self.origin), self.across.cross(point - self.origin))
            * (1.0 / self.across.dot(self.across))
    }

    /// Where a point of the view lies on the page.
    pub fn place(&self, point: Point) -> Point {
        self.origin + self.across * point.x + Point::new(-self.across.y, self.across.x) * point.y
    }
}
