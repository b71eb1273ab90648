#!/usr/bin/env bash
# Usage: fuzz.sh SECONDS [NAME...]
# Runs each built tests/fuzz/fuzz_NAME.c for that long, starting from tests/fuzz/seeds/NAME. What
# it learns, and any input that fails, stays in the build folder.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=${HMMEDA_BUILD:-build}/fuzz
seconds=$1
shift
if [ $# = 0 ]; then
    set -- tests/fuzz/fuzz_*.c
    set -- "${@#tests/fuzz/fuzz_}"
    set -- "${@%.c}"
fi

if [ $# -gt 1 ]; then
    printf '%s\n' "$@" | xargs -n 1 -P "$(nproc)" scripts/fuzz.sh "$seconds"
    exit
fi

name=$1
inputs=("$folder/corpus/$name")
mkdir -p "${inputs[0]}"
[ ! -d "tests/fuzz/seeds/$name" ] || inputs+=("tests/fuzz/seeds/$name")
[ ! -f "tests/fuzz/$name.dict" ] || inputs+=("-dict=tests/fuzz/$name.dict")
if ! "$folder/fuzz_$name" -max_total_time="$seconds" -timeout=60 \
    -artifact_prefix="$folder/$name-" "${inputs[@]}" >"$folder/$name.log" 2>&1; then
    tail -n 60 "$folder/$name.log"
    exit 1
fi
echo "fuzz_$name: $(tail -n 1 "$folder/$name.log")"
