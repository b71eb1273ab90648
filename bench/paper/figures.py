"""The paper's figures 2 to 4: convergence, and the spread of the final values."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from quality.methods import GA, GA_INVERSION, GREEDY, HMM_EDA, PBIL

from paper.experiments import Outcome

COLOURS = {
    HMM_EDA: "#0072b2",
    GA: "#d55e00",
    GA_INVERSION: "#009e73",
    PBIL: "#cc79a7",
    GREEDY: "#555555",
}


def draw(outcome: Outcome, path: Path) -> None:
    experiment = outcome.experiment
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    progress, spread = figure.subplots(1, 2, width_ratios=(4, 3))
    labels = [method.label.replace("`", "") for method in experiment.methods]
    for place, (method, label) in enumerate(zip(experiment.methods, labels, strict=True)):
        colour = COLOURS[method]
        low, median, high = np.percentile(outcome.curves[method], (25, 50, 75), axis=0)
        progress.plot(experiment.checkpoints, median, color=colour, label=label)
        progress.fill_between(experiment.checkpoints, low, high, color=colour, alpha=0.2, lw=0)
        spread.boxplot(
            outcome.final(method),
            positions=[place],
            widths=0.6,
            tick_labels=[label.replace(" ", "\n").replace("\norder\n", " order\n")],
            medianprops={"color": colour, "linewidth": 2},
            flierprops={"markersize": 3},
        )
    progress.set(xlabel="evaluations", ylabel=experiment.measure, xlim=(0, experiment.budget))
    progress.set_title(f"{experiment.name}: best so far, median and quartiles")
    progress.locator_params(axis="x", nbins=6)
    progress.legend(frameon=False)
    spread.set_title(f"after {experiment.budget:,} evaluations")
    spread.tick_params(axis="x", labelsize="small")
    for axes in (progress, spread):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90)
