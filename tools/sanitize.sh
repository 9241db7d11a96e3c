#!/bin/sh
# usage: sanitize.sh BUILD_DIR address|thread|realtime
# Builds with a sanitizer, and runs the tests that it has something to say about. Any report fails its test.
set -eu
cd "$(dirname "$0")/.."
case $2 in
address)
    flags="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    pattern=.
    ;;
thread)
    flags=-fsanitize=thread
    pattern='^test_(sharing|assets_module|first_plays|threads|any_thread|suspension|jobs_example|device|mounts|movie_clock|engine_reload|engine_saves_threads|engine_slow_files|engine_game_files|background_loads|live_saves|live_studio|convolution)$'
    ;;
realtime)
    flags="-fsanitize=realtime -DTOCSIN_REALTIME_SANITIZER"
    pattern='^(test_(engine_.*|first_plays|virtual_streams|threads|any_thread|suspension|properties|soak|device|village|voice_paths|reference_mix|movie_clock|convolution|plug_ins)|fuzz_.*)$'
    ;;
*)
    echo "there is no sanitizer \"$2\"" >&2
    exit 2
    ;;
esac

cmake -S . -B "$1" --log-level=WARNING -DCMAKE_C_COMPILER="${CLANG:-clang-22}" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="-O1 -gline-tables-only -fno-omit-frame-pointer $flags"
cmake --build "$1" --parallel "$(nproc)" --target all tests >"$1/build.log"

# SDL 2.26 leaks the requests that it makes of PulseAudio, and uses one connection to it from two threads.
folder=$(cd "$1" && pwd)
echo leak:libpulse >"$folder/known-leaks.txt"
echo race:libpulse >"$folder/known-races.txt"
export LSAN_OPTIONS="print_suppressions=0:suppressions='$folder/known-leaks.txt'"
export TSAN_OPTIONS="halt_on_error=1:suppressions='$folder/known-races.txt'"
# A report must not pass for the status 1 with which the command refuses bad data.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
TOCSIN_FAULT_STEP=1 ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error -R "$pattern"
