//! Upright rectangles.

use super::point::{Point, Quad};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Bounds {
    /// The smallest rectangle around all of `parts`.
    pub fn around(parts: impl IntoIterator<Item = Self>) -> Self {
        let union = |a: Self, b: Self| Self {
            left: a.left.min(b.left),
            top: a.top.min(b.top),
            right: a.right.max(b.right),
            bottom: a.bottom.max(b.bottom),
        };
        parts.into_iter().reduce(union).unwrap_or_default()
    }

    pub fn of(quad: &Quad) -> Self {
        Self::around(quad.0.map(|Point { x, y }| Self { left: x, top: y, right: x, bottom: y }))
    }

    pub fn quad(&self) -> Quad {
        Quad::rectangle(self.left, self.top, self.right, self.bottom)
    }

    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn height(&self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(&self) -> Point {
        Point::new(self.left + self.right, self.top + self.bottom) * 0.5
    }

    /// The share of the lower one's height that the two have in common.
    pub fn level_with(&self, other: &Self) -> f32 {
        (self.bottom.min(other.bottom) - self.top.max(other.top))
            / self.height().min(other.height())
    }
}
