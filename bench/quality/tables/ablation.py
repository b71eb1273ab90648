"""`adaptive` with each of its parts switched off."""

from collections.abc import Callable
from dataclasses import dataclass

from common import print_table

from quality.instances import suite
from quality.methods import ADAPTIVE
from quality.native import Problem, option_choices
from quality.report import note, show_mean, show_successes
from quality.runs import Method
from quality.study import Study
from quality.tables import subsets
from quality.tables.choices import BITS_BUDGET, MACHINES_BUDGET
from quality.tables.permutations import Entrant, suite_gaps
from quality.tables.sequences import EHRLICH_BUDGET, VARIABLE_BUDGETS


@dataclass(frozen=True)
class Column:
    title: str
    budgets: dict[str, int]  # by problem
    figure: Callable[[Study, Method], str]

    def is_unmoved(self, study: Study, method: Method) -> bool:
        """Whether the first runs end just as they do with every part, which spares the rest."""
        seeds = 1 if len(self.budgets) > 1 else 3

        def endings(of: Method) -> list[tuple[float, int]]:
            found = (study.runs(name, of, budget, seeds) for name, budget in self.budgets.items())
            return [(run.value, run.best_at) for runs in found for run in runs]

        whole = endings(ADAPTIVE)
        return bool(whole) and endings(method) == whole


def best_value(title: str, problem: str, budget: int, digits: int) -> Column:
    def figure(study: Study, method: Method) -> str:
        return show_mean(study.values(problem, method, budget), digits)

    return Column(title, {problem: budget}, figure)


def optimal_runs(title: str, problem: str, budget: int) -> Column:
    def figure(study: Study, method: Method) -> str:
        return show_successes(study.runs(problem, method, budget), Problem(problem, 1).optimum)

    return Column(title, {problem: budget}, figure)


def suite_column() -> Column:
    def figure(study: Study, method: Method) -> str:
        return show_mean(suite_gaps(study, Entrant(method), 1000))

    return Column("Suite, gap", {each.problem: 1000 * each.size for each in suite()}, figure)


def ablation_table(study: Study) -> None:
    columns = (
        suite_column(),
        best_value("clean1, accuracy", "clean1", subsets.BUDGET, 4),
        best_value("madelon, accuracy", "madelon", subsets.BUDGET, 4),
        optimal_runs("Ehrlich 64", "ehrlich:64", EHRLICH_BUDGET),
        best_value("Tour, profit", "route", VARIABLE_BUDGETS["route"], 0),
        optimal_runs("Trap-5", "trap", BITS_BUDGET),
        best_value("Makespan", "machines", MACHINES_BUDGET, 1),
    )
    nothing, *parts = option_choices(ADAPTIVE.algorithm, "without")
    rows = [[nothing, *(column.figure(study, ADAPTIVE) for column in columns)]]
    for part in parts:
        method = ADAPTIVE.using(f"without={part}")
        cells = ("" if c.is_unmoved(study, method) else c.figure(study, method) for c in columns)
        rows.append([f"`{part}`", *cells])
    print_table("Ablation", ["Without", *(column.title for column in columns)], rows)
    note(
        "Problems and budgets are those of the tables above. A cell is empty where the part has "
        "no role: the first runs without it ended just as they do with it."
    )
