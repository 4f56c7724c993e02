#!/usr/bin/env bash
# Prints OpenArena's baseoa folder: $OPENARENA_BASEOA if that is set, or else Debian's, installed if need be.
set -euo pipefail

if [ -z "${OPENARENA_BASEOA:-}" ]; then
    "$(dirname "$0")/need.sh" openarena
    pak=$(dpkg -L openarena-data 2>/dev/null | grep '/baseoa/pak0\.pk3$') || {
        echo "Set OPENARENA_BASEOA to the baseoa folder of OpenArena 0.8.8." >&2
        exit 1
    }
    OPENARENA_BASEOA=$(dirname "$pak")
fi
echo "$OPENARENA_BASEOA"
