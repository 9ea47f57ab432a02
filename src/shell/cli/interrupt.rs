//! Ctrl-C: stop reading, keep what is finished, and be gone within about a second.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::Store;

use super::exit::Exit;

/// How long the pages under way may take to finish. Longer would save more, and feel stuck.
pub const GRACE: Duration = Duration::from_secs(1);

pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn has_happened() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// On Ctrl-C, sets [`INTERRUPTED`]. If the program has not ended by itself after `grace`, runs
/// `save` and ends it, between two changes to the `store`.
pub fn handle(grace: Duration, store: Option<Arc<Store>>, save: impl Fn() + Send + 'static) {
    // If no handler can be set, Ctrl-C still ends the program.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        std::thread::sleep(grace);
        save();
        let exit = || std::process::exit(Exit::Interrupted as i32);
        match &store {
            Some(store) => store.while_idle(exit),
            None => exit(),
        }
    });
}
