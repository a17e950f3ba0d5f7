//! The `hostmap` program.

fn main() -> std::process::ExitCode {
    hostmap::run(std::env::args_os())
}
