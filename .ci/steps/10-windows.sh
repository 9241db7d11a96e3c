#!/bin/sh
# Builds the zip for Windows with mingw-w64, and tries it and the tests under Wine.
set -eu
make windows BUILD="$1" CMAKE_FLAGS=-DTOCSIN_WERROR=ON
tests/windows/check.sh "$1/cross"
clang-tidy --quiet src/*/*_windows.c tests/support/windows/*.c -- --target=x86_64-w64-mingw32 -std=c11 -Iinclude -Isrc \
    -Itests -isystem "$1/cross/windows/prefix/include" -DTOCSIN_COMMAND='""'
