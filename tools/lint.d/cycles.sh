#!/bin/sh
# usage: cycles.sh BUILD_DIR
# Fails if object files of the libraries use each other's symbols in a circle. For each set of files that is tied
# together so, it prints a shortest circle, with the symbols that make each step.
set -eu
build=$(cd "$1" && pwd)
symbols=$("$(dirname "$0")/../library-symbols.sh" "$build")

printf '%s\n' "$symbols" | awk '
    # A search by breadth from `start`. Fills came[start, file] for each file that it reaches, and returns the length
    # of the shortest way back to `start`, or 0.
    function search(start,    queue, depth, head, tail, file, i, next_file) {
        queue[tail = 1] = start
        for (head = 1; head <= tail; head++) {
            file = queue[head]
            for (i = 1; i <= degree[file]; i++) {
                next_file = uses[file, i]
                if ((start, next_file) in came)
                    continue
                came[start, next_file] = file
                depth[next_file] = depth[file] + 1
                if (next_file != start)
                    queue[++tail] = next_file
            }
        }
        return (start, start) in came ? depth[start] : 0
    }
    function print_way(start, file,    before) {
        before = came[start, file]
        if (before != start)
            print_way(start, before)
        printf "    %s uses %s:%s\n", before, file, by[before, file]
    }
    !($2 in is_known) { is_known[$2] = 1; files[++file_count] = $2 }
    $4 == "U" { user[++use_count] = $2; used[use_count] = $3; next }
    { owner[$3] = $2 }
    END {
        for (i = 1; i <= use_count; i++) {
            if (!(used[i] in owner))
                continue
            from = user[i]
            to = owner[used[i]]
            if (!((from, to) in by))
                uses[from, ++degree[from]] = to
            by[from, to] = by[from, to] " " used[i]
        }
        for (i = 1; i <= file_count; i++)
            steps[files[i]] = search(files[i])
        for (i = 1; i <= file_count; i++) {
            first = best = files[i]
            if (!steps[first] || (first in is_told))
                continue
            members = ""
            for (k = i; k <= file_count; k++) {
                if (!((first, files[k]) in came) || !((files[k], first) in came))
                    continue
                is_told[files[k]] = 1
                members = members " " files[k]
                if (steps[files[k]] < steps[best])
                    best = files[k]
            }
            printf "%s:1:1: error: a call cycle ties together%s. A shortest is:\n", best, members
            print_way(best, best)
            status = 1
        }
        exit status
    }'
