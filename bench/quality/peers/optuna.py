"""Optuna's TPE at its defaults. Permutations are Lehmer codes, as its FAQ advises."""

import optuna

from quality.native import Kind
from quality.peers.objective import Objective, from_categories


def search(objective: Objective, seed: int) -> None:
    problem = objective.problem
    names = [f"x{position}" for position in range(problem.length)]
    symbols = list(range(problem.symbols))

    def propose(trial: optuna.Trial) -> list[int]:
        if problem.kind == Kind.PERMUTATION:
            unused = symbols.copy()
            return [unused.pop(trial.suggest_int(name, 0, len(unused) - 1)) for name in names]
        return from_categories(problem, [trial.suggest_categorical(n, symbols) for n in names])

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    for start in problem.starts:
        study.enqueue_trial(dict(zip(names, start, strict=True)))
    while not objective.finished:
        trial = study.ask()
        study.tell(trial, objective(propose(trial)))
