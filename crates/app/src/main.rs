//! The `md3-arena` program: play with, view, check and export Quake 3 models.
//!
//! Each folder uses only those before it: `platform`, `content`, `render`, `play`, `viewer`, `window`, and then
//! `cli` on a desktop or `link` in a browser.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "some things only the commands use")
)]

#[cfg(not(target_family = "wasm"))]
mod cli;
mod content;
#[cfg(target_family = "wasm")]
mod link;
mod platform;
mod play;
mod render;
mod viewer;
mod window;

#[cfg(target_family = "wasm")]
fn main() {
    platform::web::page::start(link::open);
}

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    #[cfg(target_os = "linux")]
    restart_with_a_runtime_folder();
    cli::run(std::env::args_os())
}

/// Graphics drivers look for Wayland whatever is asked of them, and libwayland prints errors if
/// `XDG_RUNTIME_DIR` is no absolute path. Safe Rust cannot set a variable in its own process, so this starts
/// again with one that holds no socket.
#[cfg(target_os = "linux")]
fn restart_with_a_runtime_folder() {
    use std::env;
    use std::os::unix::process::CommandExt;

    const NAME: &str = "XDG_RUNTIME_DIR";
    let mut arguments = env::args_os();
    if env::var_os(NAME).is_none_or(|folder| !std::path::Path::new(&folder).is_absolute())
        && let (Ok(program), Some(name)) = (env::current_exe(), arguments.next())
        // Started through the dynamic loader, the running program is the loader.
        && !program.file_name().is_some_and(|file| file.as_encoded_bytes().starts_with(b"ld-"))
    {
        // This returns only if it fails, and then the noise is the lesser harm.
        let _ = std::process::Command::new(program).arg0(name).args(arguments).env(NAME, "/dev/null").exec();
    }
}
