"""Reading instance files, and writing the report, on small and large generated inputs."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import hmmeda
import numpy as np
import tsplib95
from common import COMMAND, best_seconds, print_table

RANDOM = np.random.default_rng(1)

Peer = tuple[str, Callable[[Path], object]]
TSPLIB95: Peer = ("tsplib95", tsplib95.load)
LOADTXT: Peer = ("numpy.loadtxt", lambda path: np.loadtxt(path, skiprows=1, dtype=np.int64))


def rows_of(count: int, width: int, most: int) -> str:
    cells = RANDOM.integers(1, most, (count, width)).tolist()
    return "".join(" ".join(map(str, row)) + "\n" for row in cells)


def cities(count: int) -> str:
    points = enumerate(RANDOM.uniform(0, 1e5, (count, 2)).tolist(), 1)
    return (
        f"TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        + "".join(f"{city} {x:.2f} {y:.2f}\n" for city, (x, y) in points)
    )


def distances(count: int) -> str:
    return (
        f"TYPE: ATSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{rows_of(count, count, 10000)}"
    )


def instances() -> Iterator[tuple[str, str, Peer]]:
    for n in (100, 100_000):
        yield f"TSP, {n:,} cities", cities(n), TSPLIB95
    for n in (50, 1000):
        yield f"ATSP matrix, {n:,} cities", distances(n), TSPLIB95
    for n in (30, 1000):
        yield f"QAP, {n:,} facilities", f"{n}\n{rows_of(2 * n, n, 100)}", LOADTXT
    for n in (50, 1500):
        yield f"Linear ordering, {n:,} items", f"{n}\n{rows_of(n, n, 1000)}", LOADTXT
    for n, m in ((50, 10), (10_000, 100)):
        yield f"Flow shop, {n:,} x {m}", f"{n} {m}\n{rows_of(m, n, 100)}", LOADTXT


def reading_rows(path: Path) -> Iterator[list[str]]:
    for name, text, (peer_name, peer) in instances():
        path.write_text(text)
        repeats = 30 if len(text) < 10**5 else 3
        ours = best_seconds(partial(hmmeda.load, path), repeats)
        theirs = best_seconds(partial(peer, path), repeats)
        cells = [
            f"{len(text) / 1000:,.0f}",
            f"{ours * 1000:.3f}",
            peer_name,
            f"{theirs * 1000:.3f}",
        ]
        yield [name, *cells, f"{theirs / ours:.1f}x"]


def report_rows(path: Path) -> Iterator[list[str]]:
    page = path.with_suffix(".html")
    for name, text in (
        ("TSP, 100 cities", cities(100)),
        ("TSP, 10,000 cities", cities(10_000)),
        ("Flow shop, 1,000 x 20", f"1000 20\n{rows_of(20, 1000, 100)}"),
    ):
        path.write_text(text)
        words = [str(COMMAND), "solve", str(path), "--algorithm=anneal", "--evaluations=1000"]
        plain, reported = (
            best_seconds(partial(subprocess.run, words + more, check=True, capture_output=True), 5)
            for more in ([], ["--report", os.fspath(page)])
        )
        yield [
            name,
            f"{plain * 1000:.1f}",
            f"{reported * 1000:.1f}",
            f"{page.stat().st_size / 1000:,.0f}",
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "instance"
        header = ["Instance", "kB", "hmmeda.load, ms", "Peer", "Peer, ms", "Ratio"]
        print_table("Reading an instance", header, reading_rows(path))
        print(
            "\n`hmmeda.load` also checks the file and builds the objective; the peers only parse."
        )
        header = ["Instance", "Without, ms", "With --report, ms", "Page, kB"]
        print_table("The report of a 1,000-evaluation search", header, report_rows(path))


if __name__ == "__main__":
    main()
