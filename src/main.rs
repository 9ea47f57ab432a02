//! The `scanmate` command.

mod cli;
mod review;

fn main() -> std::process::ExitCode {
    cli::run().into()
}
