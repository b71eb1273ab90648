"""C, the command and Python: one header, one result, one journal."""

import ctypes
import json
import os
import pickle
import re
import subprocess
import sys
import zlib

import hmmeda
import numpy as np
import pytest
from hmmeda import _native
from objectives import Recorder, outcome

KEYS = ("solution", "value", "evaluations", "best_at")


@pytest.fixture(scope="module")
def compile_c(root, command, tmp_path_factory):
    def compile_source(source):
        program, build = tmp_path_factory.mktemp("c") / "program", command.path.parent
        words = [os.environ.get("CC", "cc"), "-x", "c", "-", "-o", program, f"-I{root}/include"]
        words += [f"-L{build}", f"-Wl,-rpath,{build}", "-lhmmeda"]
        subprocess.run(words, input=source, text=True, check=True)
        return program

    return compile_source


def test_the_structures_are_the_header_s(compile_c):
    lines = ["#include <hmmeda.h>", "int main(void) { return 0; }"]
    for name, kind in vars(_native).items():
        if isinstance(kind, type) and issubclass(kind, ctypes.Structure):
            c_name = "hmmeda" + re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)
            facts = [f"sizeof({c_name}) == {ctypes.sizeof(kind)}"]
            for field, _ in kind._fields_:
                place = getattr(kind, field)
                facts.append(f"offsetof({c_name}, {field}) == {place.offset}")
                facts.append(f"sizeof((({c_name} *)0)->{field}) == {place.size}")
            lines += [f'_Static_assert({fact}, "{fact}");' for fact in facts]
    assert len(lines) > 100
    compile_c("\n".join(lines))


def test_the_signatures_are_the_header_s(root):
    header = (root / "include" / "hmmeda.h").read_text()
    scalars = {"size_t": ctypes.c_size_t, "unsigned": ctypes.c_uint, "double": ctypes.c_double}
    scalars |= {"int32_t": ctypes.c_int32, "uint64_t": ctypes.c_uint64}
    scalars |= {"hmmeda_stop": ctypes.c_int, "hmmeda_predicate": _native.Predicate}
    bound = {name: (*types, ctypes.c_void_p) for name, types in _native.FALLIBLE.items()}
    bound |= {name: types[1:] for name, types in _native.PLAIN.items()}
    for name, types in bound.items():
        result, listed = re.search(rf"^(.*)\bhmmeda_{name}\(([^)]*)\);", header, re.M).groups()
        assert ("hmmeda_status" in result) == (name in _native.FALLIBLE)
        declared = [] if listed == "void" else listed.split(",")
        for parameter, kind in zip(declared, types, strict=True):
            pointers = (ctypes.c_void_p, ctypes.c_char_p)
            assert kind in (pointers if "*" in parameter else [scalars[parameter.split()[0]]]), name


SOLVE = r"""
#include <hmmeda.h>
#include <stdio.h>
int main(int count, char **words) {
    hmmeda_problem *problem;
    hmmeda_problem_info info;
    hmmeda_options *options;
    hmmeda_result *result;
    if (hmmeda_problem_load(words[1], NULL, 0, &problem, NULL)) return 1;
    if (hmmeda_options_create(&options, NULL)) return 1;
    for (int i = 2; i < count; i += 2)
        if (hmmeda_options_set(options, words[i] + 2, words[i + 1], NULL)) return 1;
    hmmeda_problem_describe(problem, &info);
    if (hmmeda_minimize(info.space, options, hmmeda_problem_objective, problem, &result, NULL))
        return 1;
    printf("{\"value\": %.17g, \"evaluations\": %d, \"best_at\": %d, \"solution\": ",
           result->value, (int)result->evaluations, (int)result->best_at);
    for (size_t i = 0; i < result->length; i++)
        printf("%c%d", i ? ',' : '[', result->solution[i] + 1);
    puts("]}");
}
"""


@pytest.fixture(scope="module")
def solve_in_c(compile_c):
    return compile_c(SOLVE)


def as_words(options):
    return [word for name, value in options.items() for word in (f"--{name}", str(value))]


def shared(found):
    if isinstance(found, hmmeda.Result):
        found = outcome(found)
        if isinstance(found["solution"], list) and isinstance(found["solution"][0], int):
            found["solution"] = [item + 1 for item in found["solution"]]
    return {key: found[key] for key in KEYS}


@pytest.mark.parametrize(
    "algorithm", [name for name, a in hmmeda.algorithms().items() if "permutation" in a.spaces]
)
def test_one_seed_gives_one_result(algorithm, demo, command, solve_in_c):
    options = {"algorithm": algorithm, "evaluations": 1200, "seed": 7}
    problem = hmmeda.load(demo)
    expected = json.loads(subprocess.check_output([solve_in_c, demo, *as_words(options)]))
    assert shared(command.json("solve", demo, *as_words(options))) == expected
    assert shared(problem.solve(**options)) == expected
    assert shared(hmmeda.minimize(problem, problem.space, **options)) == expected


