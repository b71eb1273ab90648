"""Every way to install the package, with only a C compiler present. It needs a package index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent.parent
TOOLS = ["gcc", "as", "ld", "sh", "uname", "git"]
MAIN_JOB = """
import hmmeda, importlib.metadata, importlib.resources, sys
assert hmmeda.__file__.startswith(sys.prefix)
assert hmmeda.__version__ == importlib.metadata.version("hmmeda")
assert (importlib.resources.files("hmmeda") / "py.typed").is_file()
misplaced = lambda order: sum(map(str.__ne__, order, "abcde"))
space = hmmeda.Permutation("edcba")
print(*hmmeda.minimize(misplaced, space, target=0, workers=2, progress=True).solution)
"""


class Machine:
    """A fresh virtual environment, and a PATH that holds a compiler and little else."""

    def __init__(self, folder):
        self.folder, self.python = folder, folder / "venv" / "bin" / "python"
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        (folder / "tools").mkdir()
        for tool in TOOLS:
            (folder / "tools" / tool).symlink_to(shutil.which(tool))
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("CMAKE_", "PYTHON")) and name != "CC"
        }
        # An unoptimised build takes the same steps in a fraction of the time.
        unoptimised = {"SKBUILD_CMAKE_BUILD_TYPE": "None"}
        self.environment = inherited | unoptimised | {"PATH": str(folder / "tools")}

    def run(self, *arguments):
        words = [self.python, *arguments]
        return subprocess.check_output(words, cwd=self.folder, env=self.environment, text=True)

    def check_installation(self, source):
        self.run("-m", "pip", "uninstall", "--yes", "hmmeda")
        self.run("-m", "pip", "install", "--no-compile", source)
        assert self.run("-c", MAIN_JOB) == "a b c d e\n"


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("machine"))


def test_from_a_path(machine):
    machine.check_installation(ROOT)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git clone")
def test_from_a_git_url(machine):
    machine.check_installation(f"git+{ROOT.as_uri()}")


def test_from_the_wheel_of_the_sdist(machine):
    machine.run("-m", "pip", "install", "build")
    machine.run("-m", "build", "--sdist", "--outdir", "dist", ROOT)
    [sdist] = machine.folder.glob("dist/*.tar.gz")
    machine.run("-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", sdist)
    [wheel] = machine.folder.glob("dist/*-py3-none-linux_*.whl")
    machine.check_installation(wheel)
