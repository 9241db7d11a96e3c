#!/bin/sh
# Runs the tests on 64-bit ARM, under qemu-user. It emulates floating point slowly, so the programs that take minutes
# there are left out.
set -eu
tools/install-packages.sh cross
tools/cross/build.sh aarch64-linux "$1/cross" -DTOCSIN_WERROR=ON
clang-tidy --quiet src/dsp/arm/*.c -- --target=aarch64-linux-gnu -std=c11 -Iinclude -Isrc
cmake --build "$1/cross/aarch64-linux/build" --target tests
TOCSIN_CORPUS='' ctest --test-dir "$1/cross/aarch64-linux/build" --parallel "$(nproc)" --output-on-failure \
    --no-tests=error -E '^test_(binaural|reverb|decoding|scene_commands|engine_(effects|music|random|replay))$'
