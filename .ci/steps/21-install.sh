#!/bin/sh
# Installs Tocsin in every way that it offers, and builds and plays a game from each.
set -eu
tests/install/check.sh "$1"
