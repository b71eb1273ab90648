#!/usr/bin/env bash
# Installs the Python package from this checkout, rebuilding only what has changed.
set -euo pipefail
cd "$(dirname "$0")/.."
pip install --quiet --disable-pip-version-check --no-build-isolation --no-deps --force-reinstall \
    --config-settings build-dir="${HMMEDA_BUILD:-build}/python" . >&2
