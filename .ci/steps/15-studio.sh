#!/bin/sh
# Uses the studio in Chromium, and checks what it leaves on the disk.
set -eu
tests/studio/run.sh "$1"
