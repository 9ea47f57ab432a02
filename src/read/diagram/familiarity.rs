//! Trusts the classifier less in a set of pieces that it does not know.
//!
//! In a strange design it is too sure of some roles, but it seldom fails to waver over one.

use super::classes::{Belief, EMPTY, ROLES};
use crate::finding::Glyph;
use crate::nn::probability::argmax;

const BISHOP: usize = 3;
const PAWN: usize = 5;
/// A set is familiar if the role of no piece is in more doubt than the first of these, and
/// strange from the second on.
const FAMILIAR: f32 = 0.00005;
const STRANGE: f32 = 0.0007;
/// The power to which the odds between roles are raised in a strange set. A lower one lets fewer
/// wrong boards pass as sure, and asks for a look at more that are right.
const TRUST_IN_STRANGE: f32 = 0.38;
/// How much likelier a bishop is in a strange set. No other piece is drawn in so many ways: as a
/// mitre, a helmet, a jester or an elephant.
const STRANGE_BISHOP: f32 = 2.5;

/// The probability of each role, in either colour, if a piece stands there at all.
fn roles(belief: &Belief) -> [f32; ROLES] {
    let occupied = belief[..EMPTY].iter().sum::<f32>().max(f32::MIN_POSITIVE);
    std::array::from_fn(|role| (belief[role] + belief[role + ROLES]) / occupied)
}

/// From 1 for a familiar set down to [`TRUST_IN_STRANGE`].
pub(super) fn trust(glyphs: &[Glyph]) -> f32 {
    let mut worst_doubt = FAMILIAR;
    for glyph in glyphs.iter().filter(|glyph| argmax(&glyph.belief) != EMPTY) {
        let roles = roles(&glyph.belief);
        // Pawns are much alike in all sets, so a doubt about one comes from the picture.
        if argmax(&roles) != PAWN {
            worst_doubt = worst_doubt.max(1.0 - roles[argmax(&roles)]);
        }
    }
    let strangeness = ((worst_doubt / FAMILIAR).ln() / (STRANGE / FAMILIAR).ln()).min(1.0);
    1.0 - strangeness * (1.0 - TRUST_IN_STRANGE)
}

/// `belief` with the odds between roles raised to the power `trust`. Those between the colours,
/// and of an empty square, stay as they are, and so does the belief in a pawn.
pub(super) fn humbled(belief: &Belief, trust: f32) -> Belief {
    let roles = roles(belief);
    if argmax(&roles) == PAWN {
        return *belief;
    }
    let mut flatter = roles.map(|probability| probability.powf(trust));
    let strangeness = (1.0 - trust) / (1.0 - TRUST_IN_STRANGE);
    flatter[BISHOP] *= STRANGE_BISHOP.powf(strangeness);
    let total: f32 = flatter.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    let colours = [0, ROLES].map(|first| belief[first..first + ROLES].iter().sum::<f32>());
    let mut humbled = *belief;
    for (class, probability) in humbled[..EMPTY].iter_mut().enumerate() {
        *probability = colours[class / ROLES] * flatter[class % ROLES] / total;
    }
    humbled
}
