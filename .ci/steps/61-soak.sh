#!/bin/sh
# Runs the soak for its full eight hours of game time, and the property tests on more seeds.
set -eu
TOCSIN_SOAK_MINUTES=480 "$1/tests/reliability/test_soak" &
soak=$!
status=0
TOCSIN_SEEDS=200 "$1/tests/reliability/test_properties" || status=$?
wait "$soak"
exit "$status"
