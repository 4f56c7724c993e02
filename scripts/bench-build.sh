#!/usr/bin/env bash
# The processor time of a first `cargo run -p app`, and how smoothly the result plays the default scene, beside 0.1.0's.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/need.sh window
release=30e3ea1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset CARGO_TARGET_DIR CARGO_BUILD_BUILD_DIR CARGO_INCREMENTAL RUSTC_WRAPPER
TIMEFORMAT='%U %S'

for commit in $release HEAD; do
    mkdir "$scratch/$commit"
    git archive $commit | tar -x -C "$scratch/$commit"
    (
        cd "$scratch/$commit"
        cargo fetch --quiet --locked
        echo "building $commit" >&2
        { time cargo build --quiet --locked -p app 2>&3; } 3>&2 2>seconds
    )
done
# They take turns, and each is scored by its best run.
for _ in 1 2 3 4 5; do
    for commit in $release HEAD; do
        "$scratch/$commit/target/debug/md3-arena" bench --frames 60 --json 2>/dev/null |
            grep -oE '"(tick|prepare|frame)_ms": ?[0-9.e-]+' | awk -F: '{ sum += $2 } END { print sum }' >>"$scratch/$commit/frames"
    done
done

figures() { echo "$(awk '{ print $1 + $2 }' "$scratch/$1/seconds") $(sort -n "$scratch/$1/frames" | head -n 1)"; }
echo "$(figures $release) $(figures HEAD)" | awk '{
    printf "%-28s %8s %8s %7s\n", "", "0.1.0", "now", "ratio"
    printf "%-28s %8.0f %8.0f %7.2f   (goal: at most 0.75)\n", "first build, CPU seconds", $1, $3, $3 / $1
    printf "%-28s %8.1f %8.1f %7.2f   (goal: at most 1)\n", "a frame of the default, ms", $2, $4, $4 / $2
}'
