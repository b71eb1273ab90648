"""Bit strings, and choices from uneven lists."""

import math

from common import print_table

from quality.methods import ADAPTIVE, ANNEAL, GA, GOMEA, HMM_EDA, PBIL, RANDOM
from quality.report import note, show_mean, show_successes, successes, verdict
from quality.study import Study

BITS_BUDGET = 50_000
MACHINES_BUDGET = 20_000
TRAP_OPTIMUM = 100


def bits_table(study: Study) -> None:
    rows = []
    for method in (ADAPTIVE, GOMEA, ANNEAL, GA, PBIL):
        traps = [study.runs(name, method, BITS_BUDGET) for name in ("trap", "trap-shuffled")]
        landscapes = [study.values(name, method, BITS_BUDGET) for name in ("nk", "nk-random")]
        solved = [show_successes(runs, TRAP_OPTIMUM) for runs in traps]
        rows.append([method.label, *solved, *map(show_mean, landscapes)])
    header = ["Method", "Trap-5, adjacent", "Trap-5, shuffled", "NK, adjacent", "NK, random"]
    print_table("100 bits", header, rows)
    note(
        f"Within {BITS_BUDGET:,} evaluations. Traps: runs that reach the optimum and, in brackets, "
        "evaluations a success. NK landscapes, with K = 4: the best value, where higher is better."
    )
    ours = study.runs("trap", ADAPTIVE, BITS_BUDGET)
    optimal = successes(ours, TRAP_OPTIMUM) if ours else math.nan
    verdict("adjacent traps are solved in every run", len(ours), optimal, digits=0)


def machines_table(study: Study) -> None:
    rows = [
        [method.label, show_mean(study.values("machines", method, MACHINES_BUDGET), 1)]
        for method in (ADAPTIVE, ANNEAL, GA, HMM_EDA, RANDOM)
    ]
    print_table("Choices: 60 tasks on 12 machines", ["Method", "Makespan"], rows)
    note(f"After {MACHINES_BUDGET:,} evaluations; lower is better.")
