//! The latest answers of the prior. A sheet is searched several times, and each search passes
//! through mostly the same positions.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use shakmaty::Position;

use crate::chess::state::State;

/// Room for the narrow beams of a long game, in under 2 MB for each kind of answer and thread.
const ENTRIES: usize = 4096;

#[derive(Clone)]
struct Entry {
    state: State,
    shares: Rc<[f32]>,
}

thread_local! {
    /// A position has one place here, and takes it from any other. Careful answers have a half of
    /// their own, so that a wide beam does not push them out.
    static CACHE: RefCell<Vec<Option<Entry>>> = RefCell::new(vec![None; 2 * ENTRIES]);
}

/// The shares that are cached for `state`, or else those that `compute` gives.
pub(super) fn get_or_compute(
    state: &State,
    is_careful: bool,
    compute: impl FnOnce() -> Vec<f32>,
) -> Rc<[f32]> {
    let hash = FxBuildHasher.hash_one((state.position.board(), state.last)) as usize;
    let place = usize::from(is_careful) * ENTRIES + hash % ENTRIES;
    CACHE.with_borrow_mut(|entries| {
        if let Some(known) = &entries[place]
            && known.state.position == state.position
            && known.state.last == state.last
            && known.state.ply() == state.ply()
        {
            return known.shares.clone();
        }
        let shares: Rc<[f32]> = compute().into();
        entries[place] = Some(Entry { state: state.clone(), shares: shares.clone() });
        shares
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::Chess;

    use super::*;

    fn after(moves: &str) -> State {
        let play = |state: State, san: &str| state.after_san(san.parse().unwrap()).unwrap();
        moves.split(' ').fold(State::new(Chess::default()), play)
    }

    #[test]
    fn an_answer_is_reused_only_after_the_same_move_at_the_same_ply() {
        let ask = |moves: &str, share: f32| get_or_compute(&after(moves), true, || vec![share])[0];
        assert_eq!(ask("Nf3 Nf6 Nc3", 1.0), 1.0);
        assert_eq!(ask("Nf3 Nf6 Nc3", 2.0), 1.0);
        assert_eq!(get_or_compute(&after("Nf3 Nf6 Nc3"), false, || vec![2.0])[0], 2.0);
        assert_eq!(ask("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Nc3", 3.0), 3.0);
        assert_eq!(ask("Nf3 Nf6 Ng1 Ng8 Nc3 Nf6 Nf3", 4.0), 4.0);
    }
}
