#!/usr/bin/env bash
# The processor time of a first `cargo run -p app` of the last commit, and how smoothly the result plays.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/need.sh window
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR CARGO_BUILD_BUILD_DIR CARGO_INCREMENTAL RUSTC_WRAPPER

git archive HEAD | tar -x -C "$scratch"
cd "$scratch"
cargo fetch --quiet --locked
TIMEFORMAT='%U %S'
{ time cargo build --quiet --locked -p app 2>&3; } 3>&2 2>seconds
awk '{ printf "first build: %.0f s of processor time\n", $1 + $2 }' seconds

for _ in 1 2 3 4 5; do
    target/debug/md3-arena bench --frames 60 --json 2>/dev/null |
        grep -oE '"(tick|prepare|frame)_ms": ?[0-9.e-]+' | awk -F: '{ sum += $2 } END { print sum }'
done | sort -n | awk 'NR == 1 { printf "a frame of the default scene: %.1f ms\n", $1 }'
