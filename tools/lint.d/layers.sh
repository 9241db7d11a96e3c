#!/bin/sh
# Fails on an include that points up the layers, or from a user of the public API into the private headers; and
# on a breach of the order inside the engine.
set -eu
cd "$(dirname "$0")/../.."

# Lowest first. Those of one word are side by side: neither includes the other.
layers="base files codec dsp effects mixer rooms bank formats,paths assets,loading engine strategy,npc scene device,movie,studio"
public_only="include cli examples bench src/strategy"
# The folders of src/engine, lowest first. Only the last may name tocsin_engine, and the layers above the engine may
# include only these of its files.
modules="common names space mix voices sounds music api"
declared="engine/api/journal.h engine/api/watch.h engine/api/audition.h engine/api/suspension.h engine/api/calls.def"

# shellcheck disable=SC2016 # this is awk
find . -path './build*' -prune -o \( -name '*.[ch]' -o -name '*.def' \) -exec awk -v layers="$layers" -v public_only="$public_only" \
    -v modules="$modules" -v declared="$declared" '
    function complain(why) {
        printf "%s:%d:1: error: %s\n", file, FNR, why
        status = 1
    }
    BEGIN {
        for (level = split(layers, levels, " "); level > 0; level--)
            for (i = split(levels[level], names, ","); i > 0; i--)
                rank[names[i]] = level
        split(public_only, outsiders, " ")
        for (i = split(modules, names, " "); i > 0; i--)
            module_rank[names[i]] = i
        for (i = split(declared, names, " "); i > 0; i--)
            is_declared[names[i]] = 1
    }
    FNR == 1 {
        file = substr(FILENAME, 3)
        split(file, parts, "/")
        layer = parts[1] == "src" ? parts[2] : ""
        outside = 0
        for (i in outsiders)
            outside = outside || index(file, outsiders[i] "/") == 1
        if (layer != "" && !(layer in rank))
            complain("src/" layer " has no place among the layers")
        module = layer == "engine" ? parts[3] : ""
        if (module != "" && !(module in module_rank))
            complain("src/engine/" module " has no place among the modules of the engine")
    }
    module != "" && module != "api" && /(^|[^a-z0-9_])tocsin_engine([^a-z0-9_]|$)/ {
        complain("only src/engine/api may name tocsin_engine")
    }
    /^[ \t]*#[ \t]*include[ \t]*["<]/ && (outside || layer != "") {
        split($0, quoted, /["<>]/)
        header = quoted[2]
        sub(/^(\.\.?\/)*(src\/)?/, "", header)
        used = substr(header, 1, index(header, "/") - 1)
        if (layer != "" && used ~ /^(cli|demo|examples|bench|tests)$/)
            complain(layer " includes " quoted[2] ", which is outside the libraries")
        if (used == "engine" && (module in module_rank) && split(header, within, "/") &&
            (within[2] in module_rank) && module_rank[within[2]] > module_rank[module])
            complain("engine/" module " includes " quoted[2] ", which is not from a module under it")
        if (used == "engine" && (layer in rank) && rank[layer] > rank["engine"] && !(header in is_declared))
            complain(layer " includes " quoted[2] ", which the engine does not declare for the layers above it")
        if (!(used in rank) || used == layer)
            next
        # The strategy layer reads its description as every other layer does.
        if (outside && !(layer == "strategy" && header == "base/sized.h"))
            complain(quoted[2] " is private, and this folder uses the public API alone")
        else if (rank[used] >= rank[layer])
            complain(layer " includes " quoted[2] ", which is not from a layer under it")
    }
    END { exit status }' {} +
