#!/bin/sh
# Builds the zip for Windows with mingw-w64, and tries it and the tests under Wine.
set -eu
make windows BUILD="$1" CMAKE_FLAGS=-DTOCSIN_WERROR=ON
tests/windows/check.sh "$1/cross"
