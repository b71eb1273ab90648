"""Ctrl-C during a long call into the library."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any


def interruptibly(cancel: Callable[[], Any], function: Callable[..., Any], *arguments: Any) -> Any:
    """Python sees no signal while it is in the library, so another thread makes the call."""
    outcome: Future[Any] = Future()

    def call() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(function(*arguments))
            except BaseException as error:
                outcome.set_exception(error)

    try:
        threading.Thread(target=call).start()
        return outcome.result()
    finally:
        outcome.cancel()
        # The caller may free what the call uses, so even a second Ctrl-C must wait for it.
        while not outcome.done():
            with contextlib.suppress(KeyboardInterrupt):
                cancel()
                wait([outcome])
