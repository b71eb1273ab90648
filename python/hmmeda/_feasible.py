"""A Python function as the library's `feasible` predicate."""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

from . import _native
from ._convert import view
from ._native import Handle, library
from .spaces import Space


class Predicate:
    """ctypes prints and drops an exception that a callback raises. This one keeps the exception,
    ends the search, and raises it once the library has returned."""

    def __init__(self, feasible: Callable[[Any], Any], space: Space, optimizer: Handle) -> None:
        if not callable(feasible):
            raise TypeError(f"feasible must be a function, not {feasible!r}")
        raised: list[BaseException] = []

        def keep(error: BaseException) -> None:
            raised.append(error)
            if optimizer:
                library.optimizer_interrupt(optimizer)

        def callback(symbols: int, length: int, _: int) -> bool:
            try:
                solution = space._decode(view(symbols or 0, np.int32, length))
                return not raised and bool(feasible(solution))
            except BaseException as error:
                keep(error)
                return False

        # Closures, not methods: a cycle through `self` would keep the journal locked.
        self._raised, self._keep = raised, keep
        self.pointer = _native.Predicate(callback)
        self.in_call = False

    def guard(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls a function of the library that may call the predicate."""
        handler = signal.getsignal(signal.SIGINT)
        catching = callable(handler) and threading.current_thread() is threading.main_thread()

        # Ctrl-C would be raised on entry to the callback, ahead of its `try`.
        def deferred(number: int, frame: FrameType | None) -> None:
            try:
                handler(number, frame)  # type: ignore[misc, operator]
            except BaseException as error:
                self._keep(error)

        if catching:
            signal.signal(signal.SIGINT, deferred)
        self.in_call = True
        try:
            return function(*arguments)
        finally:
            self.in_call = False
            if catching:
                signal.signal(signal.SIGINT, handler)
            if self._raised:
                del self._raised[1:]
                raise self._raised.pop() from None
