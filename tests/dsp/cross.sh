#!/bin/sh
# Checks, under qemu-user, the kernels of CPUs that this machine may not be: tests/dsp/cross.sh [BUILD_FOLDER]
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=${1:-$root/build}

compile() {
    folder=$build/$1
    shift
    cmake -S "$root/tests/dsp" -B "$folder" -DCMAKE_BUILD_TYPE=Release -DTOCSIN_WERROR=ON \
        -DCMAKE_EXE_LINKER_FLAGS=-static "$@"
    cmake --build "$folder" --target test_kernels
}

compile kernels-arm --toolchain "$root/cmake/toolchains/aarch64-linux.cmake"
qemu-aarch64 "$build/kernels-arm/test_kernels" neon

# A CPU without AVX must get SSE2, and meet no instruction that it lacks.
if [ "$(uname -m)" = x86_64 ]; then
    compile kernels-x86
    qemu-x86_64 -cpu qemu64 "$build/kernels-x86/test_kernels" sse2
fi
