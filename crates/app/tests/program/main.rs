//! Runs the real `md3-arena`, as a user does. One test program, so that it links once.

mod commands;
mod cubes;
mod drawing;
#[cfg(target_os = "linux")]
mod drivers;
#[cfg(target_os = "linux")]
mod endings;
#[cfg(target_os = "linux")]
mod hands_on;
mod importing;
#[cfg(target_os = "linux")]
mod interrupted;
#[cfg(target_os = "linux")]
mod keyboards;
mod layouts;
mod materials;
mod modding;
mod model_flags;
mod openarena;
mod outputs;
mod platform;
mod player_packs;
#[cfg(target_os = "linux")]
mod real_game;
mod recordings;
mod released;
#[cfg(target_os = "linux")]
mod saving;
mod support;
#[cfg(target_os = "linux")]
mod viewer;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
