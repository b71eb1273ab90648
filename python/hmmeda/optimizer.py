"""A search whose candidates the caller evaluates."""

import numbers
import threading
from collections.abc import Callable, Iterable
from typing import Any

from ._convert import reals, whole
from ._items import listed
from ._native import library
from ._search import Search
from .errors import Error
from .hmm import HMM
from .result import Result
from .spaces import Space


class Optimizer:
    """Hands out candidates with `ask` and takes their values with `tell`.

    `start`, `known`, `feasible` and the options are those of `minimize`. With a `journal`,
    candidates stay pending across restarts; the journal is locked until `close`, the end of a
    `with` block, or the object's end. Threads may share an optimizer.
    """

    def __init__(
        self,
        space: Space,
        *,
        maximize: bool = False,
        start: Iterable[Any] | None = None,
        known: Iterable[tuple[Any, float]] | None = None,
        feasible: Callable[[Any], Any] | None = None,
        **options: Any,
    ) -> None:
        options |= dict(maximize=maximize, start=start, known=known, feasible=feasible)
        self.space = space
        self._search = Search(space, options)
        self._lock = threading.RLock()

    def _open(self) -> Search:
        search = self._search
        if not search.handle:
            raise Error("the optimizer is closed")
        if search.predicate and search.predicate.in_call:
            raise Error("`feasible` must not use the optimizer that called it")
        return search

    def ask(self, count: int | None = None) -> list[Any]:
        """New candidates: `count`, or a batch of the search's own size.

        There are fewer, or none, near the end of the budget or of the space.
        """
        wanted = 0 if count is None else whole(count, "count")
        with self._lock:
            search = self._open()
            return [] if count == 0 else list(search.ask(wanted))

    def tell(self, solutions: Iterable[Any], values: Iterable[float]) -> None:
        """Records the values of pending candidates, in any order and in parts.

        NaN is a failed evaluation. If any solution is not pending, nothing is recorded.
        """
        if isinstance(solutions, dict | str) or isinstance(values, numbers.Real):
            raise TypeError("tell takes a list of solutions and a list of values")
        if not isinstance(solutions, list):
            solutions = listed(solutions, "solutions")
        array = reals(values, len(solutions))
        with self._lock:
            self._open().tell_solutions(solutions, array)

    @property
    def pending(self) -> list[Any]:
        """The candidates handed out and not yet told, those from before a restart too."""
        with self._lock:
            return list(self._open().pending())

    @property
    def done(self) -> bool:
        """Whether a stopping rule has ended the search."""
        with self._lock:
            return self._open().done()

    @property
    def result(self) -> Result:
        """The best so far. Raises `NoValueError` until there is a finite value."""
        with self._lock:
            return self._open().result()

    @property
    def model(self) -> HMM | None:
        """A copy of the HMM that the algorithm learned last, if it has one."""
        with self._lock:
            address = library.optimizer_model(self._open().handle)
            return HMM._copy_of(address) if address else None

    def close(self) -> None:
        """Releases the journal and the memory."""
        with self._lock:
            if self._search.handle:
                self._open().handle.close()

    def __enter__(self) -> "Optimizer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("an Optimizer cannot be pickled or copied: a `journal` keeps its state")
