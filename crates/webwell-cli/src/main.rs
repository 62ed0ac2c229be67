//! The `webwell` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    let program = std::env::current_exe().unwrap_or_else(|_| "webwell".into());
    webwell_cli::run(std::env::args_os(), &webwell_cli::Program::new(program, [""; 0])).into()
}
