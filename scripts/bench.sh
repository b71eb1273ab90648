#!/usr/bin/env bash
# Usage: bench.sh [NAME...]
# Runs bench/NAME.py for each name; by default, every script there.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ $# = 0 ]; then
    mapfile -t names <<<"$(grep -l __main__ bench/*.py | xargs basename --suffix .py)"
    set -- "${names[@]}"
fi
for name in "$@"; do
    python "bench/$name.py"
done
