"""Exceptions, Ctrl-C, other threads and fork."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import hmmeda
import numpy as np
import pytest
from objectives import Recorder, displacement, outcome

SPACE = hmmeda.Permutation(12)
SETTINGS = {"evaluations": 200, "seed": 1}


def failing_at(call, error):
    def objective(order):
        if len(recorder.seen) == call:
            raise error
        return displacement(order)

    recorder = Recorder(objective)
    return recorder


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt, StopIteration, TypeError])
@pytest.mark.parametrize("call", [3, 45])
def test_an_exception_carries_the_best_so_far(kind, call):
    error = kind("mine")
    recorder = failing_at(call, error)
    with pytest.raises(kind) as caught:
        hmmeda.minimize(recorder, SPACE, **SETTINGS)
    assert caught.value is error
    assert (error.result.evaluations, error.result.stop) == (call - 1, "interrupted")
    assert error.result.value == min(map(displacement, recorder.seen[:-1]))


def test_an_exception_before_any_value_carries_none():
    with pytest.raises(KeyError) as caught:
        hmmeda.minimize(failing_at(1, KeyError()), SPACE, **SETTINGS)
    assert caught.value.result is None


def test_the_journal_is_whole_after_an_exception(tmp_path):
    options = SETTINGS | {"journal": tmp_path / "log", "objective_id": "d"}
    with pytest.raises(KeyError) as kept_alive:
        hmmeda.minimize(failing_at(45, KeyError()), SPACE, **options)
    recorder = Recorder()
    resumed = hmmeda.minimize(recorder, SPACE, **options)
    assert (kept_alive.value.result.evaluations, resumed.replayed) == (44, 44)
    assert len(recorder.seen) == 200 - 44
    assert outcome(resumed) == outcome(hmmeda.minimize(displacement, SPACE, **SETTINGS))


@pytest.mark.parametrize("hook", ["feasible", "callback"])
def test_an_exception_in_a_hook_reaches_the_caller(hook):
    calls = iter([hook == "feasible"] * 15)
    with pytest.raises(StopIteration) as caught:
        hmmeda.minimize(displacement, SPACE, **SETTINGS, batch=4, **{hook: lambda _: next(calls)})
    assert caught.value.result.evaluations > 0


CTRL_C = """
import os, signal, sys, threading, time, hmmeda, numpy as np
signal.signal(signal.SIGINT, signal.default_int_handler)
space, backwards = hmmeda.Permutation(200), list(range(199, -1, -1))
hanging = dict(target=-1, known=[(range(200), 0)], start=[backwards])
endless_training = dict(algorithm="hmm-eda", iterations=10**6, tolerance=0)
def press():
    os.killpg(0, signal.SIGINT)
def soon():
    threading.Timer(0.2, press).start()
def hang(x):
    if list(x) == backwards:
        press()
    time.sleep(1000)
try:
    {call}
except KeyboardInterrupt as error:
    print(getattr(error, "result", None) is not None)
"""


@pytest.mark.parametrize(
    "call",
    [
        "soon(); hmmeda.minimize(lambda x: x[0], space, target=-1)",
        "soon(); hmmeda.minimize(lambda x: x[0], space, target=-1, feasible=len)",
        "soon(); hmmeda.load(sys.argv[1]).solve(target=-1, count_repeats=True)",
        "soon(); hmmeda.HMM(32, 9).fit(np.ones((99, 99), int), 10**9, 0)",
        "soon(); hmmeda.minimize(sum, space, target=-1, **endless_training)",
        "hmmeda.minimize(hang, space, **hanging)",
        "hmmeda.minimize(hang, space, **hanging, workers=2)",
    ],
)
def test_ctrl_c_ends_a_call_that_would_never_end(call, demo):
    done = subprocess.run(
        [sys.executable, "-c", CTRL_C.format(call=call), demo],
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=120,
        check=True,
    )
    assert done.stdout.strip() == str("HMM" not in call)
    # A worker that is still starting may complain.
    assert "workers" in call or not done.stderr


def test_workers_do_not_outlive_a_killed_search():
    """They hold the output open, so it ends only when they do."""
    kill = "lambda _: os.kill(parent, 9) or time.sleep(1000)"
    program = "import hmmeda, os, time; parent = os.getpid(); "
    program += f"hmmeda.minimize({kill}, hmmeda.Bits(9), evaluations=1, workers=2)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.returncode == -signal.SIGKILL


def test_other_threads_run_during_a_long_call():
    """Only this thread can end the fit, so it must get to run."""
    model, sequences = hmmeda.HMM(32, 9, seed=1), np.ones((99, 99), int)
    main = threading.main_thread().ident
    handler = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Timer(0.1, signal.pthread_kill, (main, signal.SIGUSR1)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(sequences, 10**9, 0)
    finally:
        signal.signal(signal.SIGUSR1, handler)
    assert model.log_likelihood(sequences) == pytest.approx(0, abs=0.1)


def test_searches_run_in_threads_side_by_side():
    def search(_):
        return outcome(hmmeda.minimize(displacement, SPACE, feasible=lambda x: x[0], **SETTINGS))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(search, range(4))) == [search(0)] * 4


FORK = """
import os, hmmeda, numpy as np
sequences = np.random.default_rng(1).integers(20, size=(400, 50))
optimizer = hmmeda.Optimizer(hmmeda.Permutation(30), algorithm="hmm-eda", threads=2, seed=1)
def work():
    for _ in range(2):
        batch = optimizer.ask()
        optimizer.tell(batch, [x[0] for x in batch])
    model = hmmeda.HMM(16, 20, seed=1).fit(sequences, 3, threads=2)
    return np.sum(batch * np.arange(30)), model.log_likelihood(sequences)
work()
child = os.fork()
if child:
    assert os.waitpid(child, 0)[1] == 0
print(*work())
optimizer.close()
"""


def test_a_forked_child_goes_on_where_its_parent_was():
    output = subprocess.check_output([sys.executable, "-c", FORK], timeout=120)
    child, parent = output.splitlines()
    assert child == parent
