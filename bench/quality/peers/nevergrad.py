"""Nevergrad's discrete optimisers, on unordered choices or, for permutations, on sorting keys."""

import nevergrad as ng
import numpy as np

from quality.native import Kind
from quality.peers.objective import Objective, from_categories


def search(objective: Objective, seed: int, optimizer: str) -> None:
    problem = objective.problem
    random = np.random.RandomState(seed)
    by_keys = problem.kind == Kind.PERMUTATION
    parameter: ng.p.Parameter
    if by_keys:
        parameter = ng.p.Array(shape=(problem.length,))
        first = random.normal(size=problem.length).tolist()
    else:
        parameter = ng.p.TransitionChoice(
            problem.symbols, repetitions=problem.length, ordered=False
        )
        first = random.randint(problem.symbols, size=problem.length).tolist()
    parameter.random_state = random
    searcher = ng.optimizers.registry[optimizer](parameter, budget=objective.budget)

    def evaluate(candidate: ng.p.Parameter) -> None:
        value = candidate.value
        solution = np.argsort(value).tolist() if by_keys else from_categories(problem, value)
        searcher.tell(candidate, objective(solution))

    # Without a start of its own, it would begin every run with all variables equal.
    for start in problem.starts or [first]:
        evaluate(parameter.spawn_child(new_value=np.array(start) if by_keys else tuple(start)))
    while not objective.finished:
        evaluate(searcher.ask())
