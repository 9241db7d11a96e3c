#!/bin/sh
# usage: apt.sh STATE_FOLDER sources|ARCHITECTURE ARGUMENT...
# Runs apt-get on lists of its own: the sources, or another architecture's packages, from the Debian archives that this
# machine already uses. It needs no root, and changes nothing outside STATE_FOLDER and the current folder.
set -eu
mkdir -p "$1/$2/lists/partial"
state=$(cd "$1/$2" && pwd)
case $2 in
sources) line=deb-src architecture=$(dpkg --print-architecture) ;;
*) line=deb architecture=$2 ;;
esac
shift 2

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- -o Dir::Cache="$state" \
        -o Dir::State::Lists="$state/lists" -o Dir::State::status=/dev/null -o Acquire::Languages=none \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o APT::Sandbox::User="$(id -un)" "$@"
}

if [ ! -f "$state/updated" ]; then
    # shellcheck disable=SC2016 # apt expands these
    archives() { apt-get indextargets --format "$line"' $(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main'; }
    archives | sort -u >"$state/sources.list"
    if [ ! -s "$state/sources.list" ]; then
        echo "apt knows no Debian archive. Run \`apt-get update\` on a Debian machine first." >&2
        exit 1
    fi
    private_apt --error-on=any update
    touch "$state/updated"
fi
private_apt "$@"
