#!/usr/bin/env bash
# Checks that the archive and `cargo install --git` each give a program that runs from any folder,
# and that it simulates exactly as the dev build does. It installs the last commit, not the working tree.
set -euo pipefail
cd "$(dirname "$0")/.."
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

play=(simulate --bots 40 --ticks 1200)
expected=$(cargo run --quiet --locked -p app -- "${play[@]}")

mkdir "$scratch/archive" "$scratch/elsewhere"
tar -C "$scratch/archive" --strip-components=1 -xzf "$(scripts/dist.sh)"
cargo install --locked --git "file://$project" --root "$scratch/installed" --target-dir "${CARGO_TARGET_DIR:-target}" app

cd "$scratch/elsewhere"
for program in "$scratch/archive/md3-arena" "$scratch/installed/bin/md3-arena"; do
    found=$("$program" "${play[@]}" --screenshot arena.png)
    [ "$found" = "$expected" ] || { echo "$program gave '$found', but the dev build gave '$expected'" >&2; exit 1; }
    rm arena.png
    echo "ok: ${program#"$scratch/"}: $found"
done
