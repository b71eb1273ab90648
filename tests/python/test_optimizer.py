"""Ask and tell."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import hmmeda
import numpy as np
import pytest
from objectives import displacement, displacements, outcome

SPACE = hmmeda.Permutation(12)


@pytest.mark.parametrize("space", [SPACE, hmmeda.Sequence(range(5), (2, 9))], ids=repr)
def test_telling_backwards_in_parts_gives_the_result_of_minimize(space):
    optimizer = hmmeda.Optimizer(space, evaluations=300, seed=1)
    while not optimizer.done:
        batch = optimizer.ask()[::-1]
        optimizer.tell(batch[:3], displacements(batch[:3]))
        optimizer.tell(map(tuple, batch[3:]), map(displacement, batch[3:]))
    expected = hmmeda.minimize(displacement, space, evaluations=300, seed=1)
    assert outcome(optimizer.result) == outcome(expected)
    assert optimizer.ask() == optimizer.pending == []


def test_dicts_are_told_by_content():
    optimizer = hmmeda.Optimizer(hmmeda.Choices({"a": "xyz", "b": [1, 2]}), maximize=True)
    batch = optimizer.ask(100)
    optimizer.tell([dict(reversed(x.items())) for x in batch], [x["b"] for x in batch])
    assert (len(batch), optimizer.result.value, optimizer.result.stop) == (6, 2, "exhausted")
    with pytest.raises(ValueError, match="lacks the position 'b'"):
        optimizer.tell([{"a": "x"}], [1])


FIRST_WEEK = """
import os, pickle, sys, hmmeda
space, known, journal = pickle.load(sys.stdin.buffer)
options = dict(maximize=True, known=known, journal=journal, objective_id="assay")
optimizer = hmmeda.Optimizer(space, **options)
print(*map("".join, optimizer.ask(96)), flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("known_again", [True, False])
def test_a_laboratory_stops_between_ask_and_tell(tmp_path, known_again):
    def assay(design):
        return "".join(design).count("GA") + design.count("T") / 100

    space, journal = hmmeda.Sequence("ACGT", 12), tmp_path / "assay.journal"
    designs = ["".join(row) for row in np.random.default_rng(1).choice(list("ACGT"), (500, 12))]
    known = [(design, assay(design)) for design in designs]
    week = subprocess.run(
        [sys.executable, "-c", FIRST_WEEK],
        input=pickle.dumps((space, known, journal)),
        stdout=subprocess.PIPE,
        check=True,
    )
    plate = week.stdout.decode().split()
    assert len(set(plate) - set(designs)) == 96

    options = {"maximize": True, "journal": journal, "objective_id": "assay"}
    options["known"] = known if known_again else None
    with hmmeda.Optimizer(space, **options) as optimizer:
        assert list(map("".join, optimizer.pending)) == plate
        optimizer.tell(plate[6:], map(assay, plate[6:]))
        second = list(map("".join, optimizer.ask(96)))
        assert len(set(second) - set(designs + plate)) == 96
    with hmmeda.Optimizer(space, **options) as optimizer:
        assert list(map("".join, optimizer.pending)) == plate[:6] + second
        assert optimizer.result.evaluations == 90
        assert optimizer.result.value == max(map(assay, designs + plate[6:]))


@pytest.mark.parametrize(
    ("tell", "error", "message"),
    [
        (lambda b: (b, [0] * 3), ValueError, "expected 4 values"),
        (lambda b: (b, np.zeros((4, 1))), ValueError, "shape"),
        (lambda b: (b, ["0"] * 4), TypeError, "number"),
        (lambda b: (b, [None] * 4), TypeError, "nan"),
        (lambda b: (b[0], 0.0), TypeError, "list"),
        (lambda b: ([b[0], b[0]], [0, 0]), ValueError, "not pending"),
        (lambda b: ([b[0], np.arange(12)], [0, 0]), ValueError, "not pending"),
        (lambda b: ([b[0], np.arange(13)], [0, 0]), ValueError, "13"),
        (lambda b: ([b[0] + 2**32], [0]), ValueError, "out of range"),
        (lambda b: ([b[0] * 1.0], [0]), TypeError, "integers"),
        (lambda b: ([np.array(b)], [0]), ValueError, "shape"),
    ],
)
def test_a_wrong_tell_records_nothing(tell, error, message):
    optimizer = hmmeda.Optimizer(SPACE, seed=1)
    batch = optimizer.ask(4)
    with pytest.raises(error, match=message):
        optimizer.tell(*tell(batch))
    assert np.array_equal(optimizer.pending, batch)


def test_other_misuse_raises():
    optimizer = hmmeda.Optimizer(SPACE, feasible=lambda _: optimizer.close())
    assert optimizer.ask(0) == []
    optimizer.tell([], [])
    with pytest.raises(hmmeda.NoValueError):
        _ = optimizer.result
    for count in (-1, 10**9):
        with pytest.raises(ValueError, match=str(count)):
            optimizer.ask(count)
    with pytest.raises(TypeError, match="journal"):
        pickle.dumps(optimizer)
    with pytest.raises(hmmeda.Error, match="feasible"):
        optimizer.ask()
    optimizer.close()
    optimizer.close()
    with pytest.raises(hmmeda.Error, match="closed"):
        optimizer.ask()


def test_a_journal_is_locked_while_its_optimizer_lives(tmp_path):
    options = {"journal": tmp_path / "log", "objective_id": "d", "feasible": lambda _: True}
    first = hmmeda.Optimizer(SPACE, **options)
    batch = first.ask(3)
    with pytest.raises(hmmeda.JournalError):
        hmmeda.Optimizer(SPACE, **options)
    del first
    assert np.array_equal(hmmeda.Optimizer(SPACE, **options).pending, batch)


def test_threads_share_an_optimizer():
    optimizer = hmmeda.Optimizer(hmmeda.Permutation(30), evaluations=2000, seed=1)

    def work(count):
        while batch := optimizer.ask(count):
            optimizer.tell(batch, displacements(batch))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(work, [1, 3, 8, 50]))
    assert (optimizer.result.evaluations, optimizer.pending) == (2000, [])


def test_the_learned_model_is_a_copy():
    with hmmeda.Optimizer(SPACE, algorithm="hmm-eda", states=3, mu=20, seed=1) as optimizer:
        for _ in range(2):
            batch = optimizer.ask()
            optimizer.tell(batch, displacements(batch))
        model = optimizer.model
    assert model.emissions.shape == (3, 12)
    assert hmmeda.Optimizer(SPACE, algorithm="random").model is None


@pytest.mark.parametrize("wrap", [frozenset, lambda members: {"covers": set(members)}])
def test_a_journal_resumes_however_the_sets_among_its_items_print(wrap, tmp_path):
    lab = {"journal": tmp_path / "log", "objective_id": "cover"}
    for members, pending in ([1, 9], 0), ([9, 1], 1):
        with hmmeda.Optimizer(hmmeda.Subset([wrap(members), wrap([2])], 1), **lab) as optimizer:
            assert len(optimizer.pending) == pending
            optimizer.ask(1)


def test_tell_says_that_it_takes_lists():
    optimizer = hmmeda.Optimizer(SPACE)
    with pytest.raises(TypeError, match="a list of solutions"):
        optimizer.tell(optimizer.ask(1)[0], 3.0)
