//! Reports what is wrong with files, folders and pk3s: `cargo run -p md3 --example check -- PATH...`

fn main() {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    for finding in md3::check::check_paths(&md3::GameFiles::new(), &paths, |_| {}) {
        println!("{finding}");
    }
}
