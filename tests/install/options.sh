#!/bin/sh
# usage: options.sh BUILD_DIR
# Builds without each optional library of BUILD_DIR in turn: what needs it must say so, and the rest must play.
set -eu
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
. tests/install/common.sh
cd "$work"
export SDL_AUDIODRIVER=dummy

cp -R "$build/demo/sounds" sounds
ffmpeg -nostdin -v error -i sounds/bell.wav bell.ogg bell.mp3
zip -q sounds.zip bell.ogg
echo unread >empires2.dat
tocsin=$work/build/tocsin

says() {
    words=$1
    shift
    "$@" >log 2>&1 || true
    grep -qF -- "$words" log || { cat log >&2 && fail "$* should say: $words"; }
}

# Unoptimised, since there are a dozen builds.
build_with() {
    compile "$root" build -DCMAKE_BUILD_TYPE=None -DTOCSIN_WERROR=ON -DTOCSIN_TESTS=OFF -DTOCSIN_DEMO=OFF \
        -U 'TOCSIN_WITH_*' "$@"
}

check_without() {
    case $1 in
    CJSON) refuses "needs cJSON" "$tocsin" info "$audio" --json ;;
    EBUR128) says "lacks libebur128" "$tocsin" check sounds ;;
    EXPAT) refuses "lacks expat" "$tocsin" check sounds ;;
    FFMPEG) refuses "need FFmpeg" "$tocsin" movie bell.ogg ;;
    KISSFFT)
        mkdir -p room && cp bell.ogg room
        echo '<audio><bus name="room"><convolution file="bell.ogg"/></bus></audio>' >room/audio.xml
        refuses "needs KISS FFT" "$tocsin" check room
        ;;
    MICROHTTPD) refuses "needs libmicrohttpd" "$tocsin" studio sounds --no-open ;;
    MPG123) refuses "needs libmpg123" "$tocsin" info bell.mp3 ;;
    MYSOFA) refuses "lacks libmysofa" "$tocsin" render a.scene -o a.wav --output headphones ;;
    PLOT) refuses "needs libpng" "$tocsin" render a.scene -o a.wav --plot a.png ;;
    SDL) says "lacks SDL" "$tocsin" play a.scene ;;
    SNDFILE) refuses "needs libsndfile" "$tocsin" info sounds/bell.wav ;;
    UTF8PROC)
        mkdir -p accents && cp bell.ogg accents/épée.ogg
        printf 'load accents\nplay épée.OGG\n0.1 end\n' >accents.scene
        quietly "$tocsin" render accents.scene -o a.wav
        printf 'load accents\nplay ÉPÉE.ogg\n0.1 end\n' >accents.scene
        refuses "there is no group or audio file" "$tocsin" render accents.scene -o a.wav
        ;;
    VORBIS) refuses "needs libvorbis" "$tocsin" info bell.ogg ;;
    ZIP) refuses "need libzip" "$tocsin" list sounds.zip ;;
    ZLIB) refuses "lacks zlib" "$tocsin" list empires2.dat ;;
    *) fail "TOCSIN_WITH_$1 has no check in $0" ;;
    esac
}

libraries=$(sed -n 's/^TOCSIN_WITH_\([A-Z0-9]*\):BOOL=.*/\1/p' "$build/CMakeCache.txt")
[ -n "$libraries" ] || fail "$build has no options"
for library in $libraries; do
    echo "Without $library"
    build_with -DTOCSIN_WITH_"$library"=OFF
    audio=$([ "$library" = VORBIS ] && echo bell.mp3 || echo bell.ogg)
    printf 'load %s\nplay %s\n0.5 end\n' "$audio" "$audio" >a.scene
    check_without "$library"
    rm -f a.wav
    "$tocsin" render a.scene -o a.wav >log 2>&1 || { cat log >&2 && fail "the rest does not render"; }
    [ "$(tr -d '\000' <a.wav | wc -c)" -gt 100000 ] || fail "the rest is silent"
done

echo "Without any"
build_with -DTOCSIN_OPTIONAL=OFF
quietly cc -I"$root/include" "$root/tests/install/bare.c" build/libtocsin.a -lm -pthread -o bare
./bare || fail "the bare engine does not mix what it is given"
