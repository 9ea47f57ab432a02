//! Least-squares fits.

use imageproc::geometric_transformations::Projection;

use super::point::Point;

/// Solves `row · x = target` over all equations, pulling `x` towards zero with weight `ridge`.
pub(crate) fn least_squares<const N: usize>(
    equations: impl Iterator<Item = ([f64; N], f64)>,
    ridge: f64,
) -> Option<[f64; N]> {
    let (mut matrix, mut x) = ([[0.0; N]; N], [0.0; N]);
    for (row, target) in equations {
        for i in 0..N {
            for j in 0..N {
                matrix[i][j] += row[i] * row[j];
            }
            x[i] += row[i] * target;
        }
    }
    for (i, row) in matrix.iter_mut().enumerate() {
        row[i] += ridge;
    }
    // The normal matrix is positive semi-definite, so elimination needs no pivoting.
    for i in 0..N {
        let pivot = matrix[i];
        if pivot[i] < 1e-9 {
            return None;
        }
        for other in (0..N).filter(|&other| other != i) {
            let factor = matrix[other][i] / pivot[i];
            for (value, above) in matrix[other].iter_mut().zip(pivot) {
                *value -= factor * above;
            }
            x[other] -= factor * x[i];
        }
    }
    Some(std::array::from_fn(|i| x[i] / matrix[i][i]))
}

/// A perspective map of the plane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Homography(Projection);

impl Homography {
    /// The map that takes the first of each pair closest to the second. Needs four pairs.
    ///
    /// `Projection::from_control_points` takes exactly four, and a board has 49.
    pub fn fit(pairs: &[(Point, Point)]) -> Option<Self> {
        let equations = pairs.iter().flat_map(|(from, to)| {
            let [u, v, x, y] = [from.x, from.y, to.x, to.y].map(f64::from);
            [
                ([u, v, 1.0, 0.0, 0.0, 0.0, -u * x, -v * x], x),
                ([0.0, 0.0, 0.0, u, v, 1.0, -u * y, -v * y], y),
            ]
        });
        let [a, b, c, d, e, f, g, h] = least_squares(equations, 0.0)?;
        Self::from_matrix([a, b, c, d, e, f, g, h, 1.0])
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
        let [a, b, c] = fit(|to| to.x)?;
        let [d, e, f] = fit(|to| to.y)?;
        Self::from_matrix([a, b, c, d, e, f, 0.0, 0.0, 1.0])
    }

    fn from_matrix(matrix: [f64; 9]) -> Option<Self> {
        Projection::from_matrix(matrix.map(|value| value as f32)).map(Self)
    }

    pub fn apply(&self, point: Point) -> Point {
        let (x, y) = self.0 * (point.x, point.y);
        Point::new(x, y)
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
