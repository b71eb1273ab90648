#!/usr/bin/env bash
# Usage: setup.sh VENV GROUP...
# Installs what is missing of each group: Debian's packages from requirements/GROUP.apt, and
# Python's from requirements/GROUP.txt, into the virtual environment VENV.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=$1
shift

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

install_system_packages() {
    local missing=() package
    for package in "$@"; do
        [[ $package == [a-z]* ]] || continue
        is_installed "$package" || missing+=("$package")
    done
    if [ ${#missing[@]} = 0 ]; then
        return
    elif ! command -v apt-get >/dev/null; then
        echo "Without apt-get, see to the equivalents of these yourself: ${missing[*]}"
        return
    fi
    echo "Installing ${missing[*]}"
    for package in "${missing[@]}"; do
        [[ $package != *:* ]] || as_root dpkg --add-architecture "${package#*:}"
    done
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" </dev/null
}

# The environment keeps a copy of each list that it has installed.
install_python_packages() {
    local installed=$venv/hmmeda-${1##*/}
    cmp -s "$1" "$installed" && return
    echo "Installing $1 in $venv"
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$1"
    cp "$1" "$installed"
}

packages=()
lists=()
for group in "$@"; do
    if [ -f "requirements/$group.apt" ]; then
        mapfile -t -O ${#packages[@]} packages <"requirements/$group.apt"
    fi
    if [ -f "requirements/$group.txt" ]; then
        lists+=("requirements/$group.txt")
    fi
done
[ ${#lists[@]} = 0 ] || packages+=(python3-venv)

{
    install_system_packages "${packages[@]}"
    for list in "${lists[@]}"; do
        install_python_packages "$list"
    done
} >&2
