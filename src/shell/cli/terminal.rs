//! Standard error, which messages, the log and the progress bar share.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::ProgressBar;

/// It stays hidden until a run gives it somewhere to draw.
pub static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Prints one line, with the bar out of its way. Standard error may be closed.
pub fn say(message: impl Display) {
    let line = format!("scanmate: {}\n", crate::printable(&message.to_string()));
    let _ = BAR.suspend(|| io::stderr().write_all(line.as_bytes()));
}

/// From now on, says each decision that the library logs.
pub fn start_log(verbosity: u8) {
    if log::set_logger(&Log).is_ok() {
        log::set_max_level(if verbosity > 1 {
            log::LevelFilter::Trace
        } else {
            log::LevelFilter::Debug
        });
    }
}

struct Log;

impl log::Log for Log {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("scanmate")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            say(record.args());
        }
    }

    fn flush(&self) {}
}
