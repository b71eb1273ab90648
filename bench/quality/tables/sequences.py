"""Sequences of fixed and of variable length."""

from dataclasses import replace

from common import print_table

from quality.methods import ADAPTIVE, ANNEAL, GA, HMM_EDA, PYMOO, RANDOM
from quality.native import Problem
from quality.report import (
    cost_of_success,
    highest,
    lowest,
    mean,
    note,
    show_mean,
    show_successes,
    verdict,
)
from quality.study import Study

RIVALS = (ANNEAL, GA, HMM_EDA, RANDOM)
EHRLICH_BUDGET = 30_000
SIX6_BUDGET = 4**8
VARIABLE_BUDGETS = {"median": 10_000, "route": 20_000}


def needles_table(study: Study) -> None:
    budgets = {"ehrlich:32": EHRLICH_BUDGET, "ehrlich:64": EHRLICH_BUDGET, "six6": SIX6_BUDGET}
    chosen = (ADAPTIVE, *RIVALS, PYMOO)
    rows = [[method.label] for method in chosen]
    costs = []
    for problem, budget in budgets.items():
        optimum = Problem(problem, 1).optimum
        # With 20 members, pymoo's GA lingers on SIX6's lower peaks, proposing repeats.
        peer = replace(PYMOO, options=("population=100",)) if problem == "six6" else PYMOO
        found = [study.runs(problem, method, budget) for method in (*chosen[:-1], peer)]
        for row, runs in zip(rows, found, strict=True):
            row.append(show_successes(runs, optimum))
        ours, *theirs = (cost_of_success(runs, optimum) for runs in found)
        costs.append((ours, lowest(theirs)))
    header = ["Method", "Ehrlich, length 32", "Ehrlich, length 64", "SIX6"]
    print_table("Sequences with a known optimum", header, rows)
    note(
        "Runs that reach the optimum and, in brackets, evaluations a success. A run may take "
        f"{EHRLICH_BUDGET:,} evaluations on an Ehrlich function, and {SIX6_BUDGET:,} on SIX6."
    )
    for length, (ours, rival) in zip((32, 64), costs, strict=False):
        verdict(
            f"half of the best rival's evaluations at length {length}", ours, rival / 2, digits=0
        )
        verdict(f"the further goal of a tenth at length {length}", ours, rival / 10, digits=0)
    verdict("the best SIX6 8-mer sooner than any rival", *costs[2], strict=True, digits=0)


def variable_table(study: Study) -> None:
    chosen = (ADAPTIVE, *RIVALS)
    median, route = (
        [study.values(problem, method, budget) for method in chosen]
        for problem, budget in VARIABLE_BUDGETS.items()
    )
    rows = [
        [method.label, show_mean(distances, 1), show_mean(profits, 0)]
        for method, distances, profits in zip(chosen, median, route, strict=True)
    ]
    header = ["Method", "Median string, distance", "Profitable tour, profit"]
    print_table("Sequences of variable length", header, rows)
    budgets = " and ".join(f"{budget:,}" for budget in VARIABLE_BUDGETS.values())
    note(f"After {budgets} evaluations. Each seed draws an instance, the same for every method.")
    shortest = lowest(map(mean, median[1:]))
    verdict("the least distance", mean(median[0]), shortest, strict=True, digits=1)
    richest = highest(map(mean, route[1:]))
    verdict("the greatest profit", richest, mean(route[0]), strict=True, digits=0)
