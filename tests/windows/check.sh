#!/bin/sh
# usage: check.sh CROSS_FOLDER
# Runs the tests under Wine, then unpacks the zip outside the checkout and uses it as a game's makers would.
set -eu
cross=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
. tests/install/common.sh

export WINEPREFIX="$cross/windows/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
unset DISPLAY
mkdir -p "$WINEPREFIX"
# One server for the whole run, and for this prefix alone, saves seconds on every program.
trap 'wineserver -k; rm -rf "$work"' EXIT
wineserver -p
quietly wineboot --init

cmake --build "$cross/windows/build" --target tests
TOCSIN_CORPUS='' tools/run-tests.sh "$cross/windows/build" "$(nproc)"

mkdir "$work/Игры é 音"
cd "$work/Игры é 音"
unzip -q "$cross/tocsin-windows.zip"
tocsin() { wine tocsin/bin/tocsin.exe "$@"; }

echo "Ogg, MP3, FLAC and Opus, in a folder and in an archive, under names outside ASCII"
mkdir 'звуки'
for kind in ogg mp3 flac opus; do
    ffmpeg -nostdin -v error -i tocsin/share/tocsin/demo/sounds/bell.wav "звуки/鐘é.$kind"
done
zip -qrj 'mód.pk3' 'звуки'
for source in 'звуки' 'mód.pk3'; do
    for kind in ogg mp3 flac opus; do
        printf 'load %s\r\nplay 鐘é.%s\r\n' "$source" "$kind" >'scène.scene'
        rm -f 'вывод.wav' 'журнал.jsonl'
        quietly tocsin render '.\scène.scene' -o 'вывод.wav' --log 'журнал.jsonl'
        grep -q "\"start\".*鐘é.$kind" 'журнал.jsonl' || fail "the log lacks the start of the $kind file"
        ffmpeg -nostdin -i 'вывод.wav' -af volumedetect -f null - 2>&1 | grep -q 'max_volume: -\?[0-9]\.' ||
            fail "the $kind file of $source is not within 10 dB of full scale"
    done
done

echo "The demo"
quietly tocsin demo -o demo.wav

echo "Headphones, with the HRTF that is built in"
quietly tocsin render 'scène.scene' -o headphones.wav --output headphones
grep -q 'Bill Gardner' tocsin/licences/libmysofa.txt || fail "the zip lacks the HRTF's terms"

echo "A game built against the zip"
cp -R "$root/tests/install/game" game
compile game game/build --toolchain "$root/cmake/toolchains/windows.cmake" -DCMAKE_PREFIX_PATH="$PWD/tocsin"
cp tocsin/bin/*.dll game/build
plays wine game/build/game.exe tocsin/share/tocsin/demo/sounds

echo "The manual's programs and the examples"
mkdir programs
awk '/^```/ { file = "" } file { print >file } /^```c$/ { file = "programs/" ++count ".c" }' "$root/README.md" "$root"/docs/*.md
mingw() { x86_64-w64-mingw32-gcc-win32 -std=c11 -Wall -Werror -Itocsin/include "$@"; }
mingw programs/1.c -Ltocsin/lib -ltocsin_device -ltocsin -o game/build/readme.exe
mingw -fsyntax-only -Wno-unused -I"$root/include" programs/*.c
mingw -fsyntax-only -I"$root/include" -I"$root/examples" -isystem "$cross/windows/prefix/include/SDL2" \
    -DEXAMPLE_SDL=2 -DSDL_MAIN_HANDLED -DGAME_FOLDER='""' -DSOUNDS='""' \
    "$root"/examples/*.c "$root"/examples/crypt/*.c "$root"/examples/strategy/*.c

{
    public_functions "$PWD/tocsin" | grep -v '^tocsin_\(movie\|is_movie\|studio\)'
    private_exports device npc
} | sort >expected
grep -h '^tocsin_\|^[A-Za-z_][A-Za-z0-9_]*$' tocsin/lib/*.def | grep -vx EXPORTS | sort | diff expected - ||
    fail "the DLLs export something else than the headers and the list of private exports declare"
