"""Small budgets, against the tools that people use for costly objectives."""

from dataclasses import dataclass

from common import print_table

from quality.instances import instances
from quality.methods import ADAPTIVE, NEVERGRAD, PYMOO, TPE
from quality.report import mean, note, show_mean, verdict
from quality.runs import Method
from quality.study import FEW_SEEDS, SEEDS, Study

BUDGETS = (200, 1000)
PEERS = (TPE, *NEVERGRAD, PYMOO)


@dataclass(frozen=True)
class Case:
    label: str
    problem: str
    maximize: bool
    digits: int


def cases() -> list[Case]:
    return [
        Case("gr24, length", instances()["gr24"].problem, False, 0),
        Case("spambase, accuracy", "spambase", True, 4),
        Case("SIX6, E-score", "six6", True, 4),
        Case("Ehrlich 32, value", "ehrlich:32", True, 3),
    ]


def values(study: Study, case: Case, method: Method, budget: int) -> list[float]:
    if method == ADAPTIVE:
        return study.values(case.problem, method, budget)
    if method == TPE:
        seeds = SEEDS if budget == BUDGETS[0] else FEW_SEEDS
        return study.values(case.problem, method, budget, seeds)
    # These take no notice of their budget, so one run serves both.
    slow = method in NEVERGRAD and case.problem.startswith("ehrlich")
    runs = study.runs(case.problem, method, BUDGETS[-1], FEW_SEEDS if slow else SEEDS, BUDGETS)
    return [run.checkpoints[BUDGETS.index(budget)] for run in runs]


def judge(case: Case, ours: list[float], peers: list[list[float]]) -> None:
    """Against the peer that comes closest, over the seeds that both have run."""
    pairs = [(mean(ours[: len(peer)]), mean(peer[: len(ours)])) for peer in peers]
    ordered = [(theirs, own) if case.maximize else (own, theirs) for own, theirs in pairs]
    low, high = min(ordered, key=lambda pair: pair[1] - pair[0])
    complete = all(peers)
    target = f"ahead of every peer on {case.label.split(',')[0]}"
    verdict(target, low if complete else mean([]), high, strict=True, digits=case.digits)


def small_table(study: Study) -> None:
    chosen = (ADAPTIVE, *PEERS)
    for budget in BUDGETS:
        found = [[values(study, case, method, budget) for method in chosen] for case in cases()]
        rows = [
            [method.label]
            + [show_mean(cell, case.digits) for cell, case in zip(row, cases(), strict=True)]
            for method, row in zip(chosen, zip(*found, strict=True), strict=True)
        ]
        header = ["Method", *(case.label for case in cases())]
        print_table(f"{budget:,} evaluations", header, rows)
        note("Lower is better on gr24, and higher elsewhere. Verdicts compare the same seeds.")
        for case, (ours, *peers) in zip(cases(), found, strict=True):
            judge(case, ours, peers)
