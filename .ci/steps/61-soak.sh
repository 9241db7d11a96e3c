#!/bin/sh
# Runs the soak for its full eight hours of game time, and the property tests and the reference renderer on more seeds.
set -eu
TOCSIN_SOAK_MINUTES=480 "$1/tests/reliability/test_soak" &
soak=$!
status=0
TOCSIN_SEEDS=200 "$1/tests/reliability/test_properties" || status=$?
TOCSIN_SEEDS=400 "$1/tests/reference/test_reference_mix" || status=$?
wait "$soak"
exit "$status"
