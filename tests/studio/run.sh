#!/bin/sh
# usage: run.sh BUILD_DIR
# Runs the studio's tests in JavaScript, which need Node, Chromium, ffmpeg and zip.
set -eu
TOCSIN_BUILD_DIR=$(cd "$1" && pwd)
export TOCSIN_BUILD_DIR
cd "$(dirname "$0")"
./install.sh
node --test --test-reporter=spec ./*.test.js
