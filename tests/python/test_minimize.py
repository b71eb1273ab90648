"""minimize and maximize in one process."""

import itertools
import math
import pickle
import random
import time

import hmmeda
import numpy as np
import pandas as pd
import pytest
from objectives import Recorder, displacement, displacements, outcome

SPACE = hmmeda.Permutation(12)
SPACES = {
    "permutation": SPACE,
    "subset": hmmeda.Subset(30, 6),
    "sequence": hmmeda.Sequence(5, (3, 9)),
    "choices": hmmeda.Bits(20),
}


def search(objective=displacement, space=SPACE, **options):
    return hmmeda.minimize(objective, space, **{"evaluations": 300, "seed": 1} | options)


def test_both_directions_find_the_optimum():
    low = search(evaluations=20_000, target=0)
    assert (low.value, low.stop, list(low.solution)) == (0, "target", list(range(12)))
    high = hmmeda.maximize(np.sum, hmmeda.Bits(30), evaluations=20_000, target=30, seed=1)
    assert high.value == 30


@pytest.mark.parametrize("algorithm", hmmeda.algorithms().values(), ids=lambda a: a.name)
def test_every_algorithm_takes_its_options(algorithm):
    defaults = {name: option.default for name, option in algorithm.options.items()}
    for kind in algorithm.spaces:
        recorder = Recorder()
        result = search(recorder, SPACES[kind], algorithm=algorithm.name, **defaults)
        assert result.algorithm == algorithm.name
        assert len(recorder.seen) == result.evaluations == 300
        assert result.value == min(map(displacement, recorder.seen))


def test_the_tables_describe_the_options():
    assert next(iter(hmmeda.algorithms())) == search().algorithm
    assert hmmeda.options()["count_repeats"][1:3] == ("flag", "false")
    assert hmmeda.options()["seed"].range == (0, 2**53 - 1)
    assert hmmeda.algorithms()["hmm-eda"].options["lambda_"].default == "750"


@pytest.mark.parametrize("space", SPACES.values(), ids=SPACES)
def test_every_driver_gives_one_result(space, tmp_path):
    expected = outcome(search(space=space))
    assert outcome(search(displacements, space, vectorized=True)) == expected
    assert outcome(search(space=space, callback=lambda _: None)) == expected
    assert outcome(search(space=space, journal=tmp_path / "log", objective_id="d")) == expected
    assert outcome(search(space=space, seed=2)) != expected


def test_vectorized_gets_whole_batches():
    recorder = Recorder(displacements)
    search(recorder, vectorized=True, batch=50)
    assert [block.shape for block in recorder.seen] == [(50, 12)] * 6


def test_an_objective_may_change_its_argument():
    def spoiler(order):
        value = displacement(order)
        order[:] = 0
        return value

    assert outcome(search(spoiler)) == outcome(search())


def test_start_and_known():
    recorder = Recorder()
    first = list(range(11, -1, -1))
    result = search(recorder, start=[first], known=[(range(12), -5.0)])
    assert list(recorder.seen[0]) == first
    assert (result.value, result.best_at, result.evaluations) == (-5, 0, 300)


def test_feasible_is_asked_first():
    recorder = Recorder()
    assert search(recorder, feasible=lambda x: x[0] > x[1]).evaluations == 300
    assert all(x[0] > x[1] for x in recorder.seen)


def test_failures_and_infeasible_solutions_are_counted():
    values = itertools.cycle([math.nan, math.inf, 1])
    result = search(lambda _: next(values))
    assert (result.failures, result.infeasible, result.value) == (100, 100, 1)
    recorder = Recorder(lambda _: math.nan)
    with pytest.raises(hmmeda.NoValueError, match="failed"):
        search(recorder, batch=100)
    assert len(recorder.seen) < 100


def test_noisy_reports_a_mean():
    noise = random.Random(1)
    result = search(lambda x: displacement(x) + noise.gauss(0, 1), noisy=True, evaluations=2000)
    assert result.samples > 1
    assert abs(result.value - displacement(result.solution)) < 5 * result.standard_error
    assert "±" in str(result)


def test_time_runs_out_within_a_batch():
    result = search(lambda _: time.sleep(0.01) or 0, evaluations=None, seconds=0.05, batch=1000)
    assert result.stop == "seconds"
    assert result.evaluations < 20


def test_a_callback_follows_and_ends_the_search():
    counts = []
    result = search(callback=lambda r: counts.append(r.evaluations) or len(counts) == 3, batch=10)
    assert (counts, result.stop, result.evaluations) == ([10, 20, 30], "interrupted", 30)


def test_progress_shows_a_bar(capsys):
    result = search(progress=True)
    captured = capsys.readouterr()
    assert "300/300" in captured.err
    assert f"best {result.value:g}" in captured.err
    assert not captured.out


def test_results_print_pickle_and_tabulate():
    result = search()
    assert str(result.solution.tolist()) in repr(result)
    assert pickle.loads(pickle.dumps(result)) == result != search(seed=2)
    history = pd.DataFrame(result.history)
    assert list(history) == ["evaluation", "value", "seconds"]
    assert history["value"].is_monotonic_decreasing
    assert list(history.iloc[-1, :2]) == [result.best_at, result.value]
    assert len(repr(search(space=hmmeda.Bits(5000), evaluations=5))) < 1500


