#!/bin/sh
# usage: run.sh BUILD_DIR SECONDS [TARGET...]
# Fuzzes each target in turn, or all of them, and fails if any finds a fault. The inputs that show one are left in
# BUILD_DIR/finds/TARGET, and a later run goes on from BUILD_DIR/corpus/TARGET.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$1
seconds=$2
shift 2
# shellcheck disable=SC2046 # the names have no blanks
[ $# -gt 0 ] || set -- $(find "$here" -name 'fuzz_*.c' | sed 's/.*fuzz_//; s/\.c$//' | sort)

cmake -S "$here/../.." -B "$build" --log-level=WARNING -DCMAKE_C_COMPILER="${CLANG:-clang-22}" -DTOCSIN_FUZZ=ON \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="-O1 -g -fno-omit-frame-pointer \
-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all \
-fsanitize-coverage-ignorelist=$here/uninstrumented.txt"
# shellcheck disable=SC2046
cmake --build "$build" --parallel "$(nproc)" --target fuzz_seeds $(printf 'fuzz_%s ' "$@")
cd "$build"
tests/fuzz/fuzz_seeds seeds

status=0
for target; do
    mkdir -p "corpus/$target" "finds/$target"
    "tests/fuzz/fuzz_$target" -fork=1 -ignore_crashes=1 -max_total_time="$seconds" -timeout=10 -rss_limit_mb=2048 \
        -artifact_prefix="finds/$target/" "corpus/$target" "seeds/$target" >"$target.log" 2>&1 || status=1
    echo "$target: $(grep '^#' "$target.log" | tail -n 1)"
    if find "finds/$target" -type f ! -name 'slow-unit-*' | grep .; then
        status=1
    fi
done
exit "$status"
