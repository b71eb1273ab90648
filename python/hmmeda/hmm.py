"""Discrete hidden Markov models."""

import contextlib
import ctypes
import secrets
import threading
from collections.abc import Callable, Iterable
from ctypes import byref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import Symbols, integers, reals, whole
from ._interrupt import interruptibly
from ._native import Handle, library
from .errors import ArgumentError

Probabilities = NDArray[np.float64]
Sequences = Iterable[ArrayLike]
_PARAMETERS = ("initial", "transitions", "emissions")
# Fewer multiplications than this end too soon for Ctrl-C to be worth a thread.
_BRIEF_FIT = 10**8


class FitReport(NamedTuple):
    """How a fit ended. The log-likelihood is of the parameters before the last iteration."""

    iterations: int
    log_likelihood: float
    converged: bool


def _joined(rows: list[Any]) -> Symbols:
    kinds = set(map(type, rows))
    if str in kinds:
        raise TypeError("a sequence must hold symbol numbers, not characters")
    if kinds <= {list, tuple}:
        # Several times quicker than NumPy, where every symbol fits a byte.
        with contextlib.suppress(TypeError, ValueError):
            return np.frombuffer(b"".join(map(bytearray, rows)), np.uint8).astype(np.int32)
    # NumPy takes an empty list for floats.
    rows = [row for row in rows if len(row)]
    return integers(np.concatenate(rows) if rows else [], "a sequence")


class _Packed:
    """A `hmmeda_sequences` and the arrays that it points into."""

    def __init__(self, sequences: Any, weights: ArrayLike | None) -> None:
        if hasattr(sequences, "__array__"):  # A DataFrame would iterate over its column names.
            sequences = np.asarray(sequences)
        if isinstance(sequences, np.ndarray) and sequences.dtype != object:
            self.symbols = integers(sequences, "sequences", dimensions=2)
            self.lengths = np.full(len(sequences), sequences.shape[1], dtype=np.int32)
        else:
            rows = list(sequences)
            try:
                self.lengths = np.fromiter(map(len, rows), np.int32, len(rows))
            except TypeError:
                raise TypeError("expected a list of sequences; pass one as [sequence]") from None
            self.symbols = _joined(rows)
        count = len(self.lengths)
        self.weights = None if weights is None else reals(weights, count, "sequence")
        self.native = _native.Sequences(
            self.symbols.ctypes.data,
            self.lengths.ctypes.data,
            None if self.weights is None else self.weights.ctypes.data,
            count,
        )


