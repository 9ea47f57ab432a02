//! Winograd's minimal filtering along one axis: two neighbouring outputs from fewer products.
//!
//! Three taps take four products instead of six, and two taps take three instead of four. Any
//! filter is split into such runs of taps that lie one stride apart.

/// A sum of inputs times a sum of taps.
pub(super) struct Product {
    /// The offset of each input from the tile's first, and its sign.
    pub inputs: Vec<(usize, i16)>,
    /// The offset of each tap, and its factor.
    pub taps: Vec<(usize, f32)>,
}

pub(super) struct Scheme {
    /// How many outputs a tile has: one or two.
    pub outputs: usize,
    /// The products that [`fold`] treats alike, so that they can share a sum.
    pub groups: Vec<Vec<Product>>,
}

impl Scheme {
    pub fn new(size: usize, stride: usize) -> Self {
        let product = |inputs: &[(usize, i16)], taps: &[(usize, f32)]| Product {
            inputs: inputs.to_vec(),
            taps: taps.to_vec(),
        };
        if size <= stride {
            // No input is shared, so there is nothing to save.
            let plain = (0..size).map(|tap| product(&[(tap, 1)], &[(tap, 1.0)]));
            return Self { outputs: 1, groups: vec![plain.collect()] };
        }
        let [mut first, mut second, mut both, mut opposed] = [(); 4].map(|()| Vec::new());
        for phase in 0..stride {
            for a in (phase..size).step_by(3 * stride) {
                let [b, c, d] = [1, 2, 3].map(|steps| a + steps * stride);
                if c < size {
                    first.push(product(&[(a, 1), (c, -1)], &[(a, 1.0)]));
                    second.push(product(&[(d, 1), (b, -1)], &[(c, 1.0)]));
                    both.push(product(&[(b, 1), (c, 1)], &[(a, 0.5), (b, 0.5), (c, 0.5)]));
                    opposed.push(product(&[(c, 1), (b, -1)], &[(a, 0.5), (b, -0.5), (c, 0.5)]));
                } else if b < size {
                    first.push(product(&[(a, 1), (b, -1)], &[(a, 1.0)]));
                    second.push(product(&[(c, 1), (b, -1)], &[(b, 1.0)]));
                    both.push(product(&[(b, 1)], &[(a, 1.0), (b, 1.0)]));
                } else {
                    first.push(product(&[(a, 1)], &[(a, 1.0)]));
                    second.push(product(&[(b, 1)], &[(a, 1.0)]));
                }
            }
        }
        let mut groups = vec![first, second, both, opposed];
        groups.retain(|group| !group.is_empty());
        Self { outputs: 2, groups }
    }
}

/// A tile's outputs, from the sum of each group. What overflows on the way cancels out again.
#[inline(always)]
pub(super) fn fold<const GROUPS: usize>(sums: [i32; GROUPS]) -> [i32; 2] {
    let mut all = [0; 4];
    all[..GROUPS].copy_from_slice(&sums);
    let [first, second, both, opposed] = all;
    [
        first.wrapping_add(both).wrapping_add(opposed),
        second.wrapping_add(both).wrapping_sub(opposed),
    ]
}
