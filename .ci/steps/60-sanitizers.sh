#!/bin/sh
# Runs the tests under AddressSanitizer with UBSan, ThreadSanitizer and RealtimeSanitizer.
set -eu
for sanitizer in address thread realtime; do
    tools/sanitize.sh "$1/$sanitizer" "$sanitizer"
done
