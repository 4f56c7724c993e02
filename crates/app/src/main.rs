//! The `md3-arena` program.

fn main() {}
