"""Reruns the paper's experiments; prints the tables of docs/paper.md and draws its figures."""

import argparse
import hashlib
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from common import BUILD, DATA, print_table
from quality.runs import RUNNER
from quality.study import Cache, Study

from paper.claims import feature_findings, tour_findings
from paper.experiments import FEATURES, TOURS, Outcome, conduct
from paper.figures import draw


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m paper", description=__doc__)
    runs = os.environ.get("RUNS") or "100"
    parser.add_argument("--runs", type=int, default=runs, help="of each method; RUNS, or 100")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    parser.add_argument("--pictures", type=Path, default=BUILD, help="the folder for the figures")
    arguments = parser.parse_args()
    if arguments.runs < 2:
        parser.error("a comparison needs at least 2 runs")
    for experiment in (TOURS, FEATURES):
        if not (DATA / experiment.file).is_file():
            parser.error(
                f"{DATA / experiment.file} is missing: docs/paper.md says where to get it, "
                "and HMMEDA_DATA names another folder"
            )
    return arguments


def print_summary(outcome: Outcome) -> None:
    experiment = outcome.experiment
    digits = 2 if experiment.maximize else 1
    rows = []
    for method in experiment.methods:
        values = outcome.final(method)
        best = values.max() if experiment.maximize else values.min()
        figures = (values.mean(), values.std(ddof=1), np.median(values), best)
        rows.append([method.label, *(f"{figure:.{digits}f}" for figure in figures)])
    title = f"{experiment.name}: {experiment.measure}, {len(values)} runs"
    print_table(title, ["Method", "Mean", "Deviation", "Median", "Best"], rows)


def main() -> None:
    arguments = parse_arguments()
    os.environ["HMMEDA_DATA"] = str(DATA)
    arguments.pictures.mkdir(parents=True, exist_ok=True)
    cache = Cache(BUILD / "paper.sqlite", hashlib.sha256(RUNNER.read_bytes()).hexdigest())
    cache.drop_outdated(lambda _: False)
    with ProcessPoolExecutor(arguments.jobs) as executor:
        study = Study(cache, executor, lambda _: True, arguments.runs)
        for experiment, findings in ((TOURS, tour_findings), (FEATURES, feature_findings)):
            outcome = conduct(study, experiment, arguments.runs)
            print_summary(outcome)
            header = ["Claim", "Verdict", "Evidence"]
            print_table(f"Claims about {experiment.name}", header, findings(outcome))
            picture = arguments.pictures / f"paper-{experiment.name}.png"
            draw(outcome, picture)
            print(f"\nFigure: {picture}", flush=True)


if __name__ == "__main__":
    main()
