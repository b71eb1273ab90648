"""pymoo's GA, with the operators that its manual gives for each kind of variable."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.sampling.rnd import IntegerRandomSampling, PermutationRandomSampling
from pymoo.optimize import minimize

from quality.native import Kind
from quality.peers.objective import Objective

Rows = NDArray[np.int64]


class Loss(Problem):  # type: ignore[misc]
    def __init__(self, objective: Objective) -> None:
        space = objective.problem
        super().__init__(n_var=space.length, xl=0, xu=space.symbols - 1, vtype=int)
        self.objective = objective
        self.symbols = space.symbols

    def _evaluate(self, rows: Rows, out: dict[str, Any], *_: Any, **__: Any) -> None:
        out["F"] = np.array([self.objective(row) for row in rows.tolist()])


class CommonItems(Crossover):  # type: ignore[misc]
    """A child has the items that both parents hold, and draws the rest from either."""

    def __init__(self) -> None:
        super().__init__(n_parents=2, n_offsprings=1)

    def _do(self, loss: Loss, parents: Rows, random_state: np.random.Generator, **_: Any) -> Rows:
        children = []
        for mother, father in zip(*parents.tolist(), strict=True):
            common, rest = set(mother) & set(father), sorted(set(mother) ^ set(father))
            random_state.shuffle(rest)
            children.append(sorted([*common, *rest][: loss.n_var]))
        return np.array([children])


class ExchangeItem(Mutation):  # type: ignore[misc]
    def _do(self, loss: Loss, rows: Rows, random_state: np.random.Generator, **_: Any) -> Rows:
        for row in rows:
            while (item := random_state.integers(loss.symbols)) in row:
                pass
            row[random_state.integers(loss.n_var)] = item
        return np.sort(rows)


class RedrawSymbols(Mutation):  # type: ignore[misc]
    """What its ChoiceRandomMutation does, on an array of integers."""

    def _do(self, loss: Loss, rows: Rows, random_state: np.random.Generator, **_: Any) -> Rows:
        redrawn = random_state.random(rows.shape) < 1 / loss.n_var
        return np.where(redrawn, random_state.integers(loss.symbols, size=rows.shape), rows)


def operators(objective: Objective, seed: int, population: int) -> tuple[Any, Any, Any]:
    space = objective.problem
    if space.kind == Kind.PERMUTATION:
        return PermutationRandomSampling(), OrderCrossover(), InversionMutation()
    if space.kind == Kind.SUBSET:
        ranks = np.random.default_rng([seed, 1]).random((population, space.symbols)).argsort()
        return np.sort(ranks[:, : space.length]), CommonItems(), ExchangeItem()
    sampling = np.array(space.starts) if space.starts else IntegerRandomSampling()
    return sampling, UniformCrossover(), RedrawSymbols()


def search(objective: Objective, seed: int, population: str) -> None:
    size = int(population)
    sampling, crossover, mutation = operators(objective, seed, size)
    algorithm = GA(pop_size=size, sampling=sampling, crossover=crossover, mutation=mutation)
    minimize(Loss(objective), algorithm, ("n_gen", 10**9), seed=seed)
