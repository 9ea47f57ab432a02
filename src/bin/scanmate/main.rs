//! The `scanmate` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    let program = std::env::current_exe().map_or_else(|_| "scanmate".into(), Into::into);
    scanmate::shell::cli::run(&[program], std::env::args_os()).into()
}
