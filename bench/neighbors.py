"""Times the scoring of feature subsets, and the reading of tables, beside the usual libraries."""

import subprocess
import tempfile
from collections.abc import Callable, Sequence
from ctypes import byref, c_double
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas
from common import COMMAND, DATA, best_seconds, print_table
from hmmeda import _native
from hmmeda._neighbors import Folds, neighbor_problem
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

Array = NDArray[Any]
Finder = Callable[[Array, Array, int], Array]
RANDOM = np.random.default_rng(1)


def by_tree(train: Array, test: Array, count: int, balanced: bool) -> Array:
    tree = cKDTree(train, balanced_tree=balanced)
    return np.asarray(tree.query(test, list(range(1, count + 1)))[1])


def by_faiss(train: Array, test: Array, count: int) -> Array:
    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train)
    return np.asarray(index.search(test, count)[1])


def by_sklearn(train: Array, test: Array, count: int) -> Array:
    finder = NearestNeighbors(n_neighbors=count).fit(train)
    return np.asarray(finder.kneighbors(test, return_distance=False))


# Each peer's time is that of its fastest setting.
PEERS: dict[str, list[Finder]] = {
    "cKDTree": [partial(by_tree, balanced=True), partial(by_tree, balanced=False)],
    "faiss": [by_faiss],
    "scikit-learn": [by_sklearn],
}


@dataclass
class Case:
    """A table of two classes. Without folds, it is scored by the default protocol."""

    cells: Array
    labels: Array
    folds: Folds = ()
    neighbors: int = 1

    def __post_init__(self) -> None:
        sizes = (1, min(20, self.cells.shape[1]))
        if self.folds:
            self.problem = neighbor_problem(
                self.cells, self.labels, self.folds, sizes, "accuracy", self.neighbors, False
            )
            return
        cells, targets = np.ascontiguousarray(self.cells), self.labels.astype(float)
        table = _native.Table(cells.ctypes.data, targets.ctypes.data, *cells.shape, 2)
        selection = _native.Selection(*sizes, self.neighbors)
        self.problem = _native.Handle(_native.library.problem_free)
        _native.library.problem_features(byref(table), byref(selection), byref(self.problem), None)
        searched = RANDOM.permutation(len(cells))[: len(cells) * 3 // 4]
        self.cells, self.labels = standardized(cells[searched]), self.labels[searched]

    def ours(self, subset: Array) -> float:
        value = c_double()
        _native.library.problem_score(self.problem, subset.ctypes.data, len(subset), byref(value))
        return value.value

    def theirs(self, find: Finder, subset: Array) -> float:
        """Takes whichever tied neighbour comes first, and so has less to do than we have."""
        cells = np.ascontiguousarray(self.cells[:, subset])
        if not self.folds:
            nearest = find(cells, cells, self.neighbors + 1)[:, 1:]
            return float(np.mean((self.labels[nearest].mean(axis=1) > 0.5) == self.labels))
        scores = []
        for train, test in self.folds:
            votes = self.labels[train][find(cells[train], cells[test], self.neighbors)]
            scores.append(np.mean((votes.mean(axis=1) > 0.5) == self.labels[test]))
        return float(np.mean(scores))

    def random_subsets(self, size: int, count: int) -> list[Array]:
        return [RANDOM.permutation(self.cells.shape[1])[:size].astype("i4") for _ in range(count)]

    def good_subsets(self, size: int, count: int) -> list[Array]:
        """The best of those that greedy forward selection tries in its last step."""
        tried = [np.array([], "i4")]
        for _ in range(size):
            others = np.setdiff1d(np.arange(self.cells.shape[1]), tried[0])
            tried = [np.append(tried[0], column).astype("i4") for column in others]
            tried.sort(key=self.ours, reverse=True)
        return tried[:count]


def standardized(cells: Array) -> Array:
    return np.asarray((cells - cells.mean(axis=0)) / cells.std(axis=0))


def five_folds(rows: int) -> Folds:
    fold = RANDOM.permutation(rows) % 5
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(5)]


def milliseconds(score: Callable[[Array], float], subsets: Sequence[Array], repeats: int) -> float:
    return 1e3 * best_seconds(lambda: list(map(score, subsets)), repeats) / len(subsets)


