//! The `scanmate` command.

mod cli;
#[cfg(feature = "review")]
mod review;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
