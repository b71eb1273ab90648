"""The library's own objectives: instance files, and nearest neighbours on a table."""

import ctypes
import os
from collections.abc import Iterable
from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import c_string, view, whole
from ._native import Handle, library, text
from ._options import has_stopping_rule
from ._search import Search
from ._watch import Callback, watching
from .errors import FormatError, OptionError
from .result import Result
from .spaces import Permutation

# How long the library may search between two redraws of the progress bar.
_PAUSE_SECONDS = 0.05
_EVERY_BATCH = 1e-9


def solve_natively(
    problem: Handle, search: Search, progress: bool, callback: Callback | None = None
) -> Result:
    """Runs a search with a `hmmeda_problem` as the objective, never leaving the library."""
    objective = ctypes.cast(library.bare("problem_objective"), ctypes.c_void_p)
    pause = _PAUSE_SECONDS if callback is None else _EVERY_BATCH
    driver = _native.Driver(objective, problem.value, True, pause)
    with watching(search, progress, callback) as watch:
        while not search.done():
            search.run(driver, cancellable=callback is None)
            watch.after_batch()
        return search.result()


class Problem:
    """An instance, from `load`. Calling it gives a solution's value. Items count from 0.

    Attributes
    ----------
    kind
        "tsp", "qap", "flowshop" or "lop".
    name, space, maximize
        The instance's name, its solutions, and whether higher values are better.
    identity
        Its `objective_id`: a digest of its content.
    instances
        How many instances the file holds.
    coordinates
        Where the file has them, x and y of each city; else None.
    """

    def __init__(self, path: str | os.PathLike[str], kind: str | None, instance: int) -> None:
        os.stat(os.fspath(path))  # for Python's own FileNotFoundError
        self._arguments = os.path.abspath(path), kind, instance
        self._handle = Handle(library.problem_free)
        library.problem_load(
            c_string(os.fsencode(path), "the path"),
            None if kind is None else c_string(kind, "problem"),
            whole(instance, "instance"),
            byref(self._handle),
        )
        self._info = info = _native.ProblemInfo()
        library.problem_describe(self._handle, byref(info))
        self.kind, self.name, self.identity = map(text, (info.kind, info.name, info.identity))
        self.maximize: bool = info.maximize
        self.instances: int = info.instances

        shape = _native.SpaceInfo()
        library.space_describe(info.space, byref(shape))
        cyclic, reversible = shape.flags & _native.CYCLIC, shape.flags & _native.REVERSIBLE
        self.space = Permutation(shape.symbols, bool(cyclic), bool(reversible))
        self.coordinates: NDArray[np.float64] | None = None
        if info.coordinates:
            self.coordinates = view(info.coordinates, np.float64, shape.symbols, 2).copy()

    def __call__(self, solution: ArrayLike) -> float:
        symbols, value = self.space._checked(solution), ctypes.c_double()
        library.problem_score(self._handle, symbols.ctypes.data, len(symbols), byref(value))
        return value.value

    def schedule(self, solution: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For a flow shop, when each job (a row) starts and ends on each machine (a column)."""
        symbols = self.space._checked(solution)
        starts, ends = np.empty((2, len(symbols), self._info.machines))
        library.problem_schedule(
            self._handle, symbols.ctypes.data, len(symbols), starts.ctypes.data, ends.ctypes.data
        )
        return starts, ends

    def solve(
        self,
        *,
        start: Iterable[ArrayLike] | None = None,
        known: Iterable[tuple[ArrayLike, float]] | None = None,
        progress: bool = False,
        callback: Callback | None = None,
        **options: Any,
    ) -> Result:
        """Searches as `hmmeda solve` does, with the options of `minimize` and its own objective.

        Without a stopping rule the budget is 1000 evaluations an item. `threads` evaluate at once.
        """
        if options.get("maximize") not in (None, self.maximize):
            raise OptionError(f"the direction of a {self.kind} problem is fixed")
        if not has_stopping_rule(options):
            options["evaluations"] = self._info.default_evaluations
        if options.get("objective_id") is None:
            options["objective_id"] = self.identity
        options |= {"maximize": self.maximize, "start": start, "known": known}
        search = Search(self.space, options, native_space=self._info.space)
        return solve_natively(self._handle, search, progress, callback)

    def __repr__(self) -> str:
        return f"<Problem {self.name!r}: {self.kind}, {self.space!r}>"

    def __reduce__(self) -> Any:
        return type(self), self._arguments, self.identity

    def __setstate__(self, identity: str) -> None:
        if identity != self.identity:
            raise FormatError(f"{self._arguments[0]} has changed since this problem was pickled")


def load(path: str | os.PathLike[str], problem: str | None = None, instance: int = 1) -> Problem:
    """Reads a TSPLIB, QAPLIB, flow shop or LOLIB file.

    `problem` is "tsp", "qap", "flowshop" or "lop", where the content leaves doubt. `instance`
    counts from 1 in a file that holds several.
    """
    return Problem(path, problem, instance)
