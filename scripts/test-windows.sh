#!/usr/bin/env bash
# Runs the Windows zip's program under Wine, on a virtual display.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" != --on-display ]; then
    scripts/need.sh wine
    zip=$PWD/$(scripts/dist.sh windows)
    cargo build --locked -p app
    exec xvfb-run -a -s "-screen 0 1000x700x24" scripts/test-windows.sh --on-display "$zip"
fi

fail() { echo "FAILED: $*" >&2; exit 1; }
# Runs a command until it succeeds, for up to two minutes.
eventually() { for _ in $(seq 240); do "$@" && return; sleep 0.5; done; fail "gave up waiting for: $*"; }
# Whether a picture has more than a thousand pixels near a colour.
shows() { [ "$(convert "$1" -fuzz 20% -fill black +opaque "$2" -threshold 0 -format '%[fx:round(mean*w*h)]' info:)" -gt 1000 ]; }

assets=$PWD/assets
linux=$(realpath "${CARGO_TARGET_DIR:-target}/debug/md3-arena")
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/prefix WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
trap 'wineserver -k; wineserver -w; rm -rf "$scratch"' EXIT
cd "$scratch"

unzip -qj "$2" '*.exe' -d program
[ "$(ls program)" = md3-arena.exe ] && ! unzip -Z1 "$2" | grep -qi '\.dll$' || fail "the zip should hold one .exe and no .dll"
! x86_64-w64-mingw32-objdump -p program/md3-arena.exe | grep -i 'DLL Name: lib' || fail "it needs MinGW's libraries"
program=(wine program/md3-arena.exe)

# Rust's standard library needs one function of Windows 10 that Wine 8 lacks.
wineboot --init 2>/dev/null
shim=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$shim" ] || x86_64-w64-mingw32-gcc -shared -o "$shim" -x c - -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
C

# No back end is named: Wine's Direct3D opens but builds no pipeline, so the program has to move on by itself.
play=(simulate --bots 40 --ticks 1200)
expected=$("$linux" "${play[@]}" --screenshot linux.png)
found=$("${program[@]}" "${play[@]}" --screenshot windows.png --record tape.toml)
[ "$found" = "$expected" ] || fail "Windows gave '$found', and Linux '$expected'"
[ "$("$linux" simulate tape.toml 2>&1)" = "$expected" ] || fail "its recording replays differently on Linux"
echo "ok: the hash is Linux's: $found"
differing=$(compare -metric AE -fuzz 5% linux.png windows.png null: 2>&1 || true)
shows windows.png '#20e0f0' && [ "$differing" -lt 1000 ] || fail "the picture differs from Linux's in $differing pixels"
echo "ok: the picture is Linux's, but for $differing pixels"

for colour in magenta lime; do
    mkdir -p $colour/models/players/wisp
    cp "$assets"/models/players/wisp/* $colour/models/players/wisp
    convert -size 8x8 xc:$colour $colour/models/players/wisp/default.png
    (cd $colour && zip -qr ../$colour.pk3 models)
done
cp magenta.pk3 viewed.pk3
"${program[@]}" view viewed.pk3 &
on_screen() { import -window root screen.png && shows screen.png "$1"; }
eventually on_screen magenta
wine cmd /c move /y lime.pk3 viewed.pk3
[ ! -e lime.pk3 ] || fail "the viewed pk3 could not be replaced"
eventually on_screen lime
echo "ok: a viewed pk3 was replaced, and the viewer reloaded it"
