"""The examples of `hmmeda run`, on small budgets."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def search(command, example, *words):
    done = subprocess.run(
        [EXAMPLES / example / "search.sh", *words, "--json"],
        env={**os.environ, "HMMEDA_BUILD": str(command.path.parent)},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout), int(done.stderr.partition(": ")[2].split()[0])


def test_a_better_order_of_files_is_found(command):
    result, by_name = search(command, "archive", EXAMPLES, "--evaluations", "60")
    assert result["value"] < by_name
    assert "./archive/size.sh" in result["solution"]


@pytest.mark.skipif(not all(map(shutil.which, ["clang", "opt", "llc"])), reason="no clang or llvm")
def test_lists_of_passes_are_measured(command):
    result, usual = search(command, "llvm", EXAMPLES / "minimize.c", "--evaluations", "16")
    assert result["failures"] == 0
    assert usual / 2 < result["value"] < usual * 2


def test_the_documented_check_is_the_journals():
    page = (EXAMPLES.parent / "docs" / "journal.md").read_text()
    names = {}
    exec(page[page.index("def check(") :].partition("```")[0], names)
    header, _, *rows = (EXAMPLES.parent / "tests/unit/journal-v1.tsv").read_bytes().splitlines()
    for line in (header, *rows):
        text, _, check = line.rpartition(b"\t")
        assert names["check"](text) == check.decode()
