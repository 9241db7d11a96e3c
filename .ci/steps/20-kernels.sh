#!/bin/sh
# Checks the kernels of other CPU families against plain C, under qemu-user.
set -eu
tests/dsp/cross.sh
