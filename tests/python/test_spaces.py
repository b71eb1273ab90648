"""What the objective gets from each space, and what a space refuses."""

import dataclasses
import itertools
import pickle
import types

import hmmeda
import numpy as np
import pytest
from objectives import Recorder


def candidates(space, evaluations=200):
    recorder = Recorder(lambda solution: hash(str(solution)) % 100)
    hmmeda.minimize(recorder, space, evaluations=evaluations, seed=1)
    return recorder.seen


@pytest.mark.parametrize(
    "space",
    [hmmeda.Permutation(9), hmmeda.Subset(20, (1, 6)), hmmeda.Sequence(4, 7), hmmeda.Bits(12)],
    ids=repr,
)
def test_numbered_spaces_give_arrays_that_the_objective_may_keep(space):
    seen = candidates(space)
    assert all(type(x) is np.ndarray and x.dtype == np.intp and x in space for x in seen)
    assert len({tuple(x) for x in seen}) == 200


def test_permutation_keeps_its_constraints():
    space = hmmeda.Permutation("dabbce", pinned={0: "d"}, before=[("a", "b")])
    expected = {
        order
        for order in itertools.permutations("dabbce")
        if order[0] == "d" and order.index("a") < order.index("b")
    }
    assert sorted(map(tuple, candidates(space))) == sorted(expected)


def test_symmetries_are_paid_for_once():
    assert len(candidates(hmmeda.Permutation(5, cyclic=True, reversible=True))) == 12


def test_subset_keeps_its_constraints():
    space = hmmeda.Subset("abcd", (2, 3), required=["d"], exclusive=[("a", "b")])
    assert sorted(map("".join, candidates(space))) == ["acd", "ad", "bcd", "bd", "cd"]


def test_sequence_keeps_its_constraints():
    space = hmmeda.Sequence("xyz", (2, 3), distinct=True, pinned={0: "x"}, forbidden=[("y", "z")])
    assert sorted(map("".join, candidates(space))) == ["xy", "xz", "xzy"]


def test_choices_give_dicts():
    seen = candidates(hmmeda.Choices({"rate": [0.1, None], 7: ["m1", (1, 2), [3]]}))
    assert len(seen) == 6
    assert {"rate": None, 7: [3]} in seen


@dataclasses.dataclass
class Job:
    hours: int


@pytest.mark.parametrize(
    "items",
    [
        [Job(1), Job(2), Job(3)],
        [object(), object(), object()],
        [1, "1", None],
        [(0, 1), (1, 0), (2, 2)],
        [[0, 1], [1, 0], [2, 2]],
        [np.zeros(2000), np.ones(2000), np.eye(1, 2000, 1000)[0]],
        ["", "a\tb\n", "é\0"],
        [min, max, lambda: 0],
    ],
)
def test_any_objects_are_items(items):
    space = hmmeda.Permutation(items)
    seen = candidates(space)
    assert {tuple(map(id, x)) for x in seen} == set(itertools.permutations(map(id, items)))
    assert all(x in space for x in seen)


@pytest.mark.parametrize(
    "space",
    [
        hmmeda.Permutation("abcde", pinned={0: "c"}, before=[("a", "b")]),
        hmmeda.Subset(9, size=(0, 3), exclusive=[(1, 2)]),
        hmmeda.Sequence("ACGT", length=5, forbidden=["CG"]),
        hmmeda.Choices({"a": [1, 2], "b": "xyz"}),
        hmmeda.Bits(7),
    ],
    ids=repr,
)
def test_spaces_print_and_pickle(space):
    assert repr(eval(repr(space), vars(hmmeda))) == repr(space)
    assert str(candidates(pickle.loads(pickle.dumps(space)))) == str(candidates(space))


@pytest.mark.parametrize(
    ("declaration", "error", "message"),
    [
        ("Permutation(-1)", ValueError, "-1"),
        ("Permutation(2**64 + 3)", ValueError, "items"),
        ("Permutation(10**9)", hmmeda.LimitError, "1000000000"),
        ("Permutation(3.0)", TypeError, "integer"),
        ("Permutation([])", ValueError, "item"),
        ("Permutation(None)", TypeError, "list"),
        ("Permutation({'a', 'b'})", TypeError, "sorted"),
        ("Permutation('abc', before=[('a', 'z')])", ValueError, "'z'"),
        ("Permutation('abc', before=('a', 'b'))", TypeError, "pairs"),
        ("Permutation('abc', before=['ab', 'ba'])", hmmeda.InfeasibleError, "before"),
        ("Permutation('abc', pinned={3: 'a'})", ValueError, "position"),
        ("Permutation('abc', pinned=['a'])", TypeError, "dict"),
        ("Permutation(3, pinned={0: 2**32})", ValueError, "4294967296"),
        ("Subset('aab', 1)", ValueError, "'a' occurs 2 times"),
        ("Subset(3, 4)", ValueError, "4"),
        ("Subset(9, (1, 2, 3))", TypeError, "pair"),
        ("Subset(9, 1, required=[1, 2])", hmmeda.InfeasibleError, "required"),
        ("Sequence('ab', 3, distinct=True)", ValueError, "distinct"),
        ("Choices({'a': []})", ValueError, "value"),
        ("Choices([[1, 2]])", TypeError, "dict"),
        ("Space(3)", TypeError, "Permutation"),
        ("Bits(0)", ValueError, "at least 1"),
    ],
)
def test_wrong_declarations_are_refused(declaration, error, message):
    with pytest.raises(error, match=message):
        eval(declaration, vars(hmmeda))


@pytest.mark.parametrize(
    "solution",
    [
        [0, 1],
        [0, 1, 1],
        [0, 1, 2**32 + 2],
        [0, 1, 2.0],
        [[0, 1, 2]],
        [0, 1, -1],
        "012",
        None,
        3,
        [],
    ],
)
def test_outsiders_are_not_in_the_space(solution):
    assert solution not in hmmeda.Permutation(3)


def test_an_equal_copy_stands_for_an_item_that_has_no_hash():
    @dataclasses.dataclass
    class Job:
        name: str
        needs: set

    word = "cut"
    space = hmmeda.Permutation([{"job": word, "tool": word}, Job("weld", {1, 9})])
    assert [Job("weld", {9, 1}), {"tool": "CUT".lower(), "job": "cut"}] in space
    assert [Job("weld", {1}), {"job": word, "tool": word}] not in space


def test_items_may_change_hold_themselves_or_refuse_to_pickle():
    jobs = [{"name": "cut"}, {"run": lambda: 0}, types.SimpleNamespace(run=lambda: 0), []]
    jobs[-1].append(jobs[-1])
    optimizer = hmmeda.Optimizer(hmmeda.Permutation(jobs))
    batch = optimizer.ask(3)
    jobs[0]["started"] = 9
    optimizer.tell(batch[1:], [1, 2])
    assert len(optimizer.pending) == 1


def test_a_position_without_values_is_named():
    with pytest.raises(hmmeda.ArgumentError, match="'solver'"):
        hmmeda.Choices({"depth": [1], "solver": []})
