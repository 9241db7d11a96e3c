#!/bin/sh
# usage: bench/run.sh build | bench/chart.sh >docs/images/speed.svg
# Draws the rows that race OpenAL Soft 1.25 and have a target.
set -eu
# shellcheck disable=SC2016 # this is awk
awk '
    function x(ratio) { return 330 + 52 * (ratio > 8 ? 8 : ratio) }
    /OpenAL Soft 1\.25.*>=/ {
        work[++rows] = substr($0, 1, 44)
        sub(/ +$/, "", work[rows])
        ratio[rows] = $(NF - 3)
        target[rows] = $(NF - 1)
    }
    END {
        height = 22 * rows + 62
        printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"800\" height=\"%d\" font-family=\"sans-serif\" font-size=\"13\">\n", height
        printf "<rect width=\"800\" height=\"%d\" fill=\"#fff\"/>\n", height
        print "<text x=\"330\" y=\"20\" font-weight=\"bold\">Times as fast as OpenAL Soft 1.25; a mark is the target</text>"
        for (i = 0; i <= 8; i++)
            printf "<path d=\"M%d 30V%d\" stroke=\"#ddd\"/><text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%d</text>\n",
                x(i), height - 28, x(i), height - 12, i
        for (i = 1; i <= rows; i++) {
            y = 12 + 22 * i
            printf "<text x=\"322\" y=\"%d\" text-anchor=\"end\">%s</text>", y + 12, work[i]
            printf "<rect x=\"330\" y=\"%d\" width=\"%d\" height=\"15\" fill=\"%s\"/>", y, x(ratio[i]) - 330,
                (ratio[i] >= target[i] ? "#2f6fb3" : "#d08030")
            printf "<path d=\"M%d %dv19\" stroke=\"#000\" stroke-width=\"2\"/>", x(target[i]), y - 2
            printf "<text x=\"790\" y=\"%d\" text-anchor=\"end\">%.2f</text>\n", y + 12, ratio[i]
        }
        print "</svg>"
    }'
