"""Local processes, executors, and clusters on the loopback interface."""

import functools
import itertools
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor

import hmmeda
import pytest
from objectives import die_once, displacement, displacements, noise, outcome, unpunctual

SPACE = hmmeda.Permutation(12)
SETTINGS = {"evaluations": 120, "seed": 1}


def search(objective, **options):
    return hmmeda.minimize(objective, SPACE, **SETTINGS | options)


@pytest.fixture(scope="module")
def expected():
    return outcome(search(displacement))


def test_workers_take_closures_and_end_with_the_search(expected, tmp_path):
    result = search(lambda x: (tmp_path / str(os.getpid())).touch() or unpunctual(x), workers=2)
    assert outcome(result) == expected
    workers = {int(path.name) for path in tmp_path.iterdir()}
    assert workers
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_an_exception_in_a_worker_reaches_the_caller_and_ends_the_others():
    def objective(order):
        return time.sleep(1000) if order[0] != 11 or order[1] != 10 else 1 / 0

    before = set(multiprocessing.active_children())
    options = {"known": [(range(12), 7)], "start": [range(11, -1, -1)], "batch": 50}
    with pytest.raises(ZeroDivisionError) as caught:
        search(objective, workers=2, **options)
    assert caught.value.result.value == 7
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_worker_ends_the_search_and_the_journal_resumes_it(expected, tmp_path):
    options = {"journal": tmp_path / "log", "objective_id": "d"}
    with pytest.raises(BrokenExecutor) as caught:
        search(functools.partial(die_once, tmp_path), workers=2, **options)
    resumed = search(displacement, **options)
    assert resumed.replayed == caught.value.result.evaluations > 0
    assert outcome(resumed) == expected


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_threads_give_the_same_result(expected, threads):
    with ThreadPoolExecutor(threads) as executor:
        assert outcome(search(unpunctual, executor=executor)) == expected
        parts = search(displacements, executor=executor, vectorized=True, workers=min(threads, 8))
        assert outcome(parts) == expected


def test_many_workers_all_get_work():
    everyone = threading.Barrier(20, timeout=60)
    with ThreadPoolExecutor(20) as executor:
        assert search(lambda _: everyone.wait(), executor=executor, workers=20).batch >= 20


def test_time_runs_out_while_an_evaluation_hangs():
    release = threading.Event()
    with ThreadPoolExecutor(2) as executor:
        options = {"executor": executor, "start": [range(12)], "seconds": 0.1}
        result = search(lambda x: displacement(x) and release.wait(), **options)
        release.set()
    assert (result.stop, result.evaluations) == ("seconds", 1)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_forked_workers_do_not_keep_the_journal_locked(expected, tmp_path):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as executor:
        options = {"executor": executor, "journal": tmp_path / "log", "objective_id": "d"}
        assert outcome(search(unpunctual, **options)) == expected
        assert search(unpunctual, **options).replayed == 120


@pytest.fixture(scope="module")
def dask_client(tmp_path_factory, worker_environment):
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("dask")
    common = [
        "--scheduler-file",
        folder / "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--no-nanny", "--nthreads", "1"]
    # The scheduler may try this long to fetch a value from the killed worker; by default, 30 s.
    environment = worker_environment | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "5s"}
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *common], cwd=folder, env=environment
        )
        for words in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=common[1], timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_same_result(expected, dask_client):
    assert outcome(search(lambda x: unpunctual(x), executor=dask_client)) == expected


def test_dask_evaluates_every_replicate(dask_client, tmp_path):
    options = {"executor": dask_client.get_executor(), "evaluations": 16, "noisy": True}
    journal = {"journal": tmp_path / "log", "objective_id": "noise"}
    hmmeda.minimize(noise, hmmeda.Permutation(1), **options, **journal)
    rows = [line.split("\t") for line in journal["journal"].read_text().splitlines()]
    assert len({row[2] for row in rows if row[0] == "evaluated"}) == 16


def test_a_dask_worker_killed_in_mid_run_changes_nothing(expected, dask_client, tmp_path):
    result = search(functools.partial(die_once, tmp_path), executor=dask_client.get_executor())
    assert len(dask_client.nthreads()) == 1
    assert outcome(result) == expected


@pytest.mark.parametrize("dropped", [1.0, [1.0, 2.0], [1.0, 2.0, 3.0]])
def test_a_value_that_dask_drops_with_its_worker_is_asked_for_again(expected, dropped):
    """Dask's own failure is a rare race, so this stands in for its code."""
    calls = itertools.count()

    def _cascade_future(order):
        if next(calls) == 20:
            _, error, frames = dropped
            raise error.with_traceback(frames)
        return displacement(order)

    with ThreadPoolExecutor(2) as executor:
        assert outcome(search(_cascade_future, executor=executor)) == expected


MPI = f"""
import json, hmmeda, objectives
from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor

def on_a_worker(order):
    assert MPI.COMM_WORLD.rank > 0
    return objectives.unpunctual(order)

if __name__ == "__main__":
    with MPIPoolExecutor() as executor:
        result = hmmeda.minimize(on_a_worker, hmmeda.{SPACE}, executor=executor, **{SETTINGS})
    print(json.dumps(objectives.outcome(result)))
"""
# Open MPI's settings for a small machine, any user, and shared memory alone. Others ignore them.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@pytest.mark.skipif(not shutil.which("mpiexec"), reason="no mpiexec")
def test_mpi_gives_the_same_result(expected, tmp_path, worker_environment):
    pytest.importorskip("mpi4py")
    script = tmp_path / "search.py"
    script.write_text(MPI)
    words = ["mpiexec", "-n", "3", sys.executable, "-m", "mpi4py.futures", script]
    output = subprocess.check_output(words, env=worker_environment | OPEN_MPI, timeout=120)
    assert json.loads(output) == expected


def test_values_in_hand_are_kept_when_a_task_raises():
    class Prompt(ThreadPoolExecutor):
        def submit(self, *arguments):
            task = super().submit(*arguments)
            task.exception()
            return task

    starts = [[*range(first, 12), *range(first)] for first in range(5)]
    with Prompt() as executor, pytest.raises(ZeroDivisionError) as caught:
        search(lambda order: 1 / int(order[0]), executor=executor, start=starts)
    assert (caught.value.result.evaluations, caught.value.result.value) == (4, 1 / 4)


def test_an_exception_that_does_not_unpickle_keeps_its_message():
    class SolverError(Exception):
        def __init__(self, code, text):
            super().__init__(f"{text} ({code})")

    def objective(_):
        raise SolverError(7, "no licence")

    with pytest.raises(RuntimeError, match="SolverError: no licence"):
        search(objective, workers=2)
