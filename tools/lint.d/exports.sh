#!/bin/sh
# usage: exports.sh BUILD_DIR
# Fails unless cmake/private_exports.txt lists just what each library takes of libtocsin's private symbols. It reads the
# object files, so a static build finds what would break a shared one.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
list=cmake/private_exports.txt

symbols=$(tools/library-symbols.sh "$build")
{
    grep -oh 'tocsin_[a-z0-9_]*(' include/tocsin/*.h | sed 's/^/public /; s/($//'
    sed -n 's/^tocsin_/listed &/p' "$list"
    printf '%s\n' "$symbols"
} | awk -v list="$list" '
    $1 == "public" { is_public[$2] = 1; next }
    $1 == "listed" { for (i = 3; i <= NF; i++) listed[$2 " " $i] = 1; next }
    $1 == "tocsin" && $4 != "U" { spelt[$3] = $3 ($4 ~ /[TW]/ ? "" : "[]") }
    $1 != "tocsin" { sub(/^tocsin_/, "", $1); is_built[$1] = 1; if ($4 == "U") used[$3 " " $1] = 1 }
    END {
        for (use in used) {
            split(use, words, " ")
            if (!(words[1] in spelt) || (words[1] in is_public))
                continue
            entry = spelt[words[1]] " " words[2]
            if (!(entry in listed))
                faults[list ": error: the list lacks \"" entry "\""] = 1
            delete listed[entry]
        }
        for (entry in listed)
            if (split(entry, words, " ") && (words[2] in is_built))
                faults[list ": error: \"" entry "\" is not needed"] = 1
        for (fault in faults) {
            print fault | "sort"
            status = 1
        }
        exit status
    }'
