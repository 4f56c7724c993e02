#!/usr/bin/env bash
# Plays exports in three.js r180, and holds its vertices against md3's. Installs three.js under target/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
export THREE_FOLDER=$root/target/three

if ! command -v npm >/dev/null; then
    echo "three.js needs Node.js and npm: install them (on Debian, the package npm)." >&2
    exit 1
fi
if [ ! -d "$THREE_FOLDER/node_modules/three" ]; then
    echo "Installing three.js under target/." >&2
    mkdir -p "$THREE_FOLDER"
    npm install --prefix "$THREE_FOLDER" --no-audit --no-fund --silent three@0.180.0
fi
cargo test --locked --manifest-path "$root/Cargo.toml" -p md3 -p md3-import -p arena -p assetgen --test md3 -- --ignored three::
