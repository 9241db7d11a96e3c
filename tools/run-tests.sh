#!/bin/sh
# usage: run-tests.sh BUILD_DIR JOBS
# Runs every test, then lists the cases that were skipped inside programs that CTest counts as passed.
set -eu

status=0
ctest --test-dir "$1" --parallel "$2" --output-on-failure --no-tests=error || status=$?

awk '/^[0-9]+\/[0-9]+ Test: / { program = $3 }
     /^\[ +SKIPPED +\] [^ ]+$/ && !seen[program, $NF]++ {
         if (!count++)
             print "\nSkipped:"
         print "  " program ": " $NF
     }
     END {
         if (count && ENVIRON["TOCSIN_CORPUS"] == "")
             print "TOCSIN_CORPUS is not set, so the tests on real game files are among these."
     }' "$1/Testing/Temporary/LastTest.log"
exit "$status"
