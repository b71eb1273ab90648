#!/bin/sh
# Usage: examples/llvm/search.sh [SOURCE.c [options of hmmeda run]]
# Searches for a list of LLVM passes that makes a C program smaller than -Oz does; by default,
# examples/ask_tell.c. It needs clang and llvm, and hmmeda on the PATH or in build/.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=${HMMEDA_BUILD:-$here/../../build}:$PATH
source=${1:-$here/../ask_tell.c}
[ $# = 0 ] || shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() {
    clang -Oz -D_GNU_SOURCE -I "$here/../../include" -I "$here/../../src" -c "$source" "$@"
}
compile -o "$work/usual.o"
size "$work/usual.o" | awk 'END { print "clang -Oz: " $1 + $2 " bytes" }' >&2
compile -emit-llvm -Xclang -disable-llvm-passes -o "$work/program.bc"

hmmeda run --sequence 4:24 --items-file "$here/passes.txt" --evaluations 1000 --seed 1 \
    --jobs "$(nproc)" --timeout 20 --objective-id "$(cksum <"$work/program.bc")" "$@" \
    -- "$here/size.sh" "$work/program.bc" '-passes={}'
