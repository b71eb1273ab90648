"""Prints the tables of docs/quality.md, with a verdict on each target."""

import argparse
import hashlib
import os
from concurrent.futures import ProcessPoolExecutor

from common import BUILD, DATA

from quality.methods import ADAPTIVE
from quality.runs import RUNNER
from quality.study import Cache, Study
from quality.tables import ablation, choices, cost, permutations, sequences, small, subsets

TABLES = {
    "suite": permutations.suite_table,
    "budgets": permutations.budgets_table,
    "held-out": permutations.held_out_table,
    "gr24": permutations.gr24_table,
    "pr1002": permutations.large_table,
    "small": small.small_table,
    "subsets": subsets.subsets_table,
    "sequences": sequences.needles_table,
    "variable": sequences.variable_table,
    "bits": choices.bits_table,
    "choices": choices.machines_table,
    "cost": cost.cost_table,
    "memory": cost.memory_table,
    "batches": permutations.batch_table,
    "ablation": ablation.ablation_table,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m quality", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"of {', '.join(TABLES)}; by default, all")
    names = {"metavar": "A,B", "type": lambda text: text.split(","), "default": []}
    for flag, purpose in (
        ("--only", "run these algorithms alone; of the others, show the runs that are kept"),
        ("--skip", "run all algorithms but these"),
        ("--drop", "first forget the runs of these algorithms"),
    ):
        parser.add_argument(flag, help=purpose, **names)  # type: ignore[arg-type]
    parser.add_argument(
        "--keep",
        choices=("peers", "rivals", "all"),
        default="peers",
        help="whose runs outlast a change of the library: the outside peers' (the default), "
        "also our rivals', or also those of adaptive",
    )
    parser.add_argument("--seeds", type=int, default=100, help="make no run past this seed")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tables if name not in TABLES]:
        parser.error(f"no table is named {unknown[0]}")
    if not (DATA / "best-known.tsv").is_file():
        parser.error(f"{DATA} does not hold the public data: set HMMEDA_DATA")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    os.environ["HMMEDA_DATA"] = str(DATA)
    cache = Cache(BUILD / "quality.sqlite", hashlib.sha256(RUNNER.read_bytes()).hexdigest())
    if arguments.keep != "all":
        cache.drop_outdated(lambda name: arguments.keep == "rivals" and name != ADAPTIVE.algorithm)
    for algorithm in arguments.drop:
        cache.drop(algorithm)

    def may_run(algorithm: str) -> bool:
        return algorithm in (arguments.only or [algorithm]) and algorithm not in arguments.skip

    with ProcessPoolExecutor(arguments.jobs) as executor:
        study = Study(cache, executor, may_run, arguments.seeds)
        for name in arguments.tables or TABLES:
            TABLES[name](study)


if __name__ == "__main__":
    main()
