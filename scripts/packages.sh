# shellcheck shell=bash
# The Debian and Ubuntu packages that Touchline needs, and a function that installs the missing ones.

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev)
RUN_PACKAGES=(ca-certificates mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 ffmpeg)
TEST_PACKAGES=(xvfb xauth xdotool libegl1 libgl1-mesa-dri nginx libnginx-mod-rtmp espeak-ng nodejs node-ws)

install_missing() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing missing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # Standard input and output belong to the program, which may be in a pipe.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2 ||
        echo "They could not be installed. Going on; if that fails, run as root: apt-get install ${missing[*]}" >&2
}

require_cargo() {
    [[ -d $HOME/.cargo/bin ]] && PATH=$PATH:$HOME/.cargo/bin
    command -v cargo >/dev/null && return
    echo "Rust is not installed. Get version 1.95 or later from https://rustup.rs and run this again." >&2
    exit 1
}

# Where scripts/build-viewer leaves the browser viewer. It is made if need be, since cargo would otherwise
# take its absence for a change on every run.
viewer_folder() {
    local target
    target=${CARGO_TARGET_DIR:-$(dirname "${BASH_SOURCE[0]}")/../target}
    mkdir -p "$target/browser/app"
    (cd "$target/browser/app" && pwd)
}

# Chromium, and the packages that drive it and lint its scripts. Call it from the project's root.
install_browser_tools() {
    local wanted=(nodejs)
    command -v npm >/dev/null || wanted+=(npm)
    [[ -n ${CHROMIUM:-} ]] || command -v chromium-browser google-chrome >/dev/null || wanted+=(chromium)
    install_missing "${wanted[@]}"
    [[ viewer/web/node_modules/.package-lock.json -nt viewer/web/package-lock.json ]] ||
        npm ci --prefix viewer/web --no-audit --no-fund </dev/null >&2
}
