#!/bin/sh
# usage: lint.sh BUILD_DIR JOBS
# Runs every check, and fails at the end if any did. Each executable in lint.d is one more, and is given BUILD_DIR.
set -eu
build=$(cd "$1" && pwd)
jobs=$2
cd "$(dirname "$0")/.."

# The project's files that match the tests of `find`, one a line.
files() {
    find . \( -path './build*' -o -name .git -o -name node_modules \) -prune -o -type f \( "$@" \) -print |
        sed 's|^\./||' | sort
}

check_format() {
    files -name '*.[ch]' | xargs clang-format --dry-run --Werror
}

# A file that this build leaves out borrows the flags of its nearest neighbour. Those that need another platform's
# headers are checked by that platform's step in .ci/steps.
check_tidy() {
    files -name '*.c' ! -name sdl3.c ! -path '*/windows/*' >"$build/tidy-files.txt"
    # One file a process, since the analyser carries state from one to the next. Output is kept for failures alone.
    # shellcheck disable=SC2016 # the inner shell expands these
    xargs -P "$jobs" -n 1 sh -c 'said=$(clang-tidy -p "$0" --quiet --extra-arg="-I$PWD/demo" "$1" 2>&1) ||
        { printf "%s\n" "$said"; exit 1; }' \
        "$build" <"$build/tidy-files.txt"
}

check_shell() {
    files -name '*.sh' -o -path ./.ci/run | xargs shellcheck
}

failed=
for check in check_format check_shell tools/lint.d/* check_tidy; do
    [ ! -e "$check" ] || [ -x "$check" ] || continue
    echo "lint: $check"
    "$check" "$build" || failed="$failed $check"
done
if [ -n "$failed" ]; then
    echo "lint failed:$failed" >&2
    exit 1
fi