def compare(title: str, case: Case, subsets: Sequence[Array]) -> list[str]:
    ours = milliseconds(case.ours, subsets, 2)
    repeats = 2 if len(subsets) > 1 else 1
    peers = [
        min(milliseconds(partial(case.theirs, find), subsets, repeats) for find in finders)
        for finders in PEERS.values()
    ]
    return [title, *(f"{time:.3g}" for time in (ours, *peers)), f"{min(peers) / ours:.1f}x"]


def time_scoring() -> None:
    spambase = np.loadtxt(DATA / "tables/spambase.data", delimiter=",")
    spam = spambase[:, :-1], spambase[:, -1] > 0
    train, test = np.split(RANDOM.permutation(len(spambase)), [round(0.33 * len(spambase))])
    madelon = (
        np.loadtxt(DATA / "tables/madelon_valid.data"),
        np.loadtxt(DATA / "tables/madelon_valid.labels") > 0,
    )
    normal = RANDOM.normal(size=(20_000, 30))
    paper, default = Case(*spam, [(train, test)]), Case(*spam)
    wide, large = Case(*madelon, five_folds(600)), Case(normal, normal[:, 0] * normal[:, 1] > 0)
    folded = Case(standardized(spam[0]), spam[1], five_folds(len(spambase)))
    good = default.good_subsets(8, 8)
    cases = [
        ("spambase, paper's protocol, 8 at random", paper, paper.random_subsets(8, 30)),
        ("spambase, paper's protocol, 8 good", paper, paper.good_subsets(8, 30)),
        ("spambase, leave-one-out, 8 good", default, good),
        ("spambase, leave-one-out, 8 good, 5 neighbours", Case(*spam, neighbors=5), good),
        ("spambase, 5 folds, 8 good", folded, good),
        ("madelon, 5 folds, 10 at random", wide, wide.random_subsets(10, 20)),
        *(
            (f"20,000 normal rows, leave-one-out, {size}", large, large.random_subsets(size, 1))
            for size in (3, 8, 12)
        ),
    ]
    print_table(
        "Scoring one subset of features by nearest neighbours (ms, one thread)",
        ["Table, protocol and features", "hmmeda", *PEERS, "Fastest peer / hmmeda"],
        [compare(*case) for case in cases],
    )


def write_table(path: Path, rows: int, columns: int) -> Path:
    numbers = np.array([f"{number:.4f}," for number in RANDOM.normal(size=50_000)], dtype=object)
    with path.open("w") as file:
        for block in np.array_split(np.arange(rows), 50):
            lines = RANDOM.choice(numbers, (len(block), columns - 1)).tolist()
            file.writelines("".join(line) + "ab"[line[0] < "0"] + "\n" for line in lines)
    return path


def read_only(path: Path) -> None:
    """A size that no table can give ends the command just after it has read the table."""
    words = [str(COMMAND), "select", str(path), "--size", "99999"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if "cannot choose" not in done.stderr:
        raise RuntimeError(done.stderr)


def select_once(path: Path) -> list[str]:
    """The seconds and the peak memory of a whole run, with its held-out scores."""
    words = ["time", "--format", "%e %M", str(COMMAND), "select", str(path), "--size", "8"]
    words += ["--evaluations", "20", "--threads", "1"]
    seconds, peak = subprocess.run(words, capture_output=True, check=True).stderr.split()
    return [seconds.decode(), f"{int(peak) / 1024:.0f}"]


def time_tables(folder: Path) -> None:
    lines = []
    for rows, columns in ((20_000, 30), (1_000_000, 20), (500, 20_000)):
        path = write_table(folder / "table.csv", rows, columns)
        ours = best_seconds(partial(read_only, path))
        theirs = best_seconds(partial(pandas.read_csv, path, header=None))
        reading = [f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}x"]
        lines.append([f"{rows:,} x {columns:,}", *reading, *select_once(path)])
    header = ["Rows x columns", "Reading (s)", "pandas.read_csv (s)", "pandas / hmmeda"]
    header += ["`select`, 20 evaluations (s)", "Peak memory (MiB)"]
    title = "Reading a table (ours on one thread; pandas takes several for a large file)"
    print_table(title, header, lines)


if __name__ == "__main__":
    with threadpool_limits(1), tempfile.TemporaryDirectory() as scratch:
        time_scoring()
        time_tables(Path(scratch))
