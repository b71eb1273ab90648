#!/bin/sh
# Usage: size.sh BITCODE -passes=LIST
# Prints the bytes of code and data that are left after these passes.
set -eu
object=$(mktemp)
trap 'rm -f "$object"' EXIT
opt "$2" "$1" | llc -filetype=obj -relocation-model=pic -o "$object"
size "$object" | awk 'END { print $1 + $2 }'
