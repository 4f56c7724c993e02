#!/usr/bin/env bash
# Installs the system packages that a task needs, and says which. Off Debian, prints what to install.
# Usage: need.sh window|test|openarena|game|capture|node|browser|server|blender|windows|wine
set -euo pipefail

window=(libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libvulkan1 mesa-vulkan-drivers)
case "${1:-}" in
    window) packages=("${window[@]}") ;;
    test) packages=("${window[@]}" libegl1 libgl1-mesa-dri xvfb xauth xdotool x11-xkb-utils weston strace xclip zenity) ;;
    openarena) packages=(libvulkan1 mesa-vulkan-drivers openarena-data openarena-088-data) ;;
    game) packages=(faketime openarena libgl1-mesa-dri xvfb xauth) ;;
    capture) packages=("${window[@]}" xvfb xauth xdotool ffmpeg) ;;
    windows) packages=(gcc-mingw-w64-x86-64-win32 zip) ;;
    wine) packages=("${window[@]}" wine wine64 xvfb xauth xdotool unzip imagemagick) ;;
    blender) packages=(blender python3-numpy) ;;
    browser) packages=(chromium) ;;
    server) command -v python3 >/dev/null && exit 0 || packages=(python3) ;;
    node) command -v npm >/dev/null && exit 0 || packages=(nodejs npm) ;;
    *) echo "usage: $0 window|test|openarena|game|capture|node|browser|server|blender|windows|wine" >&2; exit 2 ;;
esac

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    if [ "$(uname)" = Linux ] || [ "$1" != window ]; then
        echo "This is not Debian, so nothing is installed for you. You need your system's equivalents of:" >&2
        echo "  ${packages[*]}" >&2
    fi
    exit 0
fi

missing=()
for package in "${packages[@]}"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing with apt-get: ${missing[*]}" >&2
as_root=(env)
if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || { echo "That needs root, and there is no sudo. Install them, then try again." >&2; exit 1; }
    as_root=(sudo env)
fi
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
