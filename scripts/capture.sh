#!/usr/bin/env bash
# Makes the pictures in docs/images that come from the program.
set -euo pipefail
cd "$(dirname "$0")/.."
program=$PWD/${CARGO_TARGET_DIR:-target}/debug/md3-arena
images=docs/images

# The stills are of the real window, so the script runs itself again on a virtual display.
if [ "${1:-}" != --on-display ]; then
    cargo build -p app
    exec xvfb-run -a -s "-screen 0 1280x720x24 -noreset" scripts/capture.sh --on-display
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_RUNTIME_DIR=$scratch XDG_STATE_HOME=$scratch
unset WAYLAND_DISPLAY
mkdir -p "$images"

# still FILE 'ARGUMENTS' 'XDOTOOL COMMANDS'
still() {
    # shellcheck disable=SC2086
    "$program" $2 --antialias on &
    xdotool search --sync --name '^MD3 Arena$' windowfocus --sync
    # shellcheck disable=SC2086
    xdotool $3 sleep 2
    ffmpeg -loglevel error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 -q:v 3 "$images/$1"
    kill $!
    wait $!
    # What one picture has built must not be offered in the next.
    rm -rf "$scratch/md3-arena"
}

# Two seconds into the default scene, a bot walks into the player.
still arena.jpg "play --size 1280x720" "sleep 0"
still build.jpg "play --size 1280x720" "sleep 2 key r minus sleep 1 mousemove 850 470 sleep 1 key 4 sleep 1"
still lesson.jpg "--lesson separating-axes --size 1280x720" "sleep 3"
still lesson-slopes.jpg "--lesson slopes --size 1280x720" "sleep 3 mousemove 1230 200 click 1 sleep 6 mousemove 2 2"
still explain.jpg "play scripts/capture/explain.toml --size 1280x720" "key h sleep 10"
still viewer.jpg "view --size 1280x720" "sleep 3 key space u sleep 1 mousemove 415 235 sleep 1 click 1 sleep 1 mousemove 900 14"

# A player who only turns on the spot and fires.
turns=(right 'right", "up' up 'up", "left' left 'left", "down' down 'down", "right')
for turn in $(seq 0 999); do
    printf '[[input]]\ntick = %d\nhold = ["fire", "%s"]\n' $((turn * 15)) "${turns[turn % 8]}"
    printf '[[input]]\ntick = %d\nhold = ["fire"]\n' $((turn * 15 + 1))
done | cat assets/scenes/survival.toml - >"$scratch/survival.toml"
"$program" simulate "$scratch/survival.toml" --ticks 1800 --size 1280x720 --antialias on --screenshot "$scratch/survival.png" >/dev/null
ffmpeg -loglevel error -y -i "$scratch/survival.png" -q:v 3 "$images/survival.jpg"

weapon=(--weapon models/weapons2/pulser/pulser.md3)
"$program" render vanguard "${weapon[@]}" --animation LEGS_RUN --sheet --angle=-80,5 --size 1200x400 --out "$images/keyframes.png"

# The animated capture is drawn tick by tick, so it is smooth on any machine.
for frame in $(seq 0 99); do
    "$program" simulate scripts/capture/moving.toml --ticks $((frame * 3)) --size 640x300 --antialias on --screenshot "$scratch/$frame.png" >/dev/null
done
ffmpeg -loglevel error -y -framerate 20 -i "$scratch/%d.png" \
    -filter_complex 'split[a][b];[a]palettegen=stats_mode=diff[p];[b][p]paletteuse=dither=none:diff_mode=rectangle' "$images/arena.gif"
