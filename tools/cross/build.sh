#!/bin/sh
# usage: build.sh windows|web|aarch64-linux FOLDER [CMAKE_FLAG...]
# Builds Tocsin for another platform in FOLDER/PLATFORM/build, after the libraries that it needs there.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
platform=$1
"$root/tools/cross/dependencies.sh" "$platform" "$2"
folder=$(cd "$2" && pwd)
prefix=$folder/$platform/prefix
shift 2

# The demo's sounds are made by a program, which is quickest on this machine's own CPU.
cmake -S "$root" -B "$folder/native" -G Ninja -DTOCSIN_OPTIONAL=OFF -DTOCSIN_TESTS=OFF >/dev/null
cmake --build "$folder/native" --target tocsin_synth

case $platform in
windows)
    # Every program goes beside the DLLs.
    mkdir -p "$folder/windows/build"
    cp -u "$prefix"/bin/*.dll /usr/x86_64-w64-mingw32/lib/zlib1.dll "$folder/windows/build"
    set -- -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$folder/windows/build" \
        -DBUILD_SHARED_LIBS=ON -DTOCSIN_EXAMPLES=OFF "$@"
    ;;
web)
    # Debian's Emscripten needs modules from there, where a Node.js that is not Debian's would not look.
    export NODE_PATH="${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs"
    set -- -DCMAKE_PREFIX_PATH="$prefix" -DTOCSIN_CLI=OFF "$@"
    ;;
aarch64-linux) set -- -DCMAKE_SYSROOT="$prefix" "$@" ;;
esac
cmake -S "$root" -B "$folder/$platform/build" -G Ninja --toolchain "$root/cmake/toolchains/$platform.cmake" \
    -DTOCSIN_SYNTH="$folder/native/demo/tocsin_synth" "$@"
cmake --build "$folder/$platform/build" --parallel "${JOBS:-$(nproc)}"
