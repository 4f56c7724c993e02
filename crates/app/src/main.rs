//! The `md3-arena` program.

fn main() -> std::process::ExitCode {
    app::run(std::env::args_os())
}
