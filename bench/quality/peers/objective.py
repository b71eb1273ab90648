"""The rules of a search, applied to peers as the library applies them to its own algorithms."""

import math
import time
from collections.abc import Iterable

from quality.native import CYCLIC, REVERSIBLE, Kind, Problem

INFEASIBLE_LOSS = 1e9
# Repeats are free, but a peer that proposes little else is stopped.
PROPOSALS_PER_EVALUATION = 3


class Finished(Exception):
    """The budget is spent, or the optimum is found."""


class Objective:
    """A loss to minimise, which counts evaluations and keeps the improvements."""

    def __init__(self, problem: Problem, budget: int) -> None:
        self.problem = problem
        self.budget = budget
        self.history: list[tuple[int, float]] = []
        self.seconds = 0.0
        self._losses: dict[tuple[int, ...], float] = {}
        self._best_loss = INFEASIBLE_LOSS
        self._proposals = 0

    @property
    def evaluations(self) -> int:
        return len(self._losses)

    @property
    def finished(self) -> bool:
        return (
            self.evaluations >= self.budget
            or self._proposals >= PROPOSALS_PER_EVALUATION * self.budget
            or (bool(self.history) and self.history[-1][1] == self.problem.optimum)
        )

    def __call__(self, symbols: Iterable[int]) -> float:
        if self.finished:
            raise Finished
        start = time.perf_counter()
        self._proposals += 1
        solution = self._canonical([int(symbol) for symbol in symbols])
        key = tuple(solution)
        if key not in self._losses:
            self._losses[key] = self._evaluate(solution)
        self.seconds += time.perf_counter() - start
        return self._losses[key]

    def best_after(self, evaluations: int) -> float:
        return next((value for at, value in reversed(self.history) if at <= evaluations), math.nan)

    def _evaluate(self, solution: list[int]) -> float:
        value = self.problem(solution)
        loss = min(-value if self.problem.maximize else value, INFEASIBLE_LOSS)
        if loss < self._best_loss:
            self._best_loss = loss
            self.history.append((self.evaluations + 1, value))
        return loss

    def forget_best(self) -> None:
        """For a peer whose evaluations so far were of partial solutions."""
        self.history.clear()
        self._best_loss = INFEASIBLE_LOSS

    def _canonical(self, solution: list[int]) -> list[int]:
        if self.problem.kind == Kind.SUBSET:
            return sorted(solution)
        if self.problem.flags & CYCLIC:
            first = solution.index(0)
            solution = solution[first:] + solution[:first]
            if self.problem.flags & REVERSIBLE:
                return min(solution, solution[:1] + solution[:0:-1])
        return solution


def from_categories(problem: Problem, values: Iterable[int]) -> list[int]:
    """One variable a position. In a subset, an item that is taken gives way to the next."""
    if problem.kind != Kind.SUBSET:
        return list(values)
    chosen: list[int] = []
    for item in values:
        while item in chosen:
            item = (item + 1) % problem.symbols
        chosen.append(item)
    return chosen
