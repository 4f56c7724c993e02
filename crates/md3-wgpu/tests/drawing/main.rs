//! Draws as a guest of a small host, and reads the pixels. One test program, so that it links once.

mod blending;
mod deforms;
mod distance;
mod examples;
mod host;
mod loading;
mod scenes;
mod targets;
