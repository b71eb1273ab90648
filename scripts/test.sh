#!/usr/bin/env bash
# Usage: test.sh [SUITE...]
# Builds and runs the named suites; by default, all but packaging, coverage and arm.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${HMMEDA_BUILD:-$PWD/build}

# Usage: unit_tests FOLDER [CTEST_OPTION...]
unit_tests() {
    local absent=none
    grep -qw avx512f /proc/cpuinfo || absent=avx512
    ctest --test-dir "$@" --label-exclude "$absent" --parallel "$(nproc)" --output-on-failure \
        --no-tests=error --progress
}

suite_unit() {
    scripts/build.sh test
    unit_tests "$build"
}

suite_python() {
    scripts/build.sh test
    scripts/install_package.sh
    pytest --quiet -rs --ignore tests/packaging tests
}

suite_packaging() {
    pytest --quiet -rs tests/packaging
}

suite_asan() {
    scripts/build.sh asan
    unit_tests "$build/asan"
}

suite_tsan() {
    scripts/build.sh tsan threaded_tests
    HMMEDA_ONLY='*thread*' unit_tests "$build/tsan" --label-regex threaded --label-regex baseline
}

suite_clang() {
    scripts/build.sh clang
    unit_tests "$build/clang"
}

suite_fuzz() {
    scripts/build.sh fuzz fuzzers
    scripts/fuzz.sh 3
}

suite_coverage() {
    scripts/build.sh coverage
    find "$build/coverage" -name '*.gcda' -delete
    unit_tests "$build/coverage"
    HMMEDA_BUILD=$build/coverage pytest --quiet tests/cli
    gcovr --filter src/ --filter cli/ --merge-mode-functions merge-use-line-min \
        --gcov-ignore-parse-errors all --fail-under-line 90 --txt --print-summary "$build/coverage"
}

suite_arm() {
    scripts/build.sh arm
    unit_tests "$build/arm"
}

[ $# -gt 0 ] || set -- clang fuzz tsan asan unit python
for suite in "$@"; do
    if [ "$(type -t "suite_$suite")" != function ]; then
        echo "test.sh: no suite is named $suite" >&2
        exit 2
    fi
    echo "== $suite, after $SECONDS s"
    "suite_$suite"
done
