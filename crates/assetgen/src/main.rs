//! Makes the bundled art.

fn main() {}