class HMM:
    """A hidden Markov model over the symbols 0 to `symbols` - 1, with random parameters at first.

    `initial`, `transitions` and `emissions` are read-only copies: assign a whole array to change
    one. `seed` draws the parameters and the samples. `report` tells how the last fit ended.
    Sequences are a 2-D array with one a row, or a list of sequences of any lengths.
    """

    def __init__(self, states: int, symbols: int, seed: int | None = None) -> None:
        self.seed = secrets.randbits(53) if seed is None else whole(seed, "seed", 2**53 - 1)
        self.report: FitReport | None = None
        self._size = whole(states, "states"), whole(symbols, "symbols")
        self._lock = threading.Lock()
        self._handle = Handle(library.hmm_free)
        library.hmm_create(*self._size, self.seed, byref(self._handle))

    @classmethod
    def _copy_of(cls, address: int) -> "HMM":
        model = cls(library.hmm_states(address), library.hmm_symbols(address))
        arrays = [np.empty(model._shape(name)) for name in _PARAMETERS]
        pointers = [array.ctypes.data for array in arrays]
        library.hmm_get(address, *pointers)
        library.hmm_set(model._handle, *pointers)
        return model

    @property
    def states(self) -> int:
        """The number of hidden states."""
        return self._size[0]

    @property
    def symbols(self) -> int:
        """The number of symbols."""
        return self._size[1]

    @property
    def initial(self) -> Probabilities:
        """The chance of starting in each state."""
        return self._get("initial")

    @initial.setter
    def initial(self, value: ArrayLike) -> None:
        self._set("initial", value)

    @property
    def transitions(self) -> Probabilities:
        """The chance of going from a row's state to a column's."""
        return self._get("transitions")

    @transitions.setter
    def transitions(self, value: ArrayLike) -> None:
        self._set("transitions", value)

    @property
    def emissions(self) -> Probabilities:
        """The chance that a row's state emits a column's symbol."""
        return self._get("emissions")

    @emissions.setter
    def emissions(self, value: ArrayLike) -> None:
        self._set("emissions", value)

    def _shape(self, name: str) -> tuple[int, ...]:
        columns = {"initial": (), "transitions": (self.states,), "emissions": (self.symbols,)}
        return (self.states, *columns[name])

    def _pass(self, function: Callable[..., None], name: str, array: Probabilities) -> None:
        with self._lock:
            function(self._handle, *(array.ctypes.data if n == name else None for n in _PARAMETERS))

    def _get(self, name: str) -> Probabilities:
        array = np.empty(self._shape(name))
        self._pass(library.hmm_get, name, array)
        array.flags.writeable = False
        return array

    def _set(self, name: str, value: ArrayLike) -> None:
        array = np.asarray(value)
        if array.dtype.kind not in "fiub":
            raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
        if array.shape != self._shape(name):
            raise ArgumentError(f"{name} must have shape {self._shape(name)}, not {array.shape}")
        self._pass(library.hmm_set, name, np.ascontiguousarray(array, dtype=np.float64))

    def fit(
        self,
        sequences: Sequences,
        iterations: int = 500,
        tolerance: float = 1e-4,
        *,
        weights: ArrayLike | None = None,
        threads: int = 1,
    ) -> "HMM":
        """Runs Baum-Welch from the current parameters, and returns the model.

        It stops when an iteration gains less than `tolerance` times the log-likelihood; with 0,
        after exactly `iterations`. The result does not depend on `threads`; 0 is every CPU.
        """
        packed, cancel, report = _Packed(sequences, weights), ctypes.c_bool(), _native.FitReport()
        iterations, threads = whole(iterations, "iterations"), whole(threads, "threads")
        settings = _native.FitSettings(iterations, tolerance, threads, ctypes.addressof(cancel))

        def work() -> None:
            with self._lock:
                library.hmm_fit(self._handle, byref(packed.native), byref(settings), byref(report))

        if iterations * packed.symbols.size * max(self.states, 8) ** 2 < _BRIEF_FIT:
            work()
        else:
            interruptibly(lambda: setattr(cancel, "value", True), work)
        self.report = FitReport(report.iterations, report.log_likelihood, report.converged)
        return self

    def log_likelihood(self, sequences: Sequences, weights: ArrayLike | None = None) -> float:
        """The natural logarithm of the chance of all the sequences."""
        packed, total = _Packed(sequences, weights), ctypes.c_double()
        with self._lock:
            library.hmm_log_likelihood(self._handle, byref(packed.native), None, byref(total))
        return total.value

    def log_likelihoods(self, sequences: Sequences) -> NDArray[np.float64]:
        """The same for each sequence: minus infinity for an impossible one."""
        packed = _Packed(sequences, None)
        each = np.empty(len(packed.lengths))
        with self._lock:
            library.hmm_log_likelihood(self._handle, byref(packed.native), each.ctypes.data, None)
        return each

    def decode(self, sequence: ArrayLike) -> NDArray[np.intp]:
        """The likeliest path of states (Viterbi)."""
        symbols = integers(sequence, "the sequence")
        path = np.empty_like(symbols)
        with self._lock:
            library.hmm_decode(self._handle, symbols.ctypes.data, len(path), path.ctypes.data, None)
        return path.astype(np.intp)

    def sample(
        self, count: int, length: int, *, mutation: float = 0.0, distinct: bool = False
    ) -> NDArray[np.intp]:
        """Draws `count` sequences, one a row.

        `mutation` is the chance that a symbol is drawn uniformly instead. With `distinct`, no
        symbol occurs twice in a sequence.
        """
        shape = whole(count, "count"), whole(length, "length")
        settings = _native.SampleSettings(*shape, mutation, distinct)
        symbols = np.empty(shape, dtype=np.int32)
        with self._lock:
            library.hmm_sample(self._handle, byref(settings), symbols.ctypes.data)
        return symbols.astype(np.intp)

    def __repr__(self) -> str:
        return f"HMM(states={self.states}, symbols={self.symbols}, seed={self.seed})"

    def __reduce__(self) -> Any:
        state = {name: getattr(self, name) for name in (*_PARAMETERS, "report")}
        return type(self), (*self._size, self.seed), (None, state)
