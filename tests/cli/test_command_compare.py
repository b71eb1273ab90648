"""compare: its runs against single searches, and its statistics against NumPy and SciPy."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

DEMO = Path(__file__).resolve().parents[2] / "examples" / "demo.tsp"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    random = np.random.default_rng(1)
    cells = random.normal(size=(96, 12))
    path = tmp_path_factory.mktemp("compare") / "table.csv"
    np.savetxt(path, np.column_stack([cells, cells[:, 2] + cells[:, 7] > 0]), "%.3f", ",")
    return path


@pytest.fixture(scope="module")
def tied_instance(tmp_path_factory):
    """A linear ordering instance with so few values that runs tie."""
    path = tmp_path_factory.mktemp("compare") / "ties"
    np.savetxt(
        path, np.random.default_rng(1).integers(2, size=(9, 9)), "%d", header="9", comments=""
    )
    return path


def test_each_run_is_the_search_that_solve_makes(command):
    shared = ("--evaluations", 400, "--population", 20)
    listed = ("--algorithms", "ga:crossover=order,random,ehbsa:no-template:population=30")
    compared = command.json("compare", DEMO, *listed, *shared, "--runs", 3, "--seed", 7)
    alone = [
        ("ga", "--crossover", "order", *shared),
        ("random", "--evaluations", 400),
        ("ehbsa", "--no-template", *shared, "--population", 30),
    ]
    assert [row["algorithm"] for row in compared["results"]] == listed[1].split(",")
    for row, options in zip(compared["results"], alone, strict=True):
        runs = [
            command.json("solve", DEMO, "--algorithm", *options, "--seed", s) for s in (7, 8, 9)
        ]
        assert row["values"] == [run["value"] for run in runs]
        assert [h[-1] for h in row["histories"]] == [[r["best_at"], r["value"]] for r in runs]
        assert row["evaluations"] == [400] * 3


def test_threads_change_nothing(command):
    options = ("--algorithms", "ga:population=20,anneal", "--evaluations", 500, "--seed", 2**53 - 2)
    one, five = (command.json("compare", DEMO, *options, "--threads", n) for n in (1, 5))
    assert [row["histories"] for row in one["results"]] == [r["histories"] for r in five["results"]]


def test_each_run_on_a_table_has_the_split_that_select_draws(command, table):
    options = (table, "--size", 2, "--evaluations", 20)
    compared = command.json("compare", *options, "--algorithms", "random", "--runs", 3, "--seed", 1)
    runs = [
        command.json("select", *options, "--algorithm", "random", "--seed", s) for s in (1, 2, 3)
    ]
    assert compared["results"][0]["values"] == [run["value"] for run in runs]
    assert compared["results"][0]["holdout_scores"] == [run["holdout_score"] for run in runs]


def test_the_summary_of_a_maximized_problem(command, tied_instance):
    options = ("--algorithms", "random:evaluations=2,anneal", "--evaluations", 150, "--seed", 1)
    compared = command.json("compare", tied_instance, *options, "--target", 22)
    assert compared["leader"] == "anneal"
    for row in compared["results"]:
        values = np.array(row["values"])
        expected = [values.mean(), values.std(ddof=1), np.median(values), values.max()]
        assert [row["mean"], row["sd"], row["median"], row["best"]] == pytest.approx(expected)
        assert row["hits"] == (values >= 22).sum()
    leader = compared["results"][1]
    assert leader["evaluations"] == [150] * 10
    plain = command("compare", tied_instance, *options, "--target", 22).stdout.splitlines()
    cells = next(line for line in plain if line.startswith("anneal")).split()
    assert [cells[1], cells[5], cells[7]] == [
        f"{leader['mean']:.3f}",
        f"{leader['hits']}/10",
        "leader",
    ]


def holm(p_values):
    order = np.argsort(p_values)
    corrected = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(1, corrected)[np.argsort(order)]


@pytest.mark.parametrize(("paired", "runs"), [(False, 6), (False, 40), (True, 8), (True, 90)])
def test_rank_tests_agree_with_scipy(command, tied_instance, table, paired, runs):
    source = (table, "--size", 2, "--protocol", "paper") if paired else (tied_instance,)
    listed = "anneal:evaluations=60,random:evaluations=1,random:evaluations=3,ga:evaluations=5"
    compared = command.json("compare", *source, "--algorithms", listed, "--runs", runs, "--seed", 1)
    leader, *others = compared["results"]
    method = stats.PermutationMethod(np.inf) if runs < 10 else "asymptotic"

    def test(values):
        if paired:
            return stats.wilcoxon(leader["values"], values, correction=True, method=method)
        return stats.mannwhitneyu(leader["values"], values, method=method)

    assert leader["p_value"] is None
    expected = holm([test(row["values"]).pvalue for row in others])
    assert [row["p_value"] for row in others] == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ((), 2, "name the algorithms"),
        (("--algorithms", "ga,tabu"), 2, "tabu"),
        (("--algorithms", "ga:mu=3"), 2, "ga:mu=3"),
        (("--algorithms", "ga:seed=3"), 2, "seed cannot be set"),
        (("--algorithms", "ga", "--mu", 3), 2, "none of these algorithms takes --mu"),
        (("--algorithms", "ga", "--runs", 0), 2, "--runs"),
        (("--algorithms", "ga", "--label", 1), 2, "--size"),
        (("--algorithms", "ga,pbil"), 1, "pbil"),
    ],
)
def test_mistakes_are_refused_before_any_run(command, options, status, message):
    done = command("compare", DEMO, *options, status=status)
    assert message in done.stderr
    assert not done.stdout
