"""Permutations, as gaps in percent from the best-known values."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from common import print_table

from quality import methods
from quality.instances import Instance, held_out, instances, suite
from quality.methods import ADAPTIVE, tuned_annealing
from quality.report import (
    lowest,
    mean,
    note,
    show,
    show_mean,
    show_successes,
    standard_error,
    successes,
    verdict,
)
from quality.runs import Method
from quality.study import FEW_SEEDS, SEEDS, Study

# The suite's target of 1.1%, over the 2.39% of tuned annealing that it was set against.
TARGET_RATIO = 1.1 / 2.39


@dataclass(frozen=True)
class Entrant:
    """A method, and how many seeds it gets at 100, 1000 and 10,000 evaluations an item."""

    method: Method | Callable[[Instance], Method]
    seeds: tuple[int, int, int] = (SEEDS, SEEDS, SEEDS)

    def on(self, instance: Instance) -> Method:
        return self.method if isinstance(self.method, Method) else self.method(instance)


EFFORTS = (100, 1000, 10_000)
OURS = Entrant(ADAPTIVE)
RIVALS = (
    Entrant(tuned_annealing),
    *(
        Entrant(method, (SEEDS, SEEDS, FEW_SEEDS))
        for method in (
            *(methods.cached_annealing, methods.ANNEAL, methods.GA_INVERSION, methods.GA),
            *(methods.EHBSA, methods.NHBSA, methods.DT_EDA, methods.ICE, methods.HMM_EDA),
            methods.RANDOM,
        )
    ),
    Entrant(methods.PYMOO, (FEW_SEEDS, FEW_SEEDS, 0)),
)


def gaps(study: Study, each: Instance, method: Method, effort: int, seeds: int) -> list[float]:
    values = study.values(each.problem, method, effort * each.size, seeds)
    return [each.gap(value) for value in values]


def suite_gaps(study: Study, entrant: Entrant, effort: int) -> list[float]:
    """The suite's mean gap, seed by seed."""
    seeds = entrant.seeds[EFFORTS.index(effort) if effort in EFFORTS else 1]
    columns = [gaps(study, each, entrant.on(each), effort, seeds) for each in suite()]
    return [mean(row) for row in zip(*columns, strict=False)]


def against_annealing(study: Study, title: str, chosen: Sequence[Instance]) -> tuple[float, float]:
    """Prints each instance's gaps, and returns the two means."""
    ours = [gaps(study, each, ADAPTIVE, 1000, SEEDS) for each in chosen]
    theirs = [gaps(study, each, tuned_annealing(each), 1000, SEEDS) for each in chosen]
    rows = []
    excesses = []
    for each, own, other in zip(chosen, ours, theirs, strict=True):
        rows.append([each.name, str(each.size), show_mean(own), show_mean(other)])
        error = math.hypot(standard_error(own), standard_error(other))
        excesses.append(mean(own) - mean(other) - 2 * error)
    means = mean(map(mean, ours)), mean(map(mean, theirs))
    rows.append(["Mean", "", *map(show, means)])
    print_table(title, ["Instance", "n", ADAPTIVE.label, "tuned `anneal`"], rows)
    note("Gap in percent at 1000 n evaluations.")
    worse = math.nan if math.isnan(sum(excesses)) else sum(excess > 0 for excess in excesses)
    verdict("no instance is worse than tuned annealing by two standard errors", worse, 0, digits=0)
    return means


def suite_table(study: Study) -> None:
    ours, _ = against_annealing(study, "The suite of twelve permutation problems", suite())
    verdict("a mean gap of at most 1.1%", ours, 1.1)
    verdict("the further goal of 0.6%", ours, 0.6)


def held_out_table(study: Study) -> None:
    ours, theirs = against_annealing(study, "Instances that played no part in tuning", held_out())
    verdict(f"at most {TARGET_RATIO:.2f} of annealing's mean gap", ours, TARGET_RATIO * theirs)


def budgets_table(study: Study) -> None:
    entrants = (OURS, *RIVALS)
    found = [[suite_gaps(study, each, effort) for effort in EFFORTS] for each in entrants]
    rows = [
        [each.on(suite()[0]).label, *map(show_mean, row)]
        for each, row in zip(entrants, found, strict=True)
    ]
    print_table("Every rival on the suite", ["Method", *(f"{e:,} n" for e in EFFORTS)], rows)
    note("The suite's mean gap in percent, by evaluations.")
    for effort, (ours, *theirs) in zip(EFFORTS, zip(*found, strict=True), strict=True):
        target = f"ahead of every rival that was run at {effort:,} n"
        verdict(target, mean(ours), lowest(map(mean, theirs)), strict=True)


def gr24_table(study: Study) -> None:
    gr24 = instances()["gr24"]
    chosen = (ADAPTIVE, tuned_annealing(gr24), methods.GA_INVERSION, methods.EHBSA)
    found = [study.runs(gr24.problem, method, 6000, 100) for method in chosen]
    rows = [
        [
            method.label,
            show_successes(runs, gr24.best),
            show_mean([gr24.gap(r.value) for r in runs]),
        ]
        for method, runs in zip(chosen, found, strict=True)
    ]
    print_table("gr24 in 6,000 evaluations", ["Method", "Optimal runs", "Gap, %"], rows)
    note("The paper spends 60,000. In brackets: evaluations a success.")
    solved = successes(found[0], gr24.best) if len(found[0]) == 100 else math.nan
    verdict("the optimum in at least 98 of 100 runs", 98, solved, digits=0)


def large_table(study: Study) -> None:
    tour = instances()["pr1002"]
    chosen = (ADAPTIVE, tuned_annealing(tour))
    ours, theirs = found = [gaps(study, tour, method, 1000, SEEDS) for method in chosen]
    rows = [[m.label, show_mean(g)] for m, g in zip(chosen, found, strict=True)]
    print_table("pr1002 at 1000 n evaluations", ["Method", "Gap, %"], rows)
    print()
    verdict("at most half of annealing's gap", mean(ours), mean(theirs) / 2)


def batch_table(study: Study) -> None:
    batched = Entrant(ADAPTIVE.using("batch=64"))
    cases = (("default", OURS, 1000), ("64", batched, 1000), ("64", batched, 2000))
    found = [suite_gaps(study, entrant, effort) for _, entrant, effort in cases]
    rows = [
        [batch, f"{effort} n", show_mean(own)]
        for (batch, _, effort), own in zip(cases, found, strict=True)
    ]
    print_table("Batches", ["Batch", "Evaluations", "The suite's mean gap, %"], rows)
    print()
    verdict("a batch of 64 at most doubles the evaluations needed", mean(found[2]), mean(found[0]))
