#!/bin/sh
# usage: install-packages.sh GOAL...
# Installs the Debian packages that those goals lack. Each line of cmake/packages/*.txt is `GOAL package`,
# or a comment that begins with `# `.
set -eu
cd "$(dirname "$0")/.."

wanted=$(awk -v goals=" $* " '$2 != "" && index(goals, " " $1 " ") { print $2 }' cmake/packages/*.txt | sort -u | xargs)

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "There is no apt here, so nothing is installed. If the build lacks something, install your system's" >&2
    echo "equivalents of these Debian packages: $wanted" >&2
    exit 0
fi

# A package also counts when an installed one provides it.
present=" $(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed //p' | tr ',\n' '  ') "
set --
for package in $wanted; do
    case $present in
    *" $package "*) ;;
    *) set -- "$@" "$package" ;;
    esac
done
[ $# -gt 0 ] || exit 0

give_up() {
    echo "$1. Install these as root, or go on without them with INSTALL=no: $2" >&2
    exit 1
}

as_root=
if [ "$(id -u)" -ne 0 ]; then
    command -v sudo >/dev/null || give_up "Packages are missing, and there is no sudo" "$*"
    as_root=sudo
fi

echo "Installing the missing Debian packages${as_root:+, with sudo}: $*"
# One unreachable repository fails the update, though the others may well have what is needed.
$as_root apt-get -qq update || echo "apt-get update failed; trying the lists that are there." >&2
$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 --no-install-recommends install "$@" ||
    give_up "apt-get failed" "$*"
