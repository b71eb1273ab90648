#!/usr/bin/env bash
# Usage: build.sh VARIANT [TARGET... | --configure-only]
# Configures and builds one variant. The plain ones share the build folder; each of the others has
# a folder of its own inside it. All output goes to standard error.
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2
build=${HMMEDA_BUILD:-build}
variant=$1
shift

folder=$build/$variant
checked=(-DHMMEDA_TESTS=ON -DHMMEDA_WERROR=ON)
case $variant in
release) folder=$build options=() ;;
test) folder=$build options=("${checked[@]}") ;;
bench) folder=$build options=("${checked[@]}" -DHMMEDA_BENCHMARKS=ON) ;;
asan) options=("${checked[@]}" -DHMMEDA_SANITIZE="address,undefined") ;;
tsan) options=("${checked[@]}" -DHMMEDA_SANITIZE="thread") ;;
clang) options=("${checked[@]}" -DCMAKE_C_COMPILER=clang) ;;
fuzz) options=("${checked[@]}" -DCMAKE_C_COMPILER=clang
    -DHMMEDA_SANITIZE="fuzzer-no-link,address,undefined") ;;
coverage) options=("${checked[@]}" -DCMAKE_C_FLAGS=--coverage -DCMAKE_C_FLAGS_RELEASE=-Og) ;;
arm) options=("${checked[@]}" -DHMMEDA_COMMAND=OFF --toolchain "$PWD/cmake/aarch64.cmake") ;;
*)
    echo "build.sh: no variant is named $variant"
    exit 2
    ;;
esac

[ -f "$folder/CMakeCache.txt" ] || options+=(-G Ninja)
cmake -S . -B "$folder" --log-level=WARNING "${options[@]}" >/dev/null
[ "${1:-}" = --configure-only ] || cmake --build "$folder" --target "${@:-all}" -- --quiet
