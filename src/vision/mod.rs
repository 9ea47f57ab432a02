//! Geometry and resampling that the readers share.
//!
//! Filters, histograms and projections are `imageproc`'s. Where code here does a job that it also
//! offers, a comment gives both times, measured on `tests/fixtures/book.png` (1100 × 1500).

mod blobs;
mod bounds;
mod fit;
mod ink;
mod plane;
mod point;
mod polarity;
mod pyramid;
mod quality;
mod resample;
mod skew;
mod view;

pub(crate) use self::bounds::Bounds;
pub(crate) use self::fit::{Homography, least_squares};
pub(crate) use self::ink::blots;
pub(crate) use self::plane::Plane;
pub(crate) use self::point::{Point, Quad, median};
pub(crate) use self::polarity::is_light_on_dark;
pub(crate) use self::pyramid::Pyramid;
pub(crate) use self::quality::advice;
pub(crate) use self::skew::{dominant_angle, line_angle};
pub(crate) use self::view::View;
