"""A whole search in one call."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import Any

from . import _parallel, _serial
from ._convert import whole
from ._native import library
from ._options import has_stopping_rule, native_options
from ._search import Search
from ._watch import Callback, watching
from .errors import OptionError
from .result import Result
from .spaces import Space


def minimize(
    objective: Callable[[Any], Any],
    space: Space,
    *,
    start: Iterable[Any] | None = None,
    known: Iterable[tuple[Any, float]] | None = None,
    feasible: Callable[[Any], Any] | None = None,
    vectorized: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Result:
    """Finds a solution of `space` for which `objective` is low.

    Parameters
    ----------
    objective
        Takes a solution and returns a number: NaN if the evaluation failed, and the worst
        infinity if the solution is infeasible.
    space
        A `Permutation`, `Subset`, `Sequence`, `Choices` or `Bits`.
    start
        Solutions to evaluate first.
    known
        (solution, value) pairs measured earlier. They are free, and may repeat.
    feasible
        A rule that the space cannot state. It is asked first, free of charge.
    vectorized
        The objective takes a batch and returns a value for each solution. The batch is a 2-D
        array where solutions are arrays of one length, and otherwise a list.
    workers
        How many local processes evaluate at once, or -1 for one a CPU. Beside `executor`, how
        many evaluations that can run at once.
    executor
        Any `concurrent.futures` executor, or a Dask client. It is left open.
    progress
        Shows a bar on standard error.
    callback
        Gets the result so far after each batch. Returning a true value ends the search.
    **options
        At least one stopping rule (`evaluations`, `seconds`, `target`), and anything else that
        `hmmeda.options()` and `hmmeda.algorithms()` list, such as `seed`, `algorithm`, `journal`.

    Raises
    ------
    BaseException
        Whatever the objective raises, and KeyboardInterrupt, with the best so far (or None) as
        the attribute `result`.
    """
    options = _directed(options, maximize=False) | dict(start=start, known=known, feasible=feasible)
    return _optimize(objective, space, options, vectorized, workers, executor, progress, callback)


def maximize(
    objective: Callable[[Any], Any],
    space: Space,
    *,
    start: Iterable[Any] | None = None,
    known: Iterable[tuple[Any, float]] | None = None,
    feasible: Callable[[Any], Any] | None = None,
    vectorized: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = False,
    callback: Callback | None = None,
    **options: Any,
) -> Result:
    """Finds a solution of `space` for which `objective` is high. See `minimize`."""
    options = _directed(options, maximize=True) | dict(start=start, known=known, feasible=feasible)
    return _optimize(objective, space, options, vectorized, workers, executor, progress, callback)


def _directed(options: dict[str, Any], maximize: bool) -> dict[str, Any]:
    if options.get("maximize") not in (None, maximize):
        raise OptionError("the direction is the function's: call minimize or maximize")
    return options | {"maximize": maximize}


def _worker_count(workers: int | None) -> int | None:
    if workers == -1:
        return int(library.cpu_count())
    if isinstance(workers, int) and workers < 1:
        raise OptionError(f"workers must be at least 1, or -1 for one a CPU, not {workers}")
    return None if workers is None else whole(workers, "workers")


def _optimize(
    objective: Callable[[Any], Any],
    space: Space,
    options: dict[str, Any],
    vectorized: bool,
    workers: int | None,
    executor: Executor | None,
    progress: bool,
    callback: Callback | None,
) -> Result:
    if not callable(objective):
        raise TypeError(f"the objective comes first, and must be a function, not {objective!r}")
    if not has_stopping_rule(options):
        native_options(space, {name: None for name in options if name != "feasible"})  # misspelt?
        raise OptionError("a search needs a stopping rule: evaluations, seconds or target")
    workers = _worker_count(workers)
    pool = None
    if executor is not None:
        pool = _parallel.on_executor(executor, objective)
    elif workers and workers > 1:
        pool = _parallel.on_processes(workers, objective)
    search = Search(space, options | {"workers": workers})
    with watching(search, progress, callback) as watch:
        if pool:
            parts = (workers or library.cpu_count()) if vectorized else None
            with pool as opened:
                _parallel.drive(search, opened, parts, watch)
        elif vectorized:
            _serial.vectorized(search, objective, watch)
        elif options.get("journal"):
            _serial.one_by_one(search, objective, watch)
        else:
            _serial.as_suits(search, objective, watch)
        return search.result()
