//! Stands in for `ordered.rs` in WebAssembly, which has one thread.

use crate::finding::error::Result;

/// The module is linked with a deep stack.
pub(super) fn on_deep_stack<T>(work: impl FnOnce() -> T) -> Result<T> {
    Ok(work())
}

/// Calls `deliver` with the result of `work` for each job, until it fails.
pub(super) fn for_each<J, R>(
    _threads: usize,
    jobs: impl Iterator<Item = J>,
    work: impl Fn(J) -> R,
    deliver: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    jobs.map(work).try_for_each(deliver)
}
