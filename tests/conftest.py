"""Fixtures that the command's tests and the package's tests share."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


class Command:
    """The built hmmeda command."""

    def __init__(self, path):
        self.path = path

    def __call__(self, *arguments, status=0, **options):
        words = [self.path, *map(str, arguments)]
        done = subprocess.run(
            words, capture_output=True, text=True, timeout=300, check=False, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, subcommand, *arguments, **options):
        return json.loads(self(subcommand, "--json", *arguments, **options).stdout)


@pytest.fixture(scope="session")
def command():
    return Command(Path(os.environ.get("HMMEDA_BUILD", ROOT / "build")).resolve() / "hmmeda")


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("HMMEDA_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no public data: set HMMEDA_DATA")
    return folder.resolve()
