"""What a search found."""

import dataclasses
import textwrap
from typing import Any, NamedTuple

import numpy as np

from ._items import key_of


class Improvement(NamedTuple):
    """A new best value. `evaluation` counts from 1, and is 0 for a known solution."""

    evaluation: int
    value: float
    seconds: float


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Result:
    """The best solution of a search, and how the search went. `==` ignores the times.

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
        return isinstance(other, Result) and self._untimed() == other._untimed()

    def _untimed(self) -> dict[str, Any]:
        solution, history = key_of(self._plain_solution()), [step[:2] for step in self.history]
        return vars(self) | {"solution": solution, "history": history, "seconds": None}

    def _plain_solution(self) -> Any:
        return self.solution.tolist() if isinstance(self.solution, np.ndarray) else self.solution

    def _value_text(self) -> str:
        value, error = self.value, self.standard_error
        if self.samples < 2 or not error:
            return f"{value:.16g}" if value.is_integer() else f"{value:.15g}"
        # A large offset must not round away the digits that the error is about.
        digits = 2 + len(f"{min(abs(value) / error, 1e14):.0f}")
        return f"{value:.{max(digits, 6)}g} ± {error:.2g} (mean of {self.samples})"

    def __repr__(self) -> str:
        counts = {"failed": self.failures, "infeasible": self.infeasible, "replayed": self.replayed}
        notes = [f"best at {self.best_at:,}" if self.best_at else "the best was known"]
        notes += [f"{count:,} {name}" for name, count in counts.items() if count]
        solution = repr(self._plain_solution())
        lines = {
            "value": self._value_text(),
            "solution": textwrap.fill(solution[:2000], 87, max_lines=8, placeholder=" ..."),
            "evaluations": f"{self.evaluations:,} ({', '.join(notes)})",
            "stop": f"{self.stop}, after {self.seconds:.3g} s",
            "algorithm": f"{self.algorithm}, seed {self.seed}",
        }
        margin = "\n" + " " * 13
        return "\n".join(f"{name:13}" + line.replace("\n", margin) for name, line in lines.items())
