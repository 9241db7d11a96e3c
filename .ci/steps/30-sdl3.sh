#!/bin/sh
# Tests the device library on SDL 3 and on sdl2-compat, which Debian 12 lacks: micromamba gets them from conda-forge.
set -eu
if ! command -v micromamba >/dev/null; then
    echo "SDL 3 and sdl2-compat were NOT tested: this step needs micromamba." >&2
    exit 1
fi
mkdir -p "$1/sdl3"
folder=$(cd "$1/sdl3" && pwd)

# get NAME FILE_IN_IT PACKAGE...
get() {
    prefix=$folder/$1 file=$2
    shift 2
    [ -f "$prefix/$file" ] || micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    test -f "$prefix/$file"
}
get newest lib/pkgconfig/sdl2-compat.pc sdl3 sdl2
get old lib/libSDL3.so.0 sdl3=3.2.14

# Only SDL is to come from there, so pkg-config is shown its file alone.
mkdir -p "$folder/pkgconfig"
cp "$folder/newest/lib/pkgconfig/sdl3.pc" "$folder/pkgconfig/"
PKG_CONFIG_PATH="$folder/pkgconfig" cmake -S . -B "$folder/build" -DTOCSIN_SDL=3 -DTOCSIN_WERROR=ON \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build "$folder/build" --parallel "$(nproc)" --target test_device
cmake --build "$1" --target test_device
clang-tidy -p "$folder/build" --quiet src/device/sdl3.c

# The tests mostly wait for their own sound servers, so they run side by side.
# start NAME LIBRARY PROGRAM [PATTERN_OF_TESTS]
runs=
start() {
    name=$1 library=$folder/$2
    shift 2
    timeout --signal=KILL 600 env LD_PRELOAD="$library" "$@" >"$folder/$name.log" 2>&1 &
    runs="$runs $name:$!"
}
start sdl3 newest/lib/libSDL3.so.0 "$folder/build/tests/device/test_device"
# As on a player's machine, sdl2-compat takes the place of the SDL 2 that the program was built with.
start sdl2-compat newest/lib/libSDL2-2.0.so.0 "$1/tests/device/test_device"
# SDL 3.2 shows a loss in another way, and misplaces the sides of 7.1.
start old-loss old/lib/libSDL3.so.0 "$folder/build/tests/device/test_device" '*restart*'
start old-7.1 old/lib/libSDL3.so.0 "$folder/build/tests/device/test_device" '*7_1*'

status=0
for run in $runs; do
    wait "${run#*:}" || status=1
    echo "-- ${run%:*}"
    cat "$folder/${run%:*}.log"
    grep -q 'PASSED.* [1-9]' "$folder/${run%:*}.log" || status=1
done
exit "$status"
