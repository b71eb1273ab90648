"""The installed files and the Debian package, used from outside the checkout."""

import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"


def run(*words, cwd=None, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        words, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(command, tmp_path_factory):
    """An installation that was then moved, as package managers move it."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", command.path.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libhmmeda.so")).parent


@functools.cache
def least_fines():
    """The optimum of examples/minimize.c, by dynamic programming over sets of jobs."""
    source = (EXAMPLES / "minimize.c").read_text()
    jobs = [tuple(map(int, job)) for job in re.findall(r"\{(\d+), (\d+), (\d+)\}", source)]
    best = {frozenset(): 0}
    for _ in jobs:
        longer = {}
        for done, fines in best.items():
            now = sum(jobs[i][0] for i in done)
            for i, (hours, due, fine) in enumerate(jobs):
                if i not in done and (i != 2 or 7 in done):
                    total = fines + fine * max(0, now + hours - due)
                    longer[done | {i}] = min(total, longer.get(done | {i}, total))
        best = longer
    return min(best.values())


@pytest.mark.parametrize("static", [[], ["--static"]], ids=["shared", "static"])
def test_a_program_builds_by_pkg_config(libraries, tmp_path, static):
    search = {"PKG_CONFIG_PATH": libraries / "pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", *static, "hmmeda", **search).split()
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    run("cc", *strict, *static, EXAMPLES / "minimize.c", *flags, cwd=tmp_path)
    output = run(tmp_path / "a.out", LD_LIBRARY_PATH="" if static else libraries)
    assert output.startswith(f"fines: {least_fines()}\n")


def test_programs_build_by_find_package(prefix, tmp_path):
    run("cmake", "-S", EXAMPLES, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "minimize").startswith(f"fines: {least_fines()}\n")
    assert run(tmp_path / "ask_tell") == "markovian\n"


def test_the_header_is_valid_cpp(prefix):
    run("clang", "-xc++", "-fsyntax-only", "-Wall", "-Werror", prefix / "include" / "hmmeda.h")


@pytest.mark.parametrize(("library", "flag"), [("libhmmeda.so", "-D"), ("libhmmeda.a", "-g")])
def test_a_library_exports_the_header_and_nothing_else(prefix, libraries, library, flag):
    listing = run("nm", "--defined-only", flag, libraries / library)
    exported = set(re.findall(r"^[0-9a-f]+ \w (\S+)$", listing, re.MULTILINE))
    header = (prefix / "include" / "hmmeda.h").read_text()
    assert exported == set(re.findall(r"\b(hmmeda_\w+)\(", header))


def test_the_library_needs_the_c_library_alone(libraries):
    needed = re.findall(r"NEEDED\s+(lib\w+)", run("objdump", "-p", libraries / "libhmmeda.so"))
    assert set(needed) - {"libm", "libpthread"} == {"libc"}


def test_the_manual_page_covers_every_option(prefix, command):
    page = prefix / "share" / "man" / "man1" / "hmmeda.1"
    text = run("man", "--local-file", page, LC_ALL="C")
    subcommands = re.findall(r"^  ([a-z]+)  ", command("--help").stdout, re.MULTILINE)
    assert "solve" in subcommands
    for subcommand in subcommands:
        options = set(re.findall(r"--[a-z][a-z-]+", command(subcommand, "--help").stdout))
        assert options
        assert [option for option in options if option not in text] == []


def test_the_debian_package_solves_an_instance(command, tmp_path):
    run("cpack", "--config", command.path.parent / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("hmmeda_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libc6", "libpopt", "libjansson"))
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    shutil.copy(EXAMPLES / "demo.tsp", tmp_path)
    arguments = ["demo.tsp", "--seed", "1", "--evaluations", "2000"]
    output = run(tmp_path / "root/usr/bin/hmmeda", "solve", "--json", *arguments, cwd=tmp_path)
    expected = command.json("solve", *arguments, cwd=tmp_path)
    assert json.loads(output)["solution"] == expected["solution"]
