"""Objectives for the tests, in a module of their own so that worker processes can import them."""

import os
import random
import signal
import time
from pathlib import Path

import numpy as np


def displacement(order):
    return float(np.abs(np.asarray(order) - np.arange(len(order))).sum())


def displacements(block):
    return [displacement(order) for order in block]


def unpunctual(order):
    """Makes values arrive out of order."""
    time.sleep(random.random() / 500)
    return displacement(order)


def noise(_):
    return random.SystemRandom().random()


def die_once(folder, order):
    """Kills the process that makes the 40th call, leaving `died` in the folder."""
    with open(Path(folder, "calls"), "a") as calls:
        calls.write(".")
        calls.flush()
        enough = calls.tell() >= 40
    if enough:
        try:
            Path(folder, "died").touch(exist_ok=False)
        except FileExistsError:
            pass
        else:
            os.kill(os.getpid(), signal.SIGKILL)
    return unpunctual(order)


class Recorder:
    """An objective that keeps what it was called with."""

    def __init__(self, objective=displacement):
        self.objective, self.seen = objective, []

    def __call__(self, solution):
        self.seen.append(solution)
        return self.objective(solution)


def outcome(result):
    """All that one seed decides."""
    solution = result.solution
    return {
        "solution": solution if isinstance(solution, dict) else np.asarray(solution).tolist(),
        "value": result.value,
        "evaluations": result.evaluations,
        "best_at": result.best_at,
        "history": [list(step[:2]) for step in result.history],
    }
