#!/bin/sh
# usage: library-symbols.sh BUILD_DIR
# Prints "LIBRARY SOURCE SYMBOL TYPE" for each global symbol of each object file of the libraries, with nm's letter for
# the type. The objects are those of compile_commands.json, so one whose source is gone does not count.
set -eu
cd "$1"
# The command's -o is relative to the entry's directory, which comes first.
objects=$(awk '
    /^ *"directory":/ { split($0, quoted, "\""); directory = quoted[4] }
    /^ *"command":/ && match($0, / -o [^ ]*CMakeFiles\/tocsin(_(device|movie|npc|studio))?\.dir\/[^ ]*/) {
        print directory "/" substr($0, RSTART + 4, RLENGTH - 4)
    }' compile_commands.json)
[ -n "$objects" ] || { echo "$1/compile_commands.json names no object of the libraries" >&2 && exit 1; }
symbols=$(printf '%s\n' "$objects" | tr '\n' '\000' | xargs -0 nm -APg)
printf '%s\n' "$symbols" | sed -n '/\.dir\/[^ ]*: /{
    s|^.*/CMakeFiles/tocsin\.dir/\([^ ]*\)\.o: \([^ ]* .\).*|tocsin \1 \2|p
    s|^.*/CMakeFiles/tocsin_\([a-z]*\)\.dir/\([^ ]*\)\.o: \([^ ]* .\).*|tocsin_\1 src/\1/\2 \3|p
}'
