#!/bin/sh
# Usage: examples/llvm/search.sh [options of hmmeda run]
# Searches for a list of LLVM passes that makes examples/minimize.c smaller than -Oz does. It needs
# clang and llvm, and hmmeda on the PATH or in build/.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=${HMMEDA_BUILD:-$here/../../build}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() {
    clang -Oz -I "$here/../../include" -c "$here/../minimize.c" "$@"
}
compile -o "$work/usual.o"
size "$work/usual.o" | awk 'END { print "clang -Oz: " $1 + $2 " bytes" }' >&2
compile -emit-llvm -Xclang -disable-llvm-passes -o "$work/program.bc"

hmmeda run --sequence 4:24 --items-file "$here/passes.txt" --evaluations 1000 --seed 1 \
    --jobs "$(nproc)" --timeout 20 --objective-id "$(cksum <"$work/program.bc")" "$@" \
    -- "$here/size.sh" "$work/program.bc" '-passes={}'
