"""Runs the examples, and the code in the README and the Python pages.

A page's `python` blocks run in order in one process, and between them its `sh` blocks that call
hmmeda. On the line above a block, `<!-- not run: WHY -->` skips it and `<!-- file: NAME -->`
saves it under that name.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent
PATTERNS = ["README.md", "docs/python*.md", "docs/clusters.md", "docs/migrating.md"]
PAGES = sorted(str(page.relative_to(ROOT)) for pattern in PATTERNS for page in ROOT.glob(pattern))
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
CALLS_HMMEDA = re.compile(r"^(build/)?hmmeda ", re.M)
INSTALLS = re.compile(r"^(sudo )?(make|cmake|pip|git|apt|apt-get)\b", re.M)


def statements(page):
    """The page as lines of one Python program."""
    text = page.read_text()
    for block in BLOCK.finditer(text):
        note, language, code = block[1] or "", block[2], block[3]
        if note.startswith("not run:"):
            continue
        if note.startswith("file: "):
            name = note.removeprefix("file: ")
            yield f"__import__('pathlib').Path({name!r}).write_text({code!r})"
            yield f"__import__('os').chmod({name!r}, 0o755)"
        elif language == "python":
            at_its_line = "\n" * text.count("\n", 0, block.start(3)) + code
            yield f"exec(compile({at_its_line!r}, {str(page)!r}, 'exec'))"
        elif language == "sh" and CALLS_HMMEDA.search(code) and not INSTALLS.search(code):
            yield f"__import__('subprocess').run(['bash', '-ec', {code!r}], check=True)"


def run_python(arguments, folder, path=()):
    environment = {"PATH": os.pathsep.join([*path, os.environ["PATH"]])}
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", PAGES)
def test_a_page_s_code_runs(page, command, tmp_path):
    program = list(statements(ROOT / page))
    assert program
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "build").symlink_to(command.path.parent)
    run_python(["-c", "\n".join(program)], tmp_path, [str(command.path.parent)])


def test_the_schedule_beats_the_rule_of_thumb(tmp_path):
    output = run_python([ROOT / "examples" / "schedule.py"], tmp_path)
    found, rule = re.search(r"value +(\d+).*would cost (\d+)", output, re.S).groups()
    assert int(found) < int(rule)


def test_the_design_beats_its_starts(tmp_path):
    output = run_python([ROOT / "examples" / "dna_design.py"], tmp_path)
    start, design = map(float, re.findall(r"\d\.\d+", output))
    assert design > start + 0.5
    assert "CG" not in output


def test_the_pipeline_keeps_its_accuracy_on_few_features(tmp_path):
    output = run_python([ROOT / "examples" / "feature_pipeline.py"], tmp_path)
    few, everything = map(float, re.findall(r"accuracy (\S+)", output))
    assert few > everything - 0.04
