//! How one writer or printer spells moves.

use crate::chess::notation::{Habits, Letters, Script};

/// How often a check is given no sign, until more is known of the writer.
const USUALLY_OMITS_CHECK: f32 = 0.4;

#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    pub script: Script<'a>,
    pub habits: Habits,
    /// How often a check is given no sign.
    pub omits_check: f32,
}

impl Default for Style<'_> {
    fn default() -> Self {
        Self::new(Script::Algebraic(Letters::english()))
    }
}

impl<'a> Style<'a> {
    pub fn new(script: Script<'a>) -> Self {
        Self { script, habits: Habits::default(), omits_check: USUALLY_OMITS_CHECK }
    }
}
