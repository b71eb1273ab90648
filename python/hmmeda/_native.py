"""hmmeda.h for ctypes, which releases the GIL during every call.

Each structure has the name of the header's: `FitSettings` is `hmmeda_fit_settings`.
"""

import ctypes
import sys
from collections.abc import Callable
from ctypes import (
    byref,
    c_bool,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

from . import errors

CYCLIC, REVERSIBLE, DISTINCT = 1, 2, 4
SPACE_KINDS = ("permutation", "subset", "sequence", "choices")
OPTION_TYPES = ("flag", "integer", "real", "choice", "text")
METRICS = ("accuracy", "balanced_accuracy", "r2")
PROTOCOL_FOLDS = 2
EXCEPTIONS: dict[int, type[Exception]] = {
    1: errors.ArgumentError,
    2: errors.OptionError,
    3: errors.FormatError,
    4: errors.FileError,
    5: MemoryError,
    6: errors.LimitError,
    7: errors.UnsupportedError,
    8: errors.InfeasibleError,
    9: errors.JournalError,
    10: errors.NoValueError,
}


def _structure(name: str, /, **fields: Any) -> Any:
    return type(name, (ctypes.Structure,), {"_fields_": list(fields.items())})


# fmt: off
Error = _structure("Error", message=ctypes.c_char * 1024)
SpaceInfo = _structure(
    "SpaceInfo", kind=c_int, flags=c_uint, symbols=c_size_t, min_length=c_size_t,
    max_length=c_size_t)
Sequences = _structure(
    "Sequences", symbols=c_void_p, lengths=c_void_p, weights=c_void_p, count=c_size_t)
FitSettings = _structure(
    "FitSettings", iterations=c_size_t, tolerance=c_double, threads=c_size_t, cancel=c_void_p)
FitReport = _structure(
    "FitReport", iterations=c_size_t, log_likelihood=c_double, converged=c_bool)
SampleSettings = _structure(
    "SampleSettings", count=c_size_t, length=c_size_t, mutation=c_double, distinct=c_bool)
OptionInfo = _structure(
    "OptionInfo", name=c_char_p, type=c_int, min=c_double, max=c_double, choices=c_char_p,
    fallback=c_char_p, help=c_char_p)
AlgorithmInfo = _structure(
    "AlgorithmInfo", name=c_char_p, summary=c_char_p, spaces=c_uint, constraints=c_bool,
    options=ctypes.POINTER(OptionInfo), option_count=c_size_t)
Batch = _structure(
    "Batch", count=c_size_t, stride=c_size_t, symbols=c_void_p, lengths=c_void_p, ids=c_void_p)
Improvement = _structure("Improvement", evaluation=c_uint64, value=c_double, seconds=c_double)
Result = _structure(
    "Result", algorithm=c_char_p, seed=c_uint64, batch=c_size_t, stop=c_int, solution=c_void_p,
    length=c_size_t, value=c_double, standard_error=c_double, samples=c_uint64,
    evaluations=c_uint64, budget=c_uint64, failures=c_uint64, infeasible=c_uint64,
    repeats=c_uint64, replayed=c_uint64, best_at=c_uint64, seconds=c_double, history=c_void_p,
    history_length=c_size_t)
Driver = _structure(
    "Driver", objective=c_void_p, user=c_void_p, thread_safe=c_bool, pause_after=c_double)
ProblemInfo = _structure(
    "ProblemInfo", kind=c_char_p, name=c_char_p, identity=c_char_p, space=c_void_p,
    maximize=c_bool, default_evaluations=c_uint64, instances=c_size_t, machines=c_size_t,
    coordinates=c_void_p)
Table = _structure(
    "Table", cells=c_void_p, targets=c_void_p, rows=c_size_t, columns=c_size_t, classes=c_size_t)
Fold = _structure(
    "Fold", train_rows=c_void_p, train_count=c_size_t, test_rows=c_void_p, test_count=c_size_t)
Selection = _structure(
    "Selection", min_size=c_size_t, max_size=c_size_t, neighbors=c_size_t, metric=c_int,
    protocol=c_int, seed=c_uint64, folds=ctypes.POINTER(Fold), fold_count=c_size_t,
    standardize=c_bool, strict_ties=c_bool)
# fmt: on
Predicate = ctypes.CFUNCTYPE(c_bool, c_void_p, c_size_t, c_void_p)

_pointer, _size, _text = c_void_p, c_size_t, c_char_p

# The calls that return a status: their arguments, but for the last, `error`.
FALLIBLE: dict[str, tuple[Any, ...]] = {
    "space_permutation": (_size, _pointer, c_uint, _pointer),
    "space_subset": (_size, _size, _size, _pointer),
    "space_sequence": (_size, _size, _size, c_uint, _pointer),
    "space_choices": (_size, _pointer, _pointer),
    "space_bits": (_size, _pointer),
    "space_set_names": (_pointer, _pointer, _size),
    "space_set_position_names": (_pointer, _pointer, _size),
    "space_pin": (_pointer, _size, c_int32),
    "space_before": (_pointer, c_int32, c_int32),
    "space_require": (_pointer, c_int32),
    "space_exclude": (_pointer, c_int32, c_int32),
    "space_forbid": (_pointer, c_int32, c_int32),
    "space_validate": (_pointer,),
    "space_check": (_pointer, _pointer, _size),
    "hmm_create": (_size, _size, c_uint64, _pointer),
    "hmm_set": (_pointer, _pointer, _pointer, _pointer),
    "hmm_fit": (_pointer, _pointer, _pointer, _pointer),
    "hmm_log_likelihood": (_pointer, _pointer, _pointer, _pointer),
    "hmm_decode": (_pointer, _pointer, _size, _pointer, _pointer),
    "hmm_sample": (_pointer, _pointer, _pointer),
    "options_create": (_pointer,),
    "options_set": (_pointer, _text, _text),
    "options_set_number": (_pointer, _text, c_double),
    "options_add_start": (_pointer, _pointer, _size),
    "options_add_known": (_pointer, _pointer, _size, c_double),
    "optimizer_create": (_pointer, _pointer, _pointer),
    "optimizer_ask": (_pointer, _size, _pointer),
    "optimizer_pending": (_pointer, _pointer),
    "optimizer_next": (_pointer, _pointer),
    "optimizer_tell": (_pointer, _pointer, _pointer, _size),
    "optimizer_identify": (_pointer, _pointer, _pointer),
    "optimizer_result": (_pointer, _pointer),
    "optimizer_run": (_pointer, _pointer),
    "problem_load": (_text, _text, _size, _pointer),
    "problem_score": (_pointer, _pointer, _size, _pointer),
    "problem_schedule": (_pointer, _pointer, _size, _pointer, _pointer),
    "problem_features": (_pointer, _pointer, _pointer, _pointer),
}

# The other calls: the result, then the arguments.
PLAIN: dict[str, tuple[Any, ...]] = {
    "version": (_text,),
    "simd_level": (_text,),
    "cpu_count": (_size,),
    "space_free": (None, _pointer),
    "space_describe": (None, _pointer, _pointer),
    "hmm_free": (None, _pointer),
    "hmm_states": (_size, _pointer),
    "hmm_symbols": (_size, _pointer),
    "hmm_get": (None, _pointer, _pointer, _pointer, _pointer),
    "option_at": (ctypes.POINTER(OptionInfo), _size),
    "algorithm_at": (ctypes.POINTER(AlgorithmInfo), _size),
    "options_free": (None, _pointer),
    "options_set_feasible": (None, _pointer, Predicate, _pointer),
    "stop_name": (_text, c_int),
    "optimizer_free": (None, _pointer),
    "optimizer_done": (c_bool, _pointer),
    "optimizer_interrupt": (None, _pointer),
    "optimizer_model": (_pointer, _pointer),
    "problem_free": (None, _pointer),
    "problem_describe": (None, _pointer, _pointer),
}


def _load() -> ctypes.CDLL:
    # An editable installation spreads the package over two folders.
    folders = sys.modules[__name__.rpartition(".")[0]].__path__
    for folder in folders:
        if (path := Path(folder, "libhmmeda.so")).exists():
            return ctypes.CDLL(str(path))
    raise ImportError(f"libhmmeda.so is not in {folders[0]}: install hmmeda with pip")


def failure(status: int, error: Any) -> Exception:
    """The exception for a call that failed."""
    return EXCEPTIONS[status](text(error.message))


def text(utf8: bytes) -> str:
    """A string from the library, which may have cut it short inside a character."""
    return utf8.decode(errors="replace")


class _Library:
    """The header's functions without their prefix. A failure raises."""

    def __init__(self) -> None:
        self._file = _load()

    def bare(self, name: str) -> Any:
        """The function itself, returning an int. It checks and converts no argument, which
        makes a call twice as fast: pass ctypes objects of the exact types."""
        return self._file["hmmeda_" + name]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name in PLAIN:
            function = self.bare(name)
            function.restype, function.argtypes = PLAIN[name][0], PLAIN[name][1:]
        elif name in FALLIBLE:
            function = self._raising(name)
        else:
            raise AttributeError(name)
        setattr(self, name, function)
        return function  # type: ignore[no-any-return]

    def _raising(self, name: str) -> Callable[..., None]:
        function = self.bare(name)
        function.argtypes = (*FALLIBLE[name], _pointer)

        def call(*arguments: Any) -> None:
            error = Error()
            if status := function(*arguments, byref(error)):
                raise failure(status, error)

        return call


library = _Library()


class Handle(c_void_p):
    """A pointer to one of the library's objects, which it frees."""

    def __init__(self, free: Callable[..., None]) -> None:
        super().__init__()
        self._free = free

    def close(self) -> None:
        """Frees the object now."""
        address, self.value = self.value, None
        self._free(address)

    __del__ = close
