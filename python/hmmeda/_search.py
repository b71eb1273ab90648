"""A `hmmeda_optimizer`, as the drivers and `Optimizer` use it.

`next` and `tell_values` run once a batch of 8, where a microsecond shows. They use the bare
functions, arguments that are built once, and arrays that stay in place.
"""

import contextlib
import ctypes
import dataclasses
import functools
import struct
from collections.abc import Callable, Mapping
from ctypes import byref, c_size_t, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._convert import view
from ._feasible import Predicate
from ._interrupt import interruptibly
from ._native import Handle, failure, library, text
from ._options import native_options
from .errors import ArgumentError
from .result import Improvement, Result
from .spaces import Space

_NO_VALUE = 10
# A model that learns from this many candidates and symbols at once may take noticeably long.
_LARGE_BATCH, _MANY_SYMBOLS = 100, 20_000
_IMPROVEMENT = struct.Struct("Qdd")
_ID_SIZE = ctypes.sizeof(ctypes.c_uint64)


class Search:
    """One search. Not for two threads at once.

    `native_space` is the same space under other names, where a journal must use those.
    """

    def __init__(
        self, space: Space, keywords: Mapping[str, Any], native_space: int | None = None
    ) -> None:
        if not isinstance(space, Space):
            kinds = "Permutation, Subset, Sequence, Choices or Bits"
            raise TypeError(f"the space must be a {kinds}, not {type(space).__name__}")
        self.space = space
        self.handle = Handle(library.optimizer_free)
        keywords = dict(keywords)
        feasible = keywords.pop("feasible", None)
        options = native_options(space, keywords)
        self.predicate = None if feasible is None else Predicate(feasible, space, self.handle)
        if self.predicate:
            library.options_set_feasible(options, self.predicate.pointer, None)
        create = self._guarded(library.optimizer_create)
        create(native_space or space._handle, options, byref(self.handle))

        info = space._describe()
        self.length: int = info.max_length
        self.ragged: bool = info.min_length != info.max_length
        self._batch, self._error = _native.Batch(), _native.Error()
        self._ask, self._next, self._pending = (
            self._guarded(library.bare(f"optimizer_{name}")) for name in ("ask", "next", "pending")
        )
        self._plain_next = self._next
        self._tell = library.bare("optimizer_tell")
        self._batch_pointer, self._error_pointer = byref(self._batch), byref(self._error)
        self._layout = b""
        self.count: int = 0
        self._history: tuple[bytes, list[Improvement]] = b"", []
        self._reserve(0)

    def _guarded(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return functools.partial(self.predicate.guard, function) if self.predicate else function

    def _cancellable(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Lets Ctrl-C end a call that may be long. A predicate stays in the caller's thread."""
        cancel = functools.partial(library.optimizer_interrupt, self.handle)
        return function if self.predicate else functools.partial(interruptibly, cancel, function)

    def _reserve(self, count: int) -> None:
        room = (ctypes.c_double * count)()
        self._values_pointer = byref(room)
        self.values: Any = memoryview(room).cast("B").cast("d") if count else []

    def _look_at_batch(self) -> None:
        batch = self._batch
        count = self.count = batch.count
        self._symbols = view(batch.symbols or 0, np.int32, count, batch.stride)[:, : self.length]
        self._lengths = view(batch.lengths or 0, np.int32, count)
        self._ids_address = batch.ids or 0
        self._ids, self._count = c_void_p(batch.ids), c_size_t(count)
        if len(self.values) < count:
            self._reserve(count)
            if count >= _LARGE_BATCH and count * self.length >= _MANY_SYMBOLS:
                self._next = self._cancellable(self._plain_next)

    def _candidates(self, status: int) -> Any:
        if status:
            raise failure(status, self._error)
        if (layout := bytes(self._batch)) != self._layout:
            self._look_at_batch()
            self._layout = layout
        return self._decoded()

    def _decoded(self) -> Any:
        if not self.ragged:
            return self.space._decode(self._symbols)
        decode, rows = self.space._decode, zip(self._symbols, self._lengths.tolist(), strict=True)
        return [decode(row[:length]) for row, length in rows]

    def next(self) -> Any:
        """The `count` candidates to evaluate now: a list, or an array with one a row."""
        return self._candidates(self._next(self.handle, self._batch_pointer, self._error_pointer))

    def ask(self, count: int) -> Any:
        """New candidates; for a count of 0, a batch of the search's own size."""
        status = self._ask(self.handle, c_size_t(count), self._batch_pointer, self._error_pointer)
        return self._candidates(status)

    def pending(self) -> Any:
        """The candidates that await their values."""
        status = self._pending(self.handle, self._batch_pointer, self._error_pointer)
        return self._candidates(status)

    def tell_values(self, count: int, first: int = 0) -> None:
        """Records the first `count` of `values`, for the last batch's candidates from `first`."""
        ids = c_void_p(self._ids_address + first * _ID_SIZE) if first else self._ids
        size = self._count if count == self.count else c_size_t(count)
        if status := self._tell(self.handle, ids, self._values_pointer, size, self._error_pointer):
            raise failure(status, self._error)

    def tell_array(self, values: NDArray[np.float64], first: int = 0) -> None:
        """Records values for the last batch's candidates from `first`."""
        self.values[: len(values)] = values.data
        self.tell_values(len(values), first)

    def _is_last_batch(self, solutions: list[Any]) -> bool:
        """The usual case, which is quicker to see than which candidates they are."""
        # After an ask that raised, the arrays are of an earlier batch and may be gone.
        if not solutions or len(solutions) != self.count or bytes(self._batch) != self._layout:
            return False
        last = self._decoded()
        try:
            if isinstance(last, list):
                return not isinstance(last[0], np.ndarray) and solutions == last
            told = np.array(solutions)
        except ValueError:  # NumPy's, for arrays among the items or unequal lengths
            return False
        return (told.dtype, told.shape, told.tobytes()) == (last.dtype, last.shape, last.tobytes())

    def tell_solutions(self, solutions: list[Any], values: NDArray[np.float64]) -> None:
        """Records values for any pending candidates, which are recognised by their content."""
        if self._is_last_batch(solutions):
            # If they were told already, equal candidates of an earlier batch may be pending.
            with contextlib.suppress(ArgumentError):
                self.tell_array(values)
                return
        count = len(solutions)
        symbols, lengths = self.space._encode_all(solutions)
        symbols_and_lengths = symbols.ctypes.data, lengths.ctypes.data
        batch = _native.Batch(count, symbols.shape[1], *symbols_and_lengths)
        ids = (ctypes.c_uint64 * count)()
        library.optimizer_identify(self.handle, byref(batch), ids)
        library.optimizer_tell(self.handle, ids, values.tobytes(), count)

    def run(self, driver: Any, cancellable: bool) -> None:
        """Lets the library evaluate an objective of its own, until the driver pauses."""
        run = self._guarded(library.optimizer_run)
        (self._cancellable(run) if cancellable else run)(self.handle, byref(driver))

    def done(self) -> bool:
        """Whether a stopping rule has ended the search."""
        return bool(library.optimizer_done(self.handle))

    def interrupt(self) -> None:
        """Ends the search."""
        library.optimizer_interrupt(self.handle)

    def state(self) -> Any:
        """The library's `hmmeda_result`, with or without a solution."""
        state = _native.Result()
        status = library.bare("optimizer_result")(self.handle, byref(state), self._error_pointer)
        if status not in (0, _NO_VALUE):
            raise failure(status, self._error)
        return state

    def best(self) -> Result | None:
        """The result so far, if any evaluation has given a finite value."""
        state = self.state()
        if not state.solution:
            return None
        history = ctypes.string_at(state.history, state.history_length * _IMPROVEMENT.size)
        if history != self._history[0]:
            self._history = history, list(map(Improvement._make, _IMPROVEMENT.iter_unpack(history)))
        fields = {field.name: getattr(state, field.name) for field in dataclasses.fields(Result)}
        fields["solution"] = self.space._decode(view(state.solution, np.int32, state.length))
        fields["stop"] = text(library.stop_name(state.stop))
        fields["algorithm"] = text(state.algorithm)
        fields["history"] = list(self._history[1])
        return Result(**fields)

    def result(self) -> Result:
        """The result so far. Raises NoValueError without one."""
        if (best := self.best()) is None:
            raise failure(_NO_VALUE, self._error)
        return best
