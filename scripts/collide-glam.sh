#!/usr/bin/env bash
# Checks that a game on each given version of glam (default: the oldest and the newest that collide accepts) can pass
# collide its own Vec2, and that collide's tests, with their pinned results, pass there.
# Usage: scripts/collide-glam.sh [VERSION...]
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/collide-glam
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT
cd "$game"
mkdir src
echo 'pub fn turned(v: glam::Vec2) -> collide::Vec2 { v.perp() }' >src/lib.rs
cat >tests.rs <<END
#![allow(dead_code)]
$(for name in faults hostile pinned seams support; do
    echo "#[path = \"$root/crates/collide/tests/collide/$name.rs\"] mod $name;"
done)
END

for version in ${@:-0.27 0.34}; do
    rm -f Cargo.lock
    cat >Cargo.toml <<END
[package]
name = "game"
edition = "2024"

[[test]]
name = "collide"
path = "tests.rs"

[profile.dev]
opt-level = 1
debug = false

[dependencies]
glam = "$version"
END
    # As in a real game, the engine's glam is in the lock file before collide is added.
    cargo generate-lockfile --quiet
    echo "collide = { path = \"$root/crates/collide\", features = [\"serde\"] }" >>Cargo.toml
    echo "glam $version:"
    cargo test --quiet --test collide

    # With no lock file cargo may pick a second glam, which the README's command mends.
    locked=$(cargo pkgid glam)
    cargo generate-lockfile --quiet
    if [[ $version != 0.34* ]] && cargo pkgid glam@0.34 &>/dev/null; then
        cargo update --quiet glam@0.34 --precise "${locked##*@}"
    fi
    cargo check --quiet
done

# A program with its own panic handler does not compile if anything links std.
cat >Cargo.toml <<END
[package]
name = "game"
edition = "2024"

[profile.dev]
panic = "abort"

[dependencies]
collide = { path = "$root/crates/collide", default-features = false, features = ["serde"] }
END
echo '#![no_std] pub use collide::*; #[panic_handler] fn stop(_: &core::panic::PanicInfo) -> ! { loop {} }' >src/lib.rs
RUSTFLAGS="--cfg collide_no_std" cargo check --quiet
echo "no_std: ok"
