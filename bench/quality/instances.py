"""The public permutation instances and their best-known values."""

import csv
from collections import Counter
from dataclasses import dataclass
from functools import cache

from common import DATA

SUITE = (
    *("gr48", "berlin52", "kroA100", "nug20", "tai25b", "tai35a", "tai50b"),
    *("ta021", "ta041", "ta051", "N-be75eec", "N-t65b11xx"),
)


@dataclass(frozen=True)
class Instance:
    name: str
    file: str
    number: int  # within its file
    size: int
    best: float

    @property
    def problem(self) -> str:
        return f"{DATA / self.file}:{self.number}"

    @property
    def best_move(self) -> str:
        """What an expert would tell annealing."""
        if self.file.endswith(".tsp"):
            return "reverse"
        return "swap" if self.file.startswith("qaplib/") else "insert"

    def gap(self, value: float) -> float:
        """In percent of the best-known value."""
        excess = 100 * (value - self.best) / self.best
        return -excess if self.file.startswith("lolib/") else excess


@cache
def instances() -> dict[str, Instance]:
    found = {}
    seen: Counter[str] = Counter()
    with (DATA / "best-known.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            name, file = row["instance"], row["file"]
            seen[file] += 1
            size = int(row["size"].split("x")[0])
            if not file.startswith("sequences/"):
                found[name] = Instance(name, file, seen[file], size, float(row["best_known"]))
    return found


def suite() -> list[Instance]:
    return [instances()[name] for name in SUITE]


def held_out() -> list[Instance]:
    """Those of up to 200 items that played no part in designing `adaptive`."""
    used = (*SUITE, "gr24")
    return [each for each in instances().values() if each.size <= 200 and each.name not in used]
