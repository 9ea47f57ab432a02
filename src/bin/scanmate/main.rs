//! The `scanmate` command.

mod cli;
#[cfg(feature = "review")]
mod review;
mod round;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
