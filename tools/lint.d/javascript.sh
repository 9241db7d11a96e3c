#!/bin/sh
# Lints the studio's page and its tests with ESLint, and checks their types with tsc.
set -eu
cd "$(dirname "$0")/../.."
tests/studio/install.sh
PATH=$PWD/tests/studio/node_modules/.bin:$PATH
status=0
eslint --max-warnings 0 --config tests/studio/eslint.config.js src/studio/page tests/studio || status=1
tsc --checkJs --project src/studio/page || status=1
tsc --checkJs --project tests/studio || status=1
exit "$status"
