"""The paper's two experiments, at its settings."""

from dataclasses import dataclass

import numpy as np
from common import DATA
from numpy.typing import NDArray
from quality.methods import GA, GA_INVERSION, GREEDY, HMM_EDA, PBIL
from quality.runs import Method
from quality.study import Study

CHECKPOINTS = 40
SHORTEST_TOUR = 1272

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Experiment:
    name: str
    file: str
    problem: str
    budget: int
    methods: tuple[Method, ...]
    measure: str
    scale: int  # from the objective's values to the measure
    maximize: bool

    @property
    def checkpoints(self) -> range:
        step = self.budget // CHECKPOINTS
        return range(step, self.budget + 1, step)


TOURS = Experiment(
    name="gr24",
    file="tsplib/gr24.tsp",
    problem=f"{DATA}/tsplib/gr24.tsp",
    budget=60_000,
    methods=(HMM_EDA, GA, GA_INVERSION),
    measure="tour length",
    scale=1,
    maximize=False,
)
FEATURES = Experiment(
    name="spambase",
    file="tables/spambase.data",
    problem="spambase",
    budget=20_000,
    methods=(HMM_EDA, GA, GA_INVERSION, PBIL, GREEDY),
    measure="accuracy, %",
    scale=100,
    maximize=True,
)


@dataclass(frozen=True)
class Outcome:
    """For each method, a row for each run, with its best value at each checkpoint."""

    experiment: Experiment
    curves: dict[Method, Values]

    def final(self, method: Method) -> Values:
        return self.curves[method][:, -1]

    def after(self, method: Method, evaluations: int) -> Values:
        return self.curves[method][:, self.experiment.checkpoints.index(evaluations)]


def conduct(study: Study, experiment: Experiment, runs: int) -> Outcome:
    """Run i of each method has seed i, and so the same split of a table."""
    curves = {}
    for method in experiment.methods:
        charged = method if method == GREEDY else method.using("count-repeats=true")
        made = study.runs(
            experiment.problem, charged, experiment.budget, runs, experiment.checkpoints
        )
        curves[method] = experiment.scale * np.array([run.checkpoints for run in made])
    return Outcome(experiment, curves)
