"""How a caller follows a search: a bar, a callback, and the best so far on an exception."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from ._search import Search
from .result import Result

Callback = Callable[[Result], Any]
_REDRAW_SECONDS = 0.1


class Watch:
    """The progress bar and the callback of one search."""

    def __init__(self, search: Search, progress: bool, callback: Callback | None) -> None:
        if callback is not None and not callable(callback):
            raise TypeError(f"callback must be a function, not {callback!r}")
        self.active = bool(progress) or callback is not None
        self._search, self._callback = search, callback
        self._bar: Any = None
        self._next_redraw = 0.0
        if progress:
            from tqdm.auto import tqdm

            state = search.state()
            self._bar = tqdm(total=state.budget or None, initial=state.evaluations, unit=" evals")

    def after_value(self) -> None:
        """Redraws the bar, if that is due."""
        if self._bar is not None and time.monotonic() >= self._next_redraw:
            self._redraw()

    def after_batch(self) -> None:
        """Also calls the callback, which ends the search by returning a true value."""
        self.after_value()
        if self._callback is not None and (best := self._search.best()) and self._callback(best):
            self._search.interrupt()

    def close(self) -> None:
        """Leaves the bar at its last state."""
        if self._bar is not None:
            self._redraw()
            self._bar.close()

    def _redraw(self) -> None:
        state = self._search.state()
        if state.solution:
            self._bar.set_postfix_str(f"best {state.value:.10g}", refresh=False)
        self._bar.update(state.evaluations - self._bar.n)
        self._next_redraw = time.monotonic() + _REDRAW_SECONDS


def _attach(error: BaseException, best: Result | None) -> None:
    # An exception of the user's own may have a `result` that means something else.
    if not isinstance(getattr(error, "result", None), Result | None):
        return
    with contextlib.suppress(AttributeError):
        error.result = best  # type: ignore[attr-defined]
        if best and hasattr(error, "add_note"):
            error.add_note(
                f"The best value in {best.evaluations:,} evaluations was {best.value:.15g}. "
                "This exception's `result` holds it."
            )


@contextlib.contextmanager
def watching(search: Search, progress: bool, callback: Callback | None) -> Iterator[Watch]:
    """Surrounds a whole search, and then frees it, which releases its journal."""
    with contextlib.closing(search.handle):
        try:
            with contextlib.closing(Watch(search, progress, callback)) as watch:
                yield watch
        except BaseException as error:
            search.interrupt()
            _attach(error, search.best())
            raise
