"""Eight features for a nearest-neighbour classifier, under the paper's protocol."""

from common import print_table

from quality.methods import ADAPTIVE, ANNEAL, GA, GREEDY, HMM_EDA, PBIL, RANDOM
from quality.report import highest, mean, note, show_mean, verdict
from quality.runs import Method
from quality.study import Study

TABLES = ("spambase", "sonar", "clean1", "madelon")
BUDGET = 2000
PAPER_BUDGET = 20_000
PAPER_HMM_EDA = HMM_EDA.using("count-repeats=true")


def accuracies(study: Study, table: str, method: Method) -> list[float]:
    # Greedy selection takes what it needs: up to 3,972 evaluations, on madelon.
    budget = PAPER_BUDGET if method == GREEDY else BUDGET
    return [100 * value for value in study.values(table, method, budget)]


def subsets_table(study: Study) -> None:
    chosen = (ADAPTIVE, GREEDY, ANNEAL, GA, HMM_EDA, PBIL, RANDOM)
    found = {
        method: {name: accuracies(study, name, method) for name in TABLES} for method in chosen
    }
    paper = [100 * value for value in study.values("spambase", PAPER_HMM_EDA, PAPER_BUDGET)]
    rows = [[method.label, *map(show_mean, found[method].values())] for method in chosen]
    rows.append([f"{HMM_EDA.label}, {PAPER_BUDGET:,} evaluations", show_mean(paper), "", "", ""])
    print_table("Subsets", ["Method", *TABLES], rows)
    ours = found[ADAPTIVE]
    note(
        f"Accuracy in percent after {BUDGET:,} evaluations. "
        "Greedy forward selection runs to its end: 428, 452, 1,300 and 3,972 evaluations."
    )
    target = f"on spambase, what `hmm-eda` reaches in {PAPER_BUDGET:,} evaluations"
    verdict(target, mean(paper), mean(ours["spambase"]))
    for name in TABLES:
        rival = highest(mean(found[method][name]) for method in (GREEDY, GA))
        verdict(f"ahead of greedy and of `ga` on {name}", rival, mean(ours[name]), strict=True)
