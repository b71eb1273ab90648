"""Each claim of the paper, with the test that decides it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from quality.methods import GA, GA_INVERSION, GREEDY, HMM_EDA, PBIL
from quality.runs import Method
from scipy import stats

from paper.experiments import SHORTEST_TOUR, Outcome

SIGNIFICANCE = 0.05
SAME_ACCURACY = 0.25  # in points


class Finding(NamedTuple):
    claim: str
    verdict: str
    evidence: str


class Contest(NamedTuple):
    ahead: bool  # significantly, like `behind`
    behind: bool
    evidence: str

    def finding(self, claim: str, *, ahead: bool) -> Finding:
        """The claim is that the first method is ahead, or else that it is behind."""
        if not (self.ahead or self.behind):
            return Finding(claim, "no significant difference", self.evidence)
        return Finding(claim, verdict(self.ahead == ahead), self.evidence)


def verdict(holds: bool | np.bool_) -> str:
    return "holds" if holds else "**does not hold**"


def contest(outcome: Outcome, one: Method, other: Method, evaluations: int) -> Contest:
    """A two-sided rank test; paired where the runs share their splits."""
    ours, theirs = outcome.after(one, evaluations), outcome.after(other, evaluations)
    paired = outcome.experiment.maximize
    if np.array_equal(ours, theirs):
        chance = 1.0
    else:
        chance = float((stats.wilcoxon if paired else stats.mannwhitneyu)(ours, theirs).pvalue)
    better = (ours.mean() > theirs.mean()) == outcome.experiment.maximize
    digits = 2 if paired else 0
    return Contest(
        better and chance < SIGNIFICANCE,
        not better and chance < SIGNIFICANCE,
        f"{ours.mean():.{digits}f} against {theirs.mean():.{digits}f} after {evaluations:,} "
        f"evaluations (p = {chance:.1g})",
    )


def tour_findings(tours: Outcome) -> Iterator[Finding]:
    budget = tours.experiment.budget
    early = contest(tours, GA, HMM_EDA, budget // 10)
    yield early.finding("The GA converges faster", ahead=True)
    final = contest(tours, GA, HMM_EDA, budget)
    yield final.finding("The GA ends significantly worse", ahead=False)
    final = contest(tours, GA_INVERSION, HMM_EDA, budget)
    yield final.finding("The same, of a GA with order crossover and inversion", ahead=False)
    lengths = tours.final(HMM_EDA)
    hits = int((lengths == SHORTEST_TOUR).sum())
    yield Finding(
        "HMM-EDA often finds the optimum (in a tenth of the runs or more)",
        verdict(10 * hits >= len(lengths)),
        f"in {hits} of {len(lengths)} runs",
    )
    ratio = tours.final(GA).var() / lengths.var() if lengths.var() > 0 else np.inf
    yield Finding(
        "The GA's results vary almost three times as much (twice or more)",
        verdict(ratio >= 2),
        f"{ratio:.1f} times the variance, {np.sqrt(ratio):.1f} times the deviation",
    )


def feature_findings(features: Outcome) -> Iterator[Finding]:
    budget = features.experiment.budget
    accuracy = features.final(HMM_EDA).mean()
    yield Finding(
        "HMM-EDA reaches about 90% (within a point)",
        verdict(abs(accuracy - 90) <= 1),
        f"{accuracy:.2f}",
    )
    yield Finding(
        f"HMM-EDA and the GA end the same (within {SAME_ACCURACY} points)",
        verdict(abs(accuracy - features.final(GA).mean()) <= SAME_ACCURACY),
        contest(features, HMM_EDA, GA, budget).evidence,
    )
    early = contest(features, HMM_EDA, GA, budget // 4)
    yield early.finding("HMM-EDA converges faster than the GA", ahead=True)
    final = contest(features, PBIL, HMM_EDA, budget)
    yield final.finding("PBIL does poorly", ahead=False)
    final = contest(features, GREEDY, HMM_EDA, budget)
    yield final.finding(
        "Not in the paper: greedy forward selection ends behind HMM-EDA", ahead=False
    )
