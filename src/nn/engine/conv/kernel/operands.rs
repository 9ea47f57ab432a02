//! What a kernel multiplies, and what it gives.

/// The output pixels and the filters that are computed together.
pub const PIXELS: usize = 6;
pub const LANES: usize = 16;

/// Two neighbouring weights of each filter.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Pairs(pub [[i16; 2]; LANES]);

/// For each window, its sum of products with each filter.
pub type Sums = [[i32; LANES]; PIXELS];

/// The inputs of [`PIXELS`] output pixels. A window has `rows` rows of `pairs` pairs, `pitch` apart.
pub struct Windows<'a> {
    /// Each reaches from its window's first value to its last.
    pub(super) values: [&'a [i16]; PIXELS],
    pub(super) rows: usize,
    pub(super) pairs: usize,
    pub(super) pitch: usize,
}

impl<'a> Windows<'a> {
    /// The windows that begin at `starts`.
    #[inline(always)]
    pub fn new(
        input: &'a [i16],
        starts: &[usize; PIXELS],
        [rows, pairs]: [usize; 2],
        pitch: usize,
    ) -> Self {
        let extent = (rows - 1) * pitch + 2 * pairs;
        let mut values = [input; PIXELS];
        for (window, &start) in values.iter_mut().zip(starts) {
            *window = &input[start..][..extent];
        }
        Self { values, rows, pairs, pitch }
    }

    /// Calls `multiply` for each of the `weights`, with the two values of each window that they meet.
    #[inline(always)]
    pub(super) fn for_each(
        &self,
        weights: &[Pairs],
        mut multiply: impl FnMut([i32; PIXELS], &Pairs),
    ) {
        self.for_each_of_two(
            [weights; 2],
            #[inline(always)]
            |values, [weights, _]| multiply(values, weights),
        );
    }

    /// The same for the weights of two panels, side by side.
    #[inline(always)]
    pub(super) fn for_each_of_two(
        &self,
        [first, second]: [&[Pairs]; 2],
        mut multiply: impl FnMut([i32; PIXELS], [&Pairs; 2]),
    ) {
        for row in 0..self.rows {
            let first = &first[row * self.pairs..][..self.pairs];
            let second = &second[row * self.pairs..][..self.pairs];
            for pair in 0..self.pairs {
                let at = row * self.pitch + 2 * pair;
                let mut values = [0; PIXELS];
                for (both, window) in values.iter_mut().zip(self.values) {
                    // SAFETY: `new` has checked that a window holds every pair of every row.
                    *both = unsafe { window.as_ptr().add(at).cast::<i32>().read_unaligned() };
                }
                multiply(values, [&first[pair], &second[pair]]);
            }
        }
    }
}

pub trait Kernel: Copy {
    /// Multiplies the `windows` with one panel's `weights`.
    fn multiply(self, windows: &Windows, weights: &[Pairs], sums: &mut Sums);

    /// The same for two panels. A kernel with enough registers does both in one pass.
    #[inline(always)]
    fn multiply_two(self, windows: &Windows, weights: [&[Pairs]; 2], sums: &mut [Sums; 2]) {
        for (weights, sums) in weights.into_iter().zip(sums) {
            self.multiply(windows, weights, sums);
        }
    }
}
