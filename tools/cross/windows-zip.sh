#!/bin/sh
# usage: windows-zip.sh FOLDER [CMAKE_FLAG...]
# Builds FOLDER/tocsin-windows.zip: the DLLs, their headers and import libraries, tocsin.exe, the manual and the licences.
set -eu
"$(dirname "$0")/build.sh" windows "$@"
cd "$1"
rm -rf windows/tocsin tocsin-windows.zip
cmake --install windows/build --prefix windows/tocsin --strip >/dev/null
cd windows
cp prefix/bin/libsndfile*.dll prefix/bin/libmpg123*.dll prefix/bin/SDL2.dll build/zlib1.dll tocsin/bin
cp -R prefix/licences tocsin
rm -f tocsin/licences/cmocka.txt
cp /usr/share/doc/libz-mingw-w64/copyright tocsin/licences/zlib.txt
cp /usr/share/doc/mingw-w64-common/copyright tocsin/licences/mingw-w64.txt
cp /usr/share/common-licenses/LGPL-2.1 tocsin/licences/LGPL-2.1.txt
cp /usr/share/common-licenses/Apache-2.0 tocsin/licences/Apache-2.0.txt
cp tocsin/share/doc/tocsin/LICENSE tocsin/licences/tocsin.txt

# Visual Studio's `lib /def` makes its own import libraries from these.
(cd tocsin/lib && gendef ../bin/libtocsin*.dll 2>/dev/null)

zip -qr ../tocsin-windows.zip tocsin
echo "Wrote $(dirname "$PWD")/tocsin-windows.zip"
