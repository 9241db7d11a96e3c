#!/bin/sh
# Compiles the engine and the command for Windows with mingw-w64 and no optional library.
set -eu
cmake -S . -B "$1/windows" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DTOCSIN_OPTIONAL=OFF -DTOCSIN_TESTS=OFF -DTOCSIN_WERROR=ON
cmake --build "$1/windows" --parallel "$(nproc)"
