#!/bin/sh
# usage: dependencies.sh windows|web|aarch64-linux FOLDER
# Puts the libraries for another platform in FOLDER/PLATFORM/prefix, from Debian's sources or, for aarch64, its packages.
# What is already there is kept.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
platform=$1
mkdir -p "$2/$platform/prefix" "$2/sources"
folder=$(cd "$2" && pwd)
prefix=$folder/$platform/prefix
checks=

# build PACKAGE FOLDER_IN_IT CMAKE_FLAG...
build() {
    package=$1 within=$2
    shift 2
    work=$folder/$platform/dependencies/$package
    [ "$(cat "$work/done" 2>/dev/null)" != "$within $*" ] || return 0
    echo "Building $package for $platform"
    rm -rf "$work"
    mkdir -p "$work" "$folder/sources/$package" "$prefix/licences"
    source=$folder/sources/$package/tree
    if [ ! -d "$source" ]; then
        (cd "$folder/sources/$package" && "$here/apt.sh" "$folder/apt" sources source --only-source "$package" >log 2>&1 &&
            mv ./*/ tree) || { cat "$folder/sources/$package/log" >&2 && exit 1; }
        # The release of Opus 1.3.1 left out this file, which only picks a default build type.
        [ "$package" != opus ] || touch "$source/opus_buildtype.cmake"
        [ "$package" != zlib ] || cp "$here/zlib.cmake" "$source/CMakeLists.txt"
    fi
    {
        cmake -S "$source/$within" -B "$work" -G Ninja --toolchain "$here/../../cmake/toolchains/$platform.cmake" \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" -DCMAKE_INSTALL_PREFIX="$prefix" \
            -DCMAKE_PREFIX_PATH="$prefix" -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DBUILD_PROGRAMS=OFF \
            -DBUILD_EXAMPLES=OFF ${checks:+"-DCMAKE_PROJECT_INCLUDE=$checks"} "$@" &&
            cmake --build "$work" --parallel "${JOBS:-$(nproc)}" && cmake --install "$work" --strip
    } >"$work/log" 2>&1 || { tail -n 40 "$work/log" >&2 && exit 1; }
    cp "$source/debian/copyright" "$prefix/licences/$package.txt"
    echo "$within $*" >"$work/done"
}

build_common() {
    # Debian's patches need XML_DTD to have a value, and the option would define it without one.
    build expat expat -DEXPAT_DTD=OFF -DCMAKE_C_FLAGS=-DXML_DTD=1 \
        -DEXPAT_SHARED_LIBS=OFF -DEXPAT_BUILD_TOOLS=OFF -DEXPAT_BUILD_EXAMPLES=OFF \
        -DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_DOCS=OFF
    build libogg . -DINSTALL_DOCS=OFF
    build libvorbis .
    build utf8proc .
    build libmysofa . -DBUILD_TESTS=OFF -DMATH=m
    # Except for Unix it does not set these two folders, and would install in the machine's root.
    build kissfft . -DKISSFFT_STATIC=ON -DKISSFFT_TEST=OFF -DKISSFFT_TOOLS=OFF \
        -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_INSTALL_INCLUDEDIR:STRING=include
}

case $platform in
windows)
    # The LGPL libraries are DLLs so that players can replace them, and SDL so that a game can share it.
    # SDL takes as long as all the rest, whose configuring uses one core, so it is built beside them.
    "$here/apt.sh" "$folder/apt" sources check
    build libsdl2 . -DSDL_SHARED=ON -DSDL_STATIC=OFF -DSDL_TEST=OFF &
    sdl=$!
    trap wait EXIT
    build_common
    build mpg123 ports/cmake -DBUILD_SHARED_LIBS=ON -DBUILD_LIBOUT123=OFF
    build flac . -DBUILD_CXXLIBS=OFF -DBUILD_DOCS=OFF -DINSTALL_MANPAGES=OFF \
        -DWITH_STACK_PROTECTOR=OFF -DWITH_FORTIFY_SOURCE=OFF -DWITH_ASM=OFF
    build opus . -DOPUS_STACK_PROTECTOR=OFF -DOPUS_INSTALL_CMAKE_CONFIG_MODULE=OFF
    build libsndfile . -DBUILD_SHARED_LIBS=ON -DENABLE_MPEG=OFF -DENABLE_CPACK=OFF -DCMAKE_C_FLAGS=-DFLAC__NO_DLL
    build libzip . -DBUILD_TOOLS=OFF -DBUILD_REGRESS=OFF -DBUILD_DOC=OFF -DENABLE_BZIP2=OFF -DENABLE_LZMA=OFF \
        -DENABLE_WINDOWS_CRYPTO=OFF
    build libebur128 .
    build cjson . -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF
    build cmocka . -DBUILD_SHARED_LIBS=ON -DWITH_EXAMPLES=OFF
    wait "$sdl"
    ;;
web)
    checks=$here/web-checks.cmake
    # For libmysofa.
    build zlib .
    build_common
    build libsndfile . -DENABLE_EXTERNAL_LIBS=OFF -DENABLE_MPEG=OFF -DENABLE_CPACK=OFF
    ;;
aarch64-linux)
    set -- libexpat1-dev libzip-dev libsndfile1-dev libvorbis-dev libmpg123-dev libmysofa-dev libebur128-dev \
        libcjson-dev libcmocka-dev libutf8proc-dev libkissfft-dev
    [ "$(cat "$prefix/done" 2>/dev/null)" != "$*" ] || exit 0
    echo "Fetching Debian's libraries for $platform"
    "$here/apt.sh" "$folder/apt" arm64 install --download-only --no-install-recommends "$@"
    for package in "$folder"/apt/arm64/archives/lib*.deb "$folder"/apt/arm64/archives/zlib*.deb \
        "$folder"/apt/arm64/archives/linux-libc-dev*.deb; do
        dpkg -x "$package" "$prefix"
    done
    # shellcheck disable=SC2016 # the inner shell expands these
    find "$prefix" -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$prefix" {} ';'
    echo "$*" >"$prefix/done"
    ;;
*)
    echo "usage: dependencies.sh windows|web|aarch64-linux FOLDER" >&2
    exit 2
    ;;
esac