def test_an_instance_s_journal_passes_both_ways(demo, command, tmp_path):
    journal, problem = tmp_path / "log", hmmeda.load(demo)
    command("solve", demo, "--journal", journal, "--evaluations", 200)
    middle = problem.solve(journal=journal, evaluations=400)
    assert (middle.replayed, middle.evaluations) == (200, 400)
    before = journal.read_text()
    assert shared(
        command.json("solve", demo, "--journal", journal, "--evaluations", 400)
    ) == shared(middle)
    assert journal.read_text() == before


SCORE = "import sys, zlib\nfor line in sys.stdin: print(zlib.crc32(line.encode()) % 1000)"
ITEMS = ["b", "a b", "é", "b", "-c", "10"]
UNIQUE = ",".join(dict.fromkeys(ITEMS))


@pytest.mark.parametrize(
    ("space", "words"),
    [
        (
            hmmeda.Permutation(ITEMS, pinned={1: "é"}, before=[("10", "b")]),
            ["--permutation", "--items", ",".join(ITEMS), "--pin", "2=é", "--before", "10,b"],
        ),
        (
            hmmeda.Subset(range(12), (2, 5), required=[3]),
            ["--subset", "2:5", "--items", ",".join(map(str, range(12))), "--require", "3"],
        ),
        (
            hmmeda.Sequence(UNIQUE.split(","), (2, 6), forbidden=[("b", "b")]),
            ["--sequence", "2:6", "--items", UNIQUE, "--forbid", "b,b"],
        ),
        (hmmeda.Choices({"x": "abcdef", "y": range(9)}), ["--choices", "choices.tsv"]),
        (hmmeda.Bits(9), ["--bits", "9"]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_command_s_journal_passes_both_ways(space, words, command, tmp_path):
    def score(solution):
        items = solution.values() if isinstance(solution, dict) else solution
        return zlib.crc32(("\t".join(map(str, items)) + "\n").encode()) % 1000

    def run(evaluations, *program):
        settings = {"journal": "log", "objective-id": "crc", "evaluations": evaluations, "seed": 3}
        arguments = [*words, *as_words(settings), "--persistent", "--", *program]
        return command.json("run", *arguments, cwd=tmp_path)

    (tmp_path / "choices.tsv").write_text("\t".join("xabcdef") + "\n" + "\t".join("y012345678"))
    options = {"journal": tmp_path / "log", "objective_id": "crc"}
    first = run(8, sys.executable, "-c", SCORE)
    alone = hmmeda.minimize(score, space, evaluations=8, seed=3)
    assert (first["value"], first["best_at"]) == (alone.value, alone.best_at)

    recorder = Recorder(score)
    second = hmmeda.minimize(recorder, space, evaluations=16, **options)
    assert (second.replayed, len(recorder.seen)) == (8, 8)
    third = run(16, "false")
    assert (third["value"], third["best_at"], third["failures"]) == (
        second.value,
        second.best_at,
        0,
    )


def test_a_problem_scores_and_pickles(demo, tmp_path):
    path = tmp_path / "copy.tsp"
    path.write_bytes(demo.read_bytes())
    problem = hmmeda.load(path)
    tour = np.arange(len(problem.coordinates))
    legs = problem.coordinates - np.roll(problem.coordinates, 1, axis=0)
    assert problem(tour) == np.floor(np.hypot(*legs.T) + 0.5).sum()
    assert problem.solve(algorithm="random").evaluations == 1000 * len(tour)
    pickled = pickle.dumps(problem)
    assert pickle.loads(pickled)(tour) == problem(tour)
    path.write_text("2\n0 1\n2 0\n")
    with pytest.raises(hmmeda.FormatError, match="changed"):
        pickle.loads(pickled)
    assert hmmeda.load(path).solve().value == 2


def test_a_flow_shop_has_a_schedule(tmp_path):
    path = tmp_path / "shop.txt"
    path.write_text("2 2\n0 3 1 4\n0 1 1 2\n")
    problem = hmmeda.load(path, "flowshop")
    starts, ends = problem.schedule([1, 0])
    assert (starts.tolist(), ends.tolist()) == ([[1, 4], [0, 1]], [[4, 8], [1, 3]])
    assert problem([1, 0]) == 8


def test_misuse_of_a_problem_raises(demo, tmp_path):
    with pytest.raises(FileNotFoundError):
        hmmeda.load(tmp_path / "absent.tsp")
    with pytest.raises(OSError, match="directory"):
        hmmeda.load(tmp_path)
    with pytest.raises(hmmeda.FormatError, match="test_front_ends"):
        hmmeda.load(__file__)
    problem = hmmeda.load(demo)
    with pytest.raises(ValueError, match="2"):
        problem([0, 1])
    with pytest.raises(ValueError, match="direction"):
        problem.solve(maximize=True)
    with pytest.raises(ValueError, match="no schedule"):
        problem.schedule(range(len(problem.coordinates)))
