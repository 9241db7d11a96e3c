#!/bin/sh
# Builds the engine with Emscripten, and plays examples/web in Chromium.
set -eu
build=$(cd "$1" && pwd)
make web BUILD="$build" CMAKE_FLAGS=-DTOCSIN_WERROR=ON

# The project's pages share one set of tools.
tests/studio/install.sh
ln -sfn ../studio/node_modules tests/web/node_modules
tests/web/node_modules/.bin/eslint --config tests/studio/eslint.config.js examples/web tests/web
tests/web/node_modules/.bin/tsc --project tests/web
TOCSIN_PAGE="$build/cross/web/build/examples/web" TOCSIN_NATIVE="$build/tocsin" node tests/web/page.test.js
