//! Keeps a decoder's fault from ending the batch.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::finding::error::{Error, Result};

/// Runs `work`, and turns a panic into an error, so that a decoder's fault costs one file.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Err(Error::Unreadable(format!("reading it failed unexpectedly ({cause})")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_that_gives_its_cause() {
        let error = guarded::<()>(|| panic!("row {} is short", 7)).unwrap_err();
        assert_eq!(error.to_string(), "reading it failed unexpectedly (row 7 is short)");
    }
}
