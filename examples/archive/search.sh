#!/bin/sh
# Usage: examples/archive/search.sh [FOLDER [options of hmmeda run]]
# Searches for the order of a folder's files that makes its .tar.gz smallest; by default, of this
# project's src/space. It needs hmmeda on the PATH or in build/.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$(realpath -m "${HMMEDA_BUILD:-$here/../../build}"):$PATH
cd "${1:-$here/../../src/space}"
[ $# = 0 ] || shift

by_name() {
    find . -type f | LC_ALL=C sort
}
echo "by name: $(by_name | "$here/size.sh") bytes" >&2
echo "by extension: $(by_name | LC_ALL=C sort -s -t . -k 3 | "$here/size.sh") bytes" >&2

by_name | hmmeda run --permutation --items-file - --evaluations 3000 --seed 1 --jobs "$(nproc)" \
    "$@" -- "$here/size.sh"
