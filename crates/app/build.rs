//! `include_dir!` does not notice a file that is added to `assets/`, so cargo is told to watch the folder.

fn main() {
    println!("cargo::rerun-if-changed=../../assets");
}
