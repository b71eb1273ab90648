"""The optimiser's own time and memory."""

import math

from common import print_table

from quality.instances import instances
from quality.methods import ADAPTIVE, PYMOO
from quality.report import highest, note, show, verdict
from quality.runs import Job, Method, execute
from quality.study import Study

TOURS = ("gr24", "kroA100", "a280", "pr1002", "pr2392")
OTHER_ORDERINGS = ("tai100a", "ta081", "N-be75eec")
TEST_PROBLEMS = {"sonar": 8, "ehrlich:64": 64, "route": 60, "nk": 100, "machines": 60}


def microseconds(study: Study, problem: str, method: Method, budget: int) -> float:
    """Measured anew each time, one run after another, since load would spoil a kept figure."""
    if not study.may_run(method.algorithm):
        return math.nan
    run = execute(Job(problem, method, budget, seed=1))
    return 1e6 * run.optimizer_seconds / run.evaluations


def cost_table(study: Study) -> None:
    cases = {name: (name, size, 20_000) for name, size in TEST_PROBLEMS.items()}
    for name in (*OTHER_ORDERINGS, *TOURS):
        each = instances()[name]
        cases[name] = (each.problem, each.size, min(1000 * each.size, 100_000))
    times = {
        name: microseconds(study, p, ADAPTIVE, budget) for name, (p, _, budget) in cases.items()
    }
    rows = [
        [name, str(size), f"{budget:,}", show(times[name])]
        for name, (_, size, budget) in cases.items()
    ]
    print_table("Optimiser time", ["Problem", "Length", "Evaluations", "µs an evaluation"], rows)
    peer = microseconds(study, cases["kroA100"][0], PYMOO, 5000)
    note(f"Time outside the objective, on one thread. pymoo's GA on kroA100: {show(peer, 0)} µs.")

    slowest = highest(times[name] for name, (_, size, _) in cases.items() if size <= 100)
    verdict("at most 5 µs an evaluation up to 100 items", slowest, 5)
    per_item = {name: 1000 * times[name] / cases[name][1] for name in TOURS}
    longer = highest(per_item[name] for name in TOURS[2:])
    verdict(
        "no more nanoseconds an item on longer tours than on kroA100", longer, per_item["kroA100"]
    )


def memory_table(study: Study) -> None:
    tour = instances()["pr2392"]
    runs = study.runs(tour.problem, ADAPTIVE, 1000 * tour.size, seeds=1)
    peak = highest(run.peak_mib for run in runs)
    gap = highest(tour.gap(run.value) for run in runs)
    print_table(
        "pr2392 at 1000 n evaluations", ["Peak MiB", "Gap, %"], [[show(peak, 0), show(gap)]]
    )
    note("One run; the whole process, with the instance.")
    verdict("under 300 MiB", peak, 300, strict=True, digits=0)
