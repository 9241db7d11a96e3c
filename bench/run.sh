#!/bin/sh
# Builds and runs the benchmark: bench/run.sh BUILD_FOLDER [WORKLOAD...]
# OpenAL Soft 1.25 is taken from TOCSIN_OPENAL if that is set, and otherwise fetched once from conda-forge.
set -eu

build=${1:?usage: bench/run.sh BUILD_FOLDER [WORKLOAD...]}
shift
build=$(cd "$build" && pwd)
cmake --build "$build" --target tocsin_bench

version=1.25.2
prefix=$build/openal-soft-$version
library=${TOCSIN_OPENAL:-$prefix/lib/libopenal.so.1}
if [ -z "${TOCSIN_OPENAL:-}" ] && [ ! -e "$library" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "OpenAL Soft $version cannot be fetched, because micromamba is not installed." >&2
    else
        echo "Fetching OpenAL Soft $version from conda-forge into $prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
            "openal-soft=$version" || echo "micromamba could not fetch OpenAL Soft $version." >&2
    fi
fi

if [ -e "$library" ]; then
    export TOCSIN_OPENAL="$library"
else
    echo "The targets against 1.25 will NOT be checked. Set TOCSIN_OPENAL to its libopenal.so.1 to have them." >&2
fi
exec "$build/tocsin_bench" "$@"
