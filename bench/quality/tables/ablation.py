"""`adaptive` with each of its parts switched off."""

from common import print_table

from quality.methods import ADAPTIVE
from quality.native import Problem, option_choices
from quality.report import note, show_mean, show_successes
from quality.runs import Method
from quality.study import Study
from quality.tables.choices import BITS_BUDGET, MACHINES_BUDGET
from quality.tables.permutations import Entrant, suite_gaps
from quality.tables.sequences import EHRLICH_BUDGET, VARIABLE_BUDGETS
from quality.tables.subsets import accuracies


def figures(study: Study, method: Method) -> dict[str, str]:
    def solved(problem: str, budget: int) -> str:
        return show_successes(study.runs(problem, method, budget), Problem(problem, 1).optimum)

    def value(problem: str, budget: int, digits: int) -> str:
        return show_mean(study.values(problem, method, budget), digits)

    return {
        "Suite, gap": show_mean(suite_gaps(study, Entrant(method), 1000)),
        "clean1, accuracy": show_mean(accuracies(study, "clean1", method)),
        "Ehrlich 64": solved("ehrlich:64", EHRLICH_BUDGET),
        "Tour, profit": value("route", VARIABLE_BUDGETS["route"], 0),
        "Trap-5": solved("trap", BITS_BUDGET),
        "Makespan": value("machines", MACHINES_BUDGET, 1),
    }


def ablation_table(study: Study) -> None:
    found = {"nothing": figures(study, ADAPTIVE)}
    for part in option_choices(ADAPTIVE.algorithm, "without"):
        if part not in found:
            found[f"`{part}`"] = figures(study, ADAPTIVE.using(f"without={part}"))
    rows = [[part, *row.values()] for part, row in found.items()]
    print_table("Ablation", ["Without", *found["nothing"]], rows)
    note("Problems, budgets and seeds are those of the tables above.")
