#!/usr/bin/env bash
# Builds the site into dist/web, and prints its size.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
scripts/rust-targets.sh $target
# Panics name their source files. A site is public, and should not show the builder's own folders.
hide_home="target.$target.rustflags = ['--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo']"
cargo build --locked -p app --profile web --target $target --config "$hide_home"
rm -rf dist/web
cargo run --locked -p site -- "${CARGO_TARGET_DIR:-target}/$target/web/md3-arena.wasm" dist/web
echo "dist/web: $(tar -C dist -cz web | wc -c) bytes, gzipped"
