#!/bin/sh
# Installs the packages that lint and test the studio's page, unless those of this lock file are there.
set -eu
cd "$(dirname "$0")"
if ! cmp -s package-lock.json node_modules/.installed; then
    echo "Installing the npm packages of tests/studio"
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
fi
