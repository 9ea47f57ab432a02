//! The native part of the Python package. `python/scanmate` gives it types and a manual.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::{PyException, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use scanmate::shell::call::{self, Call};
use scanmate::{Input, Scanner};

/// How often a running scan looks for Ctrl-C. Each look takes the interpreter for a moment.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(100);
/// Decoders recurse more deeply than a thread's usual stack allows.
const STACK_BYTES: usize = 16 << 20;

/// Its models are loaded once for all calls.
static SCANNER: LazyLock<Scanner> = LazyLock::new(Scanner::new);

pyo3::create_exception!(_native, Failure, PyException, "Has an error's code and its message.");

fn failure(error: scanmate::Error) -> PyErr {
    Failure::new_err((error.code(), error.to_string()))
}

#[derive(FromPyObject)]
enum Source {
    /// With the name by which to report it.
    Bytes(String, PyBackedBytes),
    Path(PathBuf),
}

impl From<Source> for Input {
    fn from(source: Source) -> Self {
        match source {
            Source::Bytes(name, bytes) => Self::bytes(&name, bytes.to_vec()),
            Source::Path(path) => Self::path(path),
        }
    }
}

/// Gives the findings in `sources` as JSON Lines.
#[pyfunction]
fn scan(
    python: Python<'_>,
    sources: Vec<Source>,
    options: &str,
    players: Option<&[u8]>,
) -> PyResult<String> {
    let call = Call::from_json(options).map_err(failure)?;
    let inputs: Vec<Input> = sources.into_iter().map(Input::from).collect();
    let work = |stop: &AtomicBool| call.scan(SCANNER.clone(), &inputs, players, stop);
    python.detach(|| until_interrupted(work))?.map_err(failure)
}

/// Runs `work` on a thread of its own. If a signal's handler raises, `work` is told to stop.
fn until_interrupted<T: Send>(work: impl FnOnce(&AtomicBool) -> T + Send) -> PyResult<T> {
    let stop = &AtomicBool::new(false);
    let (sender, outcome) = std::sync::mpsc::channel();
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, move || drop(sender.send(work(stop))))?;
        loop {
            match outcome.recv_timeout(SIGNAL_INTERVAL) {
                Ok(outcome) => return Ok(outcome),
                Err(std::sync::mpsc::RecvTimeoutError::Timeout) => {
                    Python::attach(|python| python.check_signals())
                        .inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                }
                Err(_) => return Err(PyRuntimeError::new_err("the scan failed unexpectedly")),
            }
        }
    })
}

/// Writes a JSON list of findings in a format.
#[pyfunction]
fn write(python: Python<'_>, findings: &str, format: &str, clean: bool) -> PyResult<String> {
    python.detach(|| call::write(findings, format, clean)).map_err(failure)
}

/// Runs the command, and gives its exit status. `program` would start it again.
#[pyfunction]
fn command(python: Python<'_>, program: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    let exit = python.detach(|| scanmate::shell::cli::run(&program, arguments));
    // Rust does this only at the end of its own programs. A closed pipe is no failure.
    let _ = io::stdout().flush();
    exit as u8
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Failure, command, scan, write};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
