#!/usr/bin/env bash
# Runs Node.js with all that it needs to drive dist/web in Chromium, beside the desktop's program PROGRAM.
# Usage: in-browser.sh PROGRAM NODE-ARGUMENT...     Set CHROMIUM to use another Chromium or Chrome.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -n "${CHROMIUM:-}" ] || scripts/need.sh browser
scripts/need.sh node
export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
export BROWSER_TOOLS=$PWD/target/browser
MD3_ARENA=$(realpath "$1")
export MD3_ARENA

if [ ! -d "$BROWSER_TOOLS/node_modules/playwright-core" ]; then
    echo "Installing Playwright under target/." >&2
    mkdir -p "$BROWSER_TOOLS"
    npm install --prefix "$BROWSER_TOOLS" --no-audit --no-fund --silent playwright-core@1.64.1 pngjs@7.0.0
fi
exec node "${@:2}"
