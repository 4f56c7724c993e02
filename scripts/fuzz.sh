#!/usr/bin/env bash
# Fuzzes each parser for SECONDS (default 600), all at once, on the stable toolchain.
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../fuzz"

seconds=${1:-600}
if ! [[ $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [SECONDS [TARGET...]]" >&2
    exit 2
fi
if ! command -v c++ >/dev/null; then
    echo "libFuzzer needs a C++ compiler: install one (on Debian, the package g++)." >&2
    exit 1
fi
if ! cargo fuzz --version >/dev/null 2>&1; then
    echo "Installing cargo-fuzz." >&2
    cargo install --locked cargo-fuzz
fi
targets=${*:2}
targets=${targets:-$(cargo fuzz list --fuzz-dir .)}

# Sanitizers need the nightly toolchain, and the parsers have no unsafe code for them to watch.
cargo fuzz build --fuzz-dir . --sanitizer none --debug-assertions --codegen-units 16
built=${CARGO_TARGET_DIR:-target}/$(rustc -vV | sed -n 's/^host: //p')/release

echo "Fuzzing for $seconds s; the logs are in fuzz/artifacts/." >&2
trap 'kill $(jobs -p) 2>/dev/null; exit 130' INT TERM
pids=()
for target in $targets; do
    mkdir -p "corpus/$target" "artifacts/$target"
    # One allocation may just hold the largest image allowed, at 16 bits a channel.
    nice -n 19 "$built/$target" "corpus/$target" "seeds/$target" -artifact_prefix="artifacts/$target/" \
        -max_total_time="$seconds" -max_len=4096 -timeout=60 -malloc_limit_mb=513 -print_final_stats=1 \
        >"artifacts/$target.log" 2>&1 &
    pids+=($!)
done

status=0
index=0
for target in $targets; do
    if wait "${pids[index++]}"; then
        runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "artifacts/$target.log")
        printf '%-12s no finding in %s runs\n' "$target" "$runs"
    else
        printf '%-12s FAILED: see fuzz/artifacts/%s.log\n' "$target" "$target"
        status=1
    fi
done
exit $status
