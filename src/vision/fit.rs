//! Least-squares fits.

use super::Point;

/// Solves `row · x = target` over all equations, pulling `x` towards zero with weight `ridge`.
pub(crate) fn least_squares<const N: usize>(
    equations: impl Iterator<Item = ([f64; N], f64)>,
    ridge: f64,
) -> Option<[f64; N]> {
    let (mut matrix, mut x) = ([[0.0; N]; N], [0.0; N]);
    for (row, target) in equations {
        for i in 0..N {
            (0..N).for_each(|j| matrix[i][j] += row[i] * row[j]);
            x[i] += row[i] * target;
        }
    }
    (0..N).for_each(|i| matrix[i][i] += ridge);
    // The normal matrix is positive semi-definite, so elimination needs no pivoting.
    for i in 0..N {
        let pivot = matrix[i];
        if pivot[i] < 1e-9 {
            return None;
        }
        for other in (0..N).filter(|&other| other != i) {
            let factor = matrix[other][i] / pivot[i];
            (0..N).for_each(|j| matrix[other][j] -= factor * pivot[j]);
            x[other] -= factor * x[i];
        }
    }
    Some(std::array::from_fn(|i| x[i] / matrix[i][i]))
}

/// A perspective map of the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Homography([f64; 8]);

impl Homography {
    /// The map that takes the first of each pair closest to the second. Needs four pairs.
    pub fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let equations = pairs.iter().flat_map(|(from, to)| {
            let [u, v, x, y] = [from.x, from.y, to.x, to.y].map(f64::from);
            [
                ([u, v, 1.0, 0.0, 0.0, 0.0, -u * x, -v * x], x),
                ([0.0, 0.0, 0.0, u, v, 1.0, -u * y, -v * y], y),
            ]
        });
        least_squares(equations, 0.0).map(Self)
    }

    /// The same without perspective, which few or close points cannot support. Needs three pairs.
    pub fn fit_affine(pairs: &[(Point, Point)]) -> Option<Self> {
        let fit = |axis: fn(&Point) -> f32| {
            least_squares(
                pairs
                    .iter()
                    .map(|(from, to)| ([from.x, from.y, 1.0].map(f64::from), axis(to).into())),
                0.0,
            )
        };
        let ([a, b, c], [d, e, f]) = (fit(|to| to.x)?, fit(|to| to.y)?);
        Some(Self([a, b, c, d, e, f, 0.0, 0.0]))
    }

    pub fn apply(&self, point: Point) -> Point {
        let ([a, b, c, d, e, f, g, h], u, v) = (self.0, f64::from(point.x), f64::from(point.y));
        let depth = g * u + h * v + 1.0;
        Point::new(((a * u + b * v + c) / depth) as f32, ((d * u + e * v + f) / depth) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_homography_passes_through_its_four_points() {
        let pairs = [
            ((0., 0.), (10., 20.)),
            ((8., 0.), (400., 60.)),
            ((8., 8.), (350., 300.)),
            ((0., 8.), (40., 420.)),
        ]
        .map(|((u, v), (x, y))| (Point::new(u, v), Point::new(x, y)));
        let map = Homography::fit(&pairs).unwrap();
        assert!(pairs.iter().all(|&(from, to)| map.apply(from).distance(to) < 0.01));
        assert!(Homography::fit(&pairs[..2]).is_none());
    }
}