def test_a_drawn_seed_repeats_the_search():
    first = search(seed=None)
    assert outcome(search(seed=first.seed)) == outcome(first)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"evaluations": None}, ValueError, "stopping rule"),
        ({"evaluations": None, "evalutions": 9}, TypeError, "evalutions"),
        ({"evaluations": -1}, ValueError, "-1"),
        ({"evaluations": 2.5}, ValueError, "2.5"),
        ({"evaluations": True}, ValueError, "evaluations"),
        ({"evaluations": [9]}, TypeError, "evaluations"),
        ({"budget": None}, TypeError, "budget"),
        ({"journal": True, "objective_id": "d"}, TypeError, "not a flag"),
        ({"objective": pd.DataFrame, "vectorized": True, "batch": 12}, ValueError, "shape"),
        ({"space": hmmeda.Subset(2, 2), "start": [[True, False]]}, TypeError, "mask"),
        ({"seed": 2**53}, ValueError, "seed"),
        ({"algorithm": "simplex"}, ValueError, "simplex"),
        ({"algorithm": "random", "states": 3}, ValueError, "states"),
        ({"maximize": True}, ValueError, "direction"),
        ({"workers": 0}, ValueError, "workers"),
        ({"executor": 4}, TypeError, "executor"),
        ({"journal": "a\0b"}, ValueError, "null"),
        ({"journal": "never-made"}, ValueError, "objective.id"),
        ({"start": [range(11)]}, ValueError, r"start\[0\]"),
        ({"start": range(12)}, ValueError, r"start\[0\]"),
        ({"known": [range(12)]}, TypeError, "pair"),
        ({"known": [(range(12), "1")]}, TypeError, "number"),
        ({"feasible": True}, TypeError, "function"),
        ({"callback": 1}, TypeError, "function"),
        ({"space": 12}, TypeError, "Permutation"),
        ({"objective": SPACE}, TypeError, "function"),
        ({"objective": lambda _: None}, TypeError, "math.nan"),
        ({"objective": lambda _: "1"}, TypeError, "number"),
        ({"objective": lambda _: (1.0,)}, TypeError, "number"),
        ({"objective": lambda x: x}, TypeError, "number"),
        ({"objective": lambda b: [0] * (len(b) - 1), "vectorized": True}, ValueError, "expected"),
        ({"objective": lambda b: b, "vectorized": True}, ValueError, "shape"),
        ({"objective": lambda _: 0.0, "vectorized": True}, TypeError, "list"),
    ],
)
def test_misuse_raises(options, error, message):
    with pytest.raises(error, match=message):
        search(**options)


def test_a_repeated_search_gives_an_equal_result():
    points = hmmeda.Permutation(np.random.default_rng(1).random((6, 2)))
    one, two, other = (
        hmmeda.minimize(lambda path: path[0][0], points, evaluations=20, seed=seed)
        for seed in (1, 1, 2)
    )
    assert one == pickle.loads(pickle.dumps(two)) != other


def test_a_result_prints_the_digits_beside_a_large_offset():
    exact = hmmeda.minimize(lambda bits: 1e15 + 1 + bits.sum(), hmmeda.Bits(2), evaluations=4)
    assert "1000000000000001\n" in repr(exact)
    noisy = hmmeda.minimize(lambda _: 12345678 + random.random(), SPACE, evaluations=99, noisy=True)
    assert "12345678." in repr(noisy)


@pytest.mark.parametrize(
    ("space", "options", "message"),
    [
        (hmmeda.Sequence("ACGT", (1, 9)), {"start": "GATTACA"}, "start must be a list"),
        (hmmeda.Choices({"a": [1, 2]}), {"start": {"a": 1}}, "start must be a list"),
        (SPACE, {"start": np.arange(12)}, r"as \[solution\]"),
        (hmmeda.Permutation(["cut", "weld"]), {"start": ["cut", "weld"]}, r"as \[solution\]"),
        (SPACE, {"workers": -2}, "-1 for one a CPU"),
    ],
)
def test_a_slip_is_named(space, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        hmmeda.minimize(len, space, evaluations=5, **options)


def test_known_values_may_be_keyed_by_sets_or_be_the_rows_of_a_frame():
    subsets = hmmeda.Subset(5, 2, required=3)
    assert hmmeda.minimize(len, subsets, target=0, known={frozenset({3, 1}): 0}).value == 0
    rows = pd.DataFrame({"design": ["AC", "CC"], "reading": [1.0, 0.0]}).to_numpy()
    assert hmmeda.minimize(len, hmmeda.Sequence("AC", 2), target=0, known=rows).value == 0


def test_none_is_the_default_direction_and_objective_id(demo, tmp_path):
    options = {"evaluations": 3, "maximize": None, "objective_id": None}
    assert hmmeda.minimize(len, SPACE, **options).evaluations == 3
    assert hmmeda.load(demo).solve(journal=tmp_path / "log", **options).evaluations == 3
