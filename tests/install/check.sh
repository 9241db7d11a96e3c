#!/bin/sh
# usage: check.sh BUILD_DIR
# Builds a game outside the checkout by each route of docs/install.md, and plays it. BUILD_DIR is a finished static
# build. The Debian package is really installed, with sudo if need be, and removed again.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
. tests/install/common.sh
cd "$work"
cp -R "$root/tests/install/game" game

check_headers() {
    for header in "$1"/include/tocsin/*.h; do
        for compiler in "gcc -xc -std=c11" "clang -xc -std=c11" "g++ -xc++ -std=c++11" "clang++ -xc++ -std=c++20"; do
            # shellcheck disable=SC2086 # the words are meant to split
            echo "#include <tocsin/${header##*/}>" | $compiler -I"$1/include" -fsyntax-only -Werror -Wall -Wextra \
                -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual - || fail "$header with $compiler"
        done
    done
    # C++ must find every function under its C name.
    public_functions "$1" >public
    [ "$(wc -l <public)" -gt 100 ] || fail "the headers' functions were not found"
    { cat all.c && sed 's/.*/auto use_& = \&&;/' public; } | g++ -xc++ -I"$1/include" -c -o all.o -
    nm -u all.o | awk '{ print $2 }' | sort | diff public - || fail "C++ asks for other names"
    while read -r name; do
        grep -qF "id=\"$name\"" "$1/share/doc/tocsin/docs/api.md" || fail "the API reference lacks $name"
    done <public
}

# check_routes PREFIX CMAKE_FLAG...
check_routes() {
    prefix=$1
    shift
    sounds=$prefix/share/tocsin/demo/sounds
    rm -rf found ./*.wav
    compile game found "$@"
    plays found/game "$sounds"
    refuses 'without the part "radio"' cmake found -DMORE_PARTS=radio

    for module in "$prefix"/lib/pkgconfig/tocsin*.pc "$prefix"/lib/*/pkgconfig/tocsin*.pc; do
        [ ! -f "$module" ] || basename "$module" .pc
    done >modules
    # shellcheck disable=SC2046 # the flags are meant to split
    quietly g++ empty.o all.o -o everything $(xargs pkg-config --libs <modules)
    # shellcheck disable=SC2046
    quietly cc game/game.c -o by-pkg-config $(pkg-config --cflags --libs tocsin-device tocsin-npc)
    plays ./by-pkg-config "$sounds"

    quietly env SDL_AUDIODRIVER=dummy "$prefix/bin/tocsin" demo
    [ "$(wc -c <tocsin-demo.wav)" -gt 10000000 ] || fail "the demo was not written"
    quietly xmllint --noout --schema "$prefix/share/tocsin/tocsin.xsd" "$sounds"/*.xml
}

# Follows docs/tutorial.md with its own commands and files.
check_tutorial() (
    rm -rf tutorial
    mkdir tutorial
    cd tutorial
    block_of docs/tutorial.md sh | sed "s|/usr/local|$1|g" >start.sh
    quietly env PATH="$1/bin:$PATH" SDL_AUDIODRIVER=dummy sh -e start.sh
    cd walk
    block_of docs/tutorial.md xml >sounds/audio.xml
    block_of docs/tutorial.md c >walk.c
    block_of docs/tutorial.md cmake >CMakeLists.txt
    quietly "$1/bin/tocsin" check sounds
    compile . build -DCMAKE_PREFIX_PATH="$1"
    plays build/walk
)

# Runs the LuaJIT program of docs/binding.md on shared libraries, and has it find every function of the headers.
check_binding() (
    rm -rf binding
    mkdir binding
    cd binding
    ln -s "$1/share/tocsin/demo/sounds" sounds
    block_of docs/binding.md sh | sed "s|/usr/local|$1|g" | quietly sh -e
    block_of docs/binding.md lua >game.lua
    export LD_LIBRARY_PATH="$1/lib"
    quietly luajit game.lua
    grep -q '^a gain must be' "$work/log" || fail "LuaJIT did not get the diagnostic"
    grep -o 'tocsin_[a-z0-9_]*(' tocsin.cdef | sed 's/\(.*\)(/assert(tocsin.\1)/' >>game.lua
    quietly luajit game.lua
)

echo "Static libraries, moved after they were installed"
quietly cmake --install "$build" --prefix "$work/first place"
mv "first place" static
check_headers "$work/static"
echo 'int main(void) { return 0; }' | cc -xc -c -o empty.o -
if nm -g --defined-only static/lib/libtocsin*.a | awk 'NF == 3 { print $3 }' | grep -v '^tocsin_'; then
    fail "those symbols lack the prefix"
fi
export PKG_CONFIG_PATH="$work/static/lib/pkgconfig"
check_routes "$work/static" -DCMAKE_PREFIX_PATH="$work/static"
unset PKG_CONFIG_PATH
check_tutorial "$work/static"

echo "FetchContent"
# A repository of the files as they are now, committed or not.
git init -q -b main tocsin.git
git -C tocsin.git --work-tree="$root" add -A
git -C tocsin.git --work-tree="$root" -c user.name=test -c user.email=test@example.invalid commit -q -m Test
compile game fetched -DTOCSIN_URL="file://$work/tocsin.git"
plays fetched/game static/share/tocsin/demo/sounds

echo "Shared libraries, in a folder of their own"
quietly cmake -S "$root" -B "$build/deb" -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_PREFIX="$work/shared" \
    -DTOCSIN_EXAMPLES=OFF -DTOCSIN_WERROR=ON
quietly cmake --build "$build/deb" --parallel "$(nproc)" --target install
check_tutorial "$work/shared"
check_binding "$work/shared"

echo "The Debian package"
quietly make -C "$root" deb BUILD="$build" CMAKE_FLAGS=-DTOCSIN_WERROR=ON
if dpkg -s tocsin >/dev/null 2>&1; then
    fail "the package tocsin is installed here already, and this check would remove it"
fi
package=$build/tocsin_$(static/bin/tocsin --version | cut -d' ' -f2)_$(dpkg --print-architecture).deb
as_root=$([ "$(id -u)" -eq 0 ] || echo sudo)
trap '$as_root apt-get -qq -o DPkg::Lock::Timeout=300 purge tocsin >/dev/null; rm -rf "$work"' EXIT
quietly env DEBIAN_FRONTEND=noninteractive ${as_root:+"$as_root"} apt-get -qq -o DPkg::Lock::Timeout=300 \
    --no-install-recommends install "$package"
check_routes /usr
dpkg -L tocsin | grep '/libtocsin.*\.so$' | xargs nm -D --defined-only | awk 'NF == 3 && $2 != "A" { print $3 }' >exported
sed '/@TOCSIN_PRIVATE_/d; s/@.*//' exported | sort |
    diff public - || fail "the shared libraries export something else than the headers declare"
sed -n 's/@*TOCSIN_PRIVATE_.*//p' exported | sort >private
private_exports device movie npc studio | diff private - || fail "the private exports are not those of the list"
ldd found/game | grep -q 'libtocsin\.so\.[0-9]' || fail "the game does not use a shared library with a version"

# Slim images keep dpkg from unpacking manual pages, so this reads the package itself.
dpkg -x "$package" unpacked
MANWIDTH=200 man --warnings -l unpacked/usr/share/man/man1/tocsin.1.gz >page 2>warnings
[ ! -s warnings ] || fail "the manual page: $(cat warnings)"
grep -q 'tocsin render SCENE' page || fail "the manual page lacks the commands"
