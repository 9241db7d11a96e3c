#!/bin/sh
# Builds without each optional library, and without any.
set -eu
tests/install/options.sh "$1"
