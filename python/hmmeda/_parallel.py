"""The driver that evaluates on an executor, and the local processes of `workers`."""

import contextlib
import functools
import os
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

from ._convert import reals
from ._native import library
from ._search import Search
from ._serial import Objective
from ._watch import Watch

Submit = Callable[[Any], "Future[Any]"]
_POLL_SECONDS = 0.1
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def drive(search: Search, submit: Submit, parts: int | None, watch: Watch) -> None:
    """A task is one candidate or, for a vectorized objective, one of a batch's `parts`."""
    while len(solutions := search.next()):
        size = -(-search.count // parts) if parts else 1
        tasks: dict[Future[Any], int] = {}
        finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
        try:
            for first in range(0, search.count, size):
                task = submit(solutions[first : first + size] if parts else solutions[first])
                tasks[task] = first
                task.add_done_callback(finished.put)
            while tasks and not (finished.empty() and search.done()):
                try:
                    task = finished.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                first = tasks.pop(task)
                values = task.result() if parts else [task.result()]
                search.tell_array(reals(values, min(size, search.count - first)), first)
                watch.after_value()
        finally:
            for task in tasks:
                task.cancel()
        watch.after_batch()


def on_executor(executor: Any, objective: Objective) -> Submit:
    """Submits to any `concurrent.futures` executor, or to a Dask client."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    if not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    # Dask would merge equal calls, and so take a noisy objective's replicates for one.
    is_dask = type(executor).__module__.startswith("distributed.")
    return functools.partial(executor.submit, objective, **({"pure": False} if is_dask else {}))


@contextlib.contextmanager
def on_processes(workers: int, objective: Objective) -> Iterator[Submit]:
    """Submits to new processes, which receive the objective once and end with the search."""
    import cloudpickle
    import loky

    threads = str(max(1, library.cpu_count() // workers))
    pool = loky.ProcessPoolExecutor(
        workers,
        initializer=_start_worker,
        initargs=(cloudpickle.dumps(objective), os.getpid()),
        env={name: os.environ.get(name, threads) for name in _THREAD_LIMITS},
    )
    unfinished: set[Future[Any]] = set()

    def submit(argument: Any) -> Future[Any]:
        task: Future[Any] = pool.submit(_evaluate, argument)
        unfinished.add(task)
        task.add_done_callback(unfinished.discard)
        return task

    try:
        yield submit
    finally:
        # Idle workers end in good order, and so flush what the objective printed.
        pool.shutdown(kill_workers=bool(unfinished))


_worker: dict[str, Any] = {}


def _start_worker(pickled_objective: bytes, parent: int) -> None:
    _worker["pickled"] = pickled_objective
    # Ctrl-C is the parent's to handle. SIG_IGN would pass on to programs that the objective runs.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def _evaluate(argument: Any) -> Any:
    # Unpickled here, since an initializer's exception would reach the caller without its cause.
    if "objective" not in _worker:
        import cloudpickle

        _worker["objective"] = cloudpickle.loads(_worker["pickled"])
    return _worker["objective"](argument)
