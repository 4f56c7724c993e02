#!/usr/bin/env bash
# Packs the release binary with its manual and licences, and prints the archive's path.
# Usage: dist.sh [windows]     With `windows`, it is cross-compiled with MinGW and packed as a zip.
set -euo pipefail
cd "$(dirname "$0")/.."

built=${CARGO_TARGET_DIR:-target}
if [ "${1:-}" = windows ]; then
    target=x86_64-pc-windows-gnu
    scripts/need.sh windows
    scripts/rust-targets.sh $target
    cargo build --locked --release -p app --target $target
    binary=$built/$target/release/md3-arena.exe
else
    target=$(rustc --print host-tuple)
    cargo build --locked --release -p app
    binary=$built/release/md3-arena
fi

name=md3-arena-$(cargo pkgid -p app | sed 's/.*[#@]//')-$target
rm -rf "dist/$name" "dist/$name.zip"
mkdir -p "dist/$name"
cp -R "$binary" README.md CHANGELOG.md docs LICENSE-MIT LICENSE-APACHE "dist/$name/"
cp assets/LICENSE "dist/$name/LICENSE-ART"
if [ "${1:-}" = windows ]; then
    archive=$name.zip
    (cd dist && zip -qr "$archive" "$name")
else
    archive=$name.tar.gz
    tar -C dist -czf "dist/$archive" "$name"
fi
rm -rf "dist/$name"
echo "dist/$archive"
