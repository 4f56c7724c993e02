#!/usr/bin/env bash
# Packs the release binary with its manual and licences, and prints the archive's path.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --locked --release -p app
binary=${CARGO_TARGET_DIR:-target}/release/md3-arena
name=md3-arena-$("$binary" --version | cut -d' ' -f2)-$(rustc --print host-tuple)
rm -rf "dist/$name"
mkdir -p "dist/$name"
cp -R "$binary" README.md docs LICENSE-MIT LICENSE-APACHE "dist/$name/"
cp assets/LICENSE "dist/$name/LICENSE-ART"
tar -C dist -czf "dist/$name.tar.gz" "$name"
rm -rf "dist/$name"
echo "dist/$name.tar.gz"
