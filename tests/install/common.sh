# shellcheck shell=sh
# For the scripts that try Tocsin as a user would. It gives `root`, and `work`: an empty folder outside the checkout.
root=$(pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "$*"; }
}

# refuses WORDS COMMAND...: the command must fail, and say the words.
refuses() {
    words=$1
    shift
    if "$@" >"$work/log" 2>&1 || ! grep -qF -- "$words" "$work/log"; then
        cat "$work/log" >&2
        fail "$* should fail with: $words"
    fi
}

# compile SOURCE_FOLDER BUILD_FOLDER CMAKE_FLAG...
compile() {
    from=$1 to=$2
    shift 2
    quietly cmake -S "$from" -B "$to" -G Ninja "$@"
    quietly cmake --build "$to"
}

# The command must send sound to the device, for which SDL's disk driver stands in.
plays() {
    rm -f heard.raw
    quietly env SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard.raw timeout 120 "$@"
    [ "$(tr -d '\000' <heard.raw | wc -c)" -gt 10000 ] || fail "$* played nothing"
}

# The text of a page's first code block of a language.
block_of() {
    awk -v fence="\`\`\`$2" 'inside && /^```/ { exit } inside { print } $0 == fence { inside = 1 }' "$root/$1"
}

# Each function that the headers declare, by the compiler's own account.
public_functions() {
    for header in "$1"/include/tocsin/*.h; do echo "#include <$header>"; done >all.c
    gcc -I"$1/include" -fsyntax-only -aux-info declared all.c
    sed -n 's/.*\*\/ extern [^(]*\(tocsin_[a-z0-9_]*\) (.*/\1/p' declared | sort -u
}

# private_exports LIBRARY...: what those libraries may take of libtocsin's private symbols.
private_exports() {
    grep -E "^tocsin_.* ($(echo "$@" | tr ' ' '|'))( |\$)" "$root/cmake/private_exports.txt" | sed 's/[[ ].*//' | sort
}
