"""What a search found."""

import dataclasses
import textwrap
from typing import Any, NamedTuple

import numpy as np


class Improvement(NamedTuple):
    """A new best value. `evaluation` counts from 1, and is 0 for a known solution."""

    evaluation: int
    value: float
    seconds: float


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The best solution of a search, and how the search went.

    Attributes
    ----------
    solution, value
        The best solution and its value; under `noisy`, the mean of `samples` evaluations, with
        its `standard_error`.
    stop
        "evaluations", "seconds", "target", "exhausted", "stalled", "interrupted" or "failed";
        "running" until the search ends.
    evaluations
        Calls of the objective. Of them, `failures` gave NaN, `infeasible` gave the worst
        infinity, `replayed` were taken from the journal, and number `best_at` found the solution.
    repeats
        Candidates served from the cache.
    algorithm, seed, batch
        What repeats the search, beside its options.
    history
        The improvements, which `pandas.DataFrame` takes as they are.
    """

    solution: Any
    value: float
    stop: str
    evaluations: int
    best_at: int
    failures: int
    infeasible: int
    repeats: int
    replayed: int
    standard_error: float
    samples: int
    seconds: float
    algorithm: str
    seed: int
    batch: int
    history: list[Improvement]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self._plain() == other._plain()

    def _plain(self) -> dict[str, Any]:
        is_array = isinstance(self.solution, np.ndarray)
        return vars(self) | {"solution": self.solution.tolist() if is_array else self.solution}

    def __repr__(self) -> str:
        value = f"{self.value:.15g}"
        if self.samples > 1 and self.standard_error:
            value = f"{self.value:.6g} ± {self.standard_error:.2g} (mean of {self.samples})"
        counts = {"failed": self.failures, "infeasible": self.infeasible, "replayed": self.replayed}
        notes = [f"best at {self.best_at:,}" if self.best_at else "the best was known"]
        notes += [f"{count:,} {name}" for name, count in counts.items() if count]
        solution = repr(self._plain()["solution"])
        lines = {
            "value": value,
            "solution": textwrap.fill(solution[:2000], 87, max_lines=8, placeholder=" ..."),
            "evaluations": f"{self.evaluations:,} ({', '.join(notes)})",
            "stop": f"{self.stop}, after {self.seconds:.3g} s",
            "algorithm": f"{self.algorithm}, seed {self.seed}",
        }
        margin = "\n" + " " * 13
        return "\n".join(f"{name:13}" + line.replace("\n", margin) for name, line in lines.items())
