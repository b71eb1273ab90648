"""The driver that evaluates on an executor, and the local processes of `workers`."""

import contextlib
import functools
import os
import queue
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any

from ._convert import reals
from ._native import library
from ._search import Search
from ._serial import Objective
from ._watch import Watch

_POLL_SECONDS = 0.1
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Pool:
    """Where tasks go, and those whose values are awaited, each with its places in the batch."""

    def __init__(self, submit: Callable[[Any], Future[Any]]) -> None:
        self.submit = submit
        self.awaited: dict[Future[Any], range] = {}


def drive(search: Search, pool: Pool, parts: int | None, watch: Watch) -> None:
    """A task is one candidate or, for a vectorized objective, one of a batch's `parts`."""

    def record(task: Future[Any]) -> None:
        places = pool.awaited.pop(task)
        values = task.result() if parts else [task.result()]
        search.tell_array(reals(values, len(places)), places.start)

    try:
        _run_batches(search, pool, parts, watch, record)
    finally:
        # Values that are in hand were paid for, whatever ended the search.
        for task in [task for task in pool.awaited if task.done()]:
            with contextlib.suppress(BaseException):
                record(task)


def _run_batches(
    search: Search, pool: Pool, parts: int | None, watch: Watch, record: Callable[[Any], None]
) -> None:
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()

    def submit(places: range) -> None:
        task = pool.submit(solutions[places.start : places.stop] if parts else solutions[places[0]])
        pool.awaited[task] = places
        task.add_done_callback(finished.put)

    while len(solutions := search.next()):
        size = -(-search.count // parts) if parts else 1
        for first in range(0, search.count, size):
            submit(range(first, min(first + size, search.count)))
        while pool.awaited:
            if finished.empty() and search.done():
                return
            try:
                task = finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if _was_dropped_by_dask(task):
                submit(pool.awaited.pop(task))
                continue
            record(task)
            watch.after_value()
        watch.after_batch()


def _was_dropped_by_dask(task: Future[Any]) -> bool:
    """If a worker dies as its value is fetched, Dask's executor takes the value for an exception's
    three parts, and fails at that."""
    error = task.exception()
    if error is None or not (frames := traceback.extract_tb(error.__traceback__)):
        return False
    mistaken = any(word in str(error) for word in ("unpack", "with_traceback"))
    return mistaken and frames[-1].name == "_cascade_future"


@contextlib.contextmanager
def on_executor(executor: Any, objective: Objective) -> Iterator[Pool]:
    """Submits to any `concurrent.futures` executor, or to a Dask client."""
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    if not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    # Dask would merge equal calls, and so take a noisy objective's replicates for one.
    keywords = {"pure": False} if type(executor).__module__.startswith("distributed.") else {}
    pool = Pool(functools.partial(executor.submit, objective, **keywords))
    try:
        yield pool
    finally:
        for task in pool.awaited:
            task.cancel()


@contextlib.contextmanager
def on_processes(workers: int, objective: Objective) -> Iterator[Pool]:
    """Submits to new processes, which receive the objective once and end with the search."""
    import cloudpickle
    import loky

    threads = str(max(1, library.cpu_count() // workers))
    executor = loky.ProcessPoolExecutor(
        workers,
        initializer=_start_worker,
        initargs=(cloudpickle.dumps(objective), os.getpid()),
        env={name: os.environ.get(name, threads) for name in _THREAD_LIMITS},
    )
    pool = Pool(functools.partial(executor.submit, _evaluate))
    try:
        yield pool
    finally:
        # No task is cancelled first: loky would then fail to kill its workers, and hang at exit.
        # Idle workers end in good order, and so flush what the objective printed.
        executor.shutdown(kill_workers=bool(pool.awaited))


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
    import cloudpickle

    # Unpickled here, since an initializer's exception would reach the caller without its cause.
    if "objective" not in _worker:
        _worker["objective"] = cloudpickle.loads(_worker["pickled"])
    try:
        return _worker["objective"](argument)
    except Exception as error:
        # One that the parent cannot unpickle would break the pool, and lose its message.
        try:
            cloudpickle.loads(cloudpickle.dumps(error))
        except Exception:
            raise RuntimeError(f"the objective raised {type(error).__name__}: {error}") from error
        raise
