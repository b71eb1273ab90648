"""Greedy forward selection: adds the item that helps most until the subset is full."""

from quality.peers.objective import Objective


def search(objective: Objective, seed: int) -> None:
    chosen: list[int] = []
    for _ in range(objective.problem.length):
        objective.forget_best()
        rest = [item for item in range(objective.problem.symbols) if item not in chosen]
        chosen.append(min(rest, key=lambda item: objective([*chosen, item])))
