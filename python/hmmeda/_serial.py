"""Drivers that evaluate in the calling thread."""

from collections.abc import Callable
from typing import Any

from ._convert import not_a_value, real, reals
from ._search import Search
from ._watch import Watch

Objective = Callable[[Any], Any]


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
    """Tells each value at once: the journal misses none, and time may run out within a batch."""
    while _tell_each(search, objective, watch):
        pass


def by_batches(search: Search, objective: Objective, watch: Watch) -> None:
    """Tells a batch's values together, which costs least."""
    # A search whose first evaluations all fail ends within a batch.
    while _tell_each(search, objective, watch) and not search.state().solution:
        pass
    next_batch, tell, watched = search.next, search.tell_values, watch.active
    while len(solutions := next_batch()):
        values, count = search.values, 0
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
        if watched:
            watch.after_batch()


def vectorized(search: Search, objective: Objective, watch: Watch) -> None:
    """Passes the objective whole batches."""
    while len(solutions := search.next()):
        search.tell_array(reals(objective(solutions), search.count))
        watch.after_batch()
