#!/usr/bin/env bash
# Installs Rust's standard library for each TARGET that lacks it.
# Usage: rust-targets.sh TARGET...
set -euo pipefail

for target in "$@"; do
    [ ! -d "$(rustc --print target-libdir --target "$target")" ] || continue
    command -v rustup >/dev/null || { echo "Install Rust's standard library for $target, or use rustup." >&2; exit 1; }
    rustup target add "$target" >&2
done
