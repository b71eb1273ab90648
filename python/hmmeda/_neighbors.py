"""The library's nearest-neighbour objective, over the caller's folds."""

from collections.abc import Sequence
from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._convert import integers, whole
from ._native import Handle, library

Folds = Sequence[tuple[NDArray[Any], NDArray[Any]]]


def neighbor_problem(
    cells: NDArray[Any],
    targets: NDArray[Any],
    folds: Folds,
    sizes: tuple[int, int],
    metric: str,
    neighbors: int,
    standardize: bool,
    strict_ties: bool = False,
) -> Handle:
    """A `hmmeda_problem` whose value is the mean of `metric` over the folds."""
    classes = 0
    if metric != "r2":
        labels, targets = np.unique(targets, return_inverse=True)
        classes = len(labels)
    cells = np.ascontiguousarray(cells, dtype=np.float64)
    targets = np.ascontiguousarray(targets, dtype=np.float64)
    table = _native.Table(cells.ctypes.data, targets.ctypes.data, *cells.shape, classes)

    # Indexing gives row numbers for masks and for negative numbers too.
    rows = np.arange(len(cells))
    sides = [[integers(rows[side], "a fold") for side in fold] for fold in folds]
    native_folds = (_native.Fold * len(sides))(
        *((train.ctypes.data, len(train), test.ctypes.data, len(test)) for train, test in sides)
    )
    selection = _native.Selection(
        min_size=sizes[0],
        max_size=sizes[1],
        neighbors=whole(neighbors, "neighbors"),
        metric=_native.METRICS.index(metric),
        protocol=_native.PROTOCOL_FOLDS,
        folds=native_folds,
        fold_count=len(sides),
        standardize=standardize,
        strict_ties=strict_ties,
    )
    problem = Handle(library.problem_free)
    library.problem_features(byref(table), byref(selection), byref(problem), None)
    return problem
