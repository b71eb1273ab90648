#!/usr/bin/env bash
# Checks format, lint and types: of the given files, or of every tracked one.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${HMMEDA_BUILD:-build}

mapfile -t files <<<"$(git ls-files --cached --others --exclude-standard -- "$@")"
matching() { printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }; }

matching '\.[ch]$' | xargs -r clang-format --dry-run --Werror
# One file at a time: given several, the analyser loses track of va_start.
matching '\.c$' | xargs -r -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
matching '\.py$' | xargs -r ruff format --check --quiet
matching '\.py$' | xargs -r ruff check --quiet
matching '^(python|bench|examples|scripts)/.*\.py$' | xargs -r mypy
matching '\.sh$|^\.ci/run$' | xargs -r shellcheck
