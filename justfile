set shell := ["bash", "-euo", "pipefail", "-c"]
# Windows may have no bash. `run`, `test`, `lint` and `assets` need none; recipes that call scripts do.
set windows-shell := ["cmd.exe", "/c"]

# Cargo merges the features of the crates that it is given, so each other mix would be built again.
without_gpu := "-p md3 -p md3-import -p arena -p assetgen"
with_gpu := "-p app -p md3-wgpu"

# List the recipes
default:
    @just --list --unsorted

[private]
[unix]
need task:
    @scripts/need.sh {{ task }}

[private]
[windows]
need task:

# Open the arena, installing what a window needs; arguments go to md3-arena
[positional-arguments]
[unix]
run *arguments: (need "window")
    cargo run -p app -- "$@"

# Open the arena; arguments go to md3-arena
[windows]
run *arguments:
    cargo run -p app -- {{ arguments }}

# Build the site, and serve it on this machine
web port="8080": (need "server") dist-web
    python3 -m http.server --bind 127.0.0.1 --directory dist/web {{ port }}

[doc("Run the tests, installing what they need; no GPU or display is required")]
test: (need "test")
    cargo test --locked -p collide --all-features
    cargo test --locked -p collide --no-default-features --tests
    cargo test --locked {{ without_gpu }}
    cargo test --locked -p arena -p collide --features glam/scalar-math --test hashes
    cargo test --locked -p md3-import --features glam/scalar-math --test import processors
    cargo test --locked -p integration
    cargo test --locked {{ with_gpu }}

# Run the tests that need OpenArena's data, installing it
test-openarena:
    #!/usr/bin/env bash
    set -euo pipefail
    OPENARENA_BASEOA=$(scripts/baseoa.sh)
    export OPENARENA_BASEOA
    cargo test --locked {{ without_gpu }} --tests -- --ignored --skip three:: --skip blender::
    cargo test --locked {{ with_gpu }} --tests -- --ignored --skip real_game::

# Play glTF exports in three.js and compare the vertices, installing it
test-three: (need "node")
    scripts/test-three.sh

