# shellcheck shell=bash
# What the benchmarks share. TOUCHLINE names the binary to measure; without it a release build is made.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
source scripts/packages.sh

if [[ -z ${TOUCHLINE:-} ]]; then
    require_cargo
    install_missing "${BUILD_PACKAGES[@]}"
    cargo build --release --locked
    export TOUCHLINE=${CARGO_TARGET_DIR:-$PWD/target}/release/touchline
fi

work=$(mktemp -d) server=
stop_server() { [[ -z $server ]] || { kill "$server"; wait "$server" || true; server=; }; }
trap 'stop_server; rm -rf "$work"' EXIT
