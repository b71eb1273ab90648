"""Drivers that evaluate in the calling thread."""

import time
from collections.abc import Callable
from typing import Any

from ._convert import not_a_value, real, reals
from ._search import Search
from ._watch import Watch

Objective = Callable[[Any], Any]
_QUICK_BATCH_SECONDS = 0.02


def _tell_each(search: Search, objective: Objective, watch: Watch) -> bool:
    """Evaluates one batch, if there is one."""
    solutions = search.next()
    for index, solution in enumerate(solutions):
        search.values[0] = real(objective(solution))
        search.tell_values(1, index)
        watch.after_value()
        if search.done():
            break
    if search.count:
        watch.after_batch()
    return search.count > 0


def one_by_one(search: Search, objective: Objective, watch: Watch) -> None:
    """Tells each value at once: a journal misses none, and time may run out within a batch."""
    while _tell_each(search, objective, watch):
        pass


def _tell_quick_batches(search: Search, objective: Objective, watch: Watch) -> None:
    """Tells each batch's values together, which costs least, until one batch is slow."""
    next_batch, tell, clock = search.next, search.tell_values, time.monotonic
    while len(solutions := next_batch()):
        values, count, start = search.values, 0, clock()
        try:
            # Counting the rows avoids the IndexError with which an array ends an iteration.
            for index in range(search.count):
                value = objective(solutions[index])
                try:
                    values[index] = value
                except TypeError:
                    raise not_a_value(value) from None
                count += 1
        finally:
            tell(count)
        if watch.active:
            watch.after_batch()
        if clock() - start > _QUICK_BATCH_SECONDS:
            return


def as_suits(search: Search, objective: Objective, watch: Watch) -> None:
    """Goes one by one while batches are slow, or the search may yet be abandoned as failing."""
    start = time.monotonic()
    while _tell_each(search, objective, watch):
        if time.monotonic() - start <= _QUICK_BATCH_SECONDS and search.state().solution:
            _tell_quick_batches(search, objective, watch)
        start = time.monotonic()


def vectorized(search: Search, objective: Objective, watch: Watch) -> None:
    """Passes the objective whole batches."""
    while len(solutions := search.next()):
        search.tell_array(reals(objective(solutions), search.count))
        watch.after_batch()
