"""Finds good orderings, subsets and sequences for an objective that it can only call.

Declare a space (`Permutation`, `Subset`, `Sequence`, `Choices`, `Bits`) and pass it with your
function to `minimize` or `maximize`, or drive an `Optimizer` yourself.
"""

from . import _native
from ._options import Algorithm, Option, algorithms, options
from .errors import (
    ArgumentError,
    Error,
    FileError,
    FormatError,
    InfeasibleError,
    JournalError,
    LimitError,
    NoValueError,
    OptionError,
    UnsupportedError,
)
from .hmm import HMM, FitReport
from .optimizer import Optimizer
from .problem import Problem, load
from .result import Improvement, Result
from .search import maximize, minimize
from .spaces import Bits, Choices, Permutation, Sequence, Space, Subset

__all__ = [
    "HMM",
    "Algorithm",
    "ArgumentError",
    "Bits",
    "Choices",
    "Error",
    "FileError",
    "FitReport",
    "FormatError",
    "Improvement",
    "InfeasibleError",
    "JournalError",
    "LimitError",
    "NoValueError",
    "Optimizer",
    "Option",
    "OptionError",
    "Permutation",
    "Problem",
    "Result",
    "Sequence",
    "Space",
    "Subset",
    "UnsupportedError",
    "algorithms",
    "load",
    "maximize",
    "minimize",
    "options",
    "simd_level",
]
__version__ = _native.text(_native.library.version())


def simd_level() -> str:
    """The vector instructions in use: "baseline", "avx2" or "avx512"."""
    return _native.text(_native.library.simd_level())
