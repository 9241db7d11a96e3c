#!/bin/sh
# Builds, lints and tests the device library against SDL 3, which Debian 12 lacks: micromamba gets it from conda-forge.
set -eu
if ! command -v micromamba >/dev/null; then
    echo "SDL 3 was NOT tested: this step needs micromamba." >&2
    exit 1
fi
mkdir -p "$1/sdl3"
folder=$(cd "$1/sdl3" && pwd)
if [ ! -f "$folder/conda/lib/pkgconfig/sdl3.pc" ]; then
    micromamba create --yes --quiet --prefix "$folder/conda" --override-channels --channel conda-forge sdl3
fi

# Only SDL is to come from there, so pkg-config is shown its file alone.
mkdir -p "$folder/pkgconfig"
cp "$folder/conda/lib/pkgconfig/sdl3.pc" "$folder/pkgconfig/"
PKG_CONFIG_PATH="$folder/pkgconfig" cmake -S . -B "$folder/build" -DTOCSIN_SDL=3 -DTOCSIN_WERROR=ON \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build "$folder/build" --parallel "$(nproc)" --target test_device
clang-tidy -p "$folder/build" --quiet src/device/sdl3.c
ctest --test-dir "$folder/build" --output-on-failure --no-tests=error -R '^test_device$'