# Drive the site in headless Chromium, on WebGPU and on WebGL2, installing what that needs
test-web: dist-web (need "window")
    cargo build --locked -p app
    scripts/in-browser.sh "${CARGO_TARGET_DIR:-target}/debug/md3-arena" --test --test-concurrency=1 --test-reporter=spec web/tests/*.test.mjs

# Edit exports in Blender, and find just those edits in their imports, installing it
test-blender: (need "blender")
    cargo test --locked {{ without_gpu }} --test import -- --ignored blender::

# Have the real OpenArena wear our players and skins, installing it; `verdicts` tries every test pack instead
test-game tests="wears": (need "game")
    OPENARENA_BASEOA=$(scripts/baseoa.sh) cargo test --locked {{ with_gpu }} --test program -- --ignored real_game::{{ tests }}

# Build and run the libraries' README examples in a crate outside the workspace
test-libraries: (need "test")
    cargo test --locked -p integration --tests -- --ignored
    scripts/collide-glam.sh

# Check the archive, `cargo install`, and that release and dev builds simulate alike
test-release: (need "window")
    scripts/test-release.sh

# Run the Windows zip's program under Wine, installing what that needs
test-windows:
    scripts/test-windows.sh

# Type-check the program for Windows and macOS
check-targets:
    @scripts/rust-targets.sh x86_64-pc-windows-msvc aarch64-apple-darwin
    cargo check --locked -p app --target x86_64-pc-windows-msvc --target aarch64-apple-darwin

# Type-check the fuzz targets and the benchmarks against other libraries, which are workspaces of their own
check-fuzz-and-peers:
    cargo check --manifest-path fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}"
    cargo check --locked --manifest-path benches/collide-peers/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}"

# Check formatting, lints, docs, the libraries' smallest builds, and that they package
lint $RUSTDOCFLAGS="-D warnings":
    cargo fmt --all --check
    cargo fmt --check --manifest-path benches/collide-peers/Cargo.toml
    cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
    cargo clippy --locked -p md3 -- -D warnings
    cargo clippy --locked -p md3 --no-default-features -- -D warnings
    cargo clippy --locked -p collide --no-default-features -- -D warnings
    cargo doc --locked --workspace --all-features --no-deps
    cargo package --locked --allow-dirty -p collide -p md3 -p md3-import -p md3-wgpu -p arena

# Lint the program as it is built for a browser, refusing the calls that do not work there
lint-web $CLIPPY_CONF_DIR=(justfile_directory() / "web"):
    @scripts/rust-targets.sh wasm32-unknown-unknown
    cargo clippy --locked -p app --target wasm32-unknown-unknown -- -D warnings -D clippy::disallowed_methods

# Measure everything in docs/performance.md; run it on an idle machine
bench: bench-collide bench-peers bench-md3 bench-import bench-round-trip bench-crowd bench-drawing bench-player bench-growth bench-web bench-build

# collide against broccoli, parry2d and hand-tuned grids
bench-collide *arguments:
    cargo bench --locked -p collide -- {{ arguments }}

# Convex, World, Mover and a whole game against parry, rapier, Box2D and hand-tuned grids; needs a C compiler
bench-peers *arguments:
    cargo run --release --locked --manifest-path benches/collide-peers/Cargo.toml -- {{ arguments }}

# Parsing against a plain copy
bench-md3:
    OPENARENA_BASEOA=$(scripts/baseoa.sh) cargo bench --locked -p md3

# Importing glTF characters; give the full paths of your own to time those
bench-import *files:
    cargo bench --locked -p md3-import --bench import -- {{ files }}

# How a round trip through glTF grows with the frames of OpenArena's largest model
bench-round-trip:
    OPENARENA_BASEOA=$(scripts/baseoa.sh) cargo bench --locked -p md3-import --bench round_trip

# A tick of 100,000 bots against broccoli's broad phase
bench-crowd *arguments:
    cargo bench --locked -p arena --bench crowd -- {{ arguments }}

# How drawing grows with the crowd and the view, and start-up with the assets
bench-drawing:
    OPENARENA_BASEOA=$(scripts/baseoa.sh) cargo bench --locked -p app --bench drawing

# What a player costs to draw, against ioquake3; installs OpenArena
bench-player: (need "game")
    OPENARENA_BASEOA=$(scripts/baseoa.sh) cargo bench --locked -p app --bench player

# How time and memory grow with each kind of input
bench-growth *arguments:
    cargo bench --locked -p app --bench growth -- {{ arguments }}

# A tick of 10,000 bots in Chromium, against the desktop's
bench-web: dist-web
    cargo build --locked --release -p app
    scripts/in-browser.sh "${CARGO_TARGET_DIR:-target}/release/md3-arena" web/tests/bench.mjs

# A first build of the last commit, and how smoothly it plays
bench-build:
    scripts/bench-build.sh

# Fuzz each parser
fuzz seconds="600":
    scripts/fuzz.sh {{ seconds }}

# Export the bundled and OpenArena models, and run Khronos's validator on them
validate-gltf: (need "node")
    OPENARENA_BASEOA=$(scripts/baseoa.sh) scripts/validate-gltf.sh

# Make the bundled art again
assets:
    cargo run -p assetgen

# Make the pictures in docs/images again
capture: (need "capture")
    scripts/capture.sh
    cargo run -p collide --example platformer crates/collide/platformer.svg
    cargo run -p collide --example shooter docs/images/collision-shooter.svg

# Pack a release archive into dist/
dist:
    @scripts/dist.sh

# Build the site into dist/web: static files for any folder of any host
dist-web:
    @scripts/dist-web.sh

# Cross-compile for Windows, and pack a zip into dist/
dist-windows:
    @scripts/dist.sh windows
