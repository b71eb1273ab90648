"""What the benchmark scripts share. Each prints its section of docs/benchmarks.md."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("HMMEDA_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("HMMEDA_DATA", ROOT.parent / "shared" / "data")).resolve()
COMMAND = BUILD / "hmmeda"


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings, which other load disturbs least."""
    timings = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        timings.append(time.perf_counter() - start)
    return min(timings)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table under a heading."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
