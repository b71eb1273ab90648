"""Fixtures of the package's tests."""

import os
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="session")
def root():
    return HERE.parent.parent


@pytest.fixture(scope="session")
def demo(root):
    return root / "examples" / "demo.tsp"


@pytest.fixture(scope="session")
def worker_environment():
    """Lets other processes import objectives.py."""
    path = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": path}
