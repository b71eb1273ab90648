"""Our `ga` and `hmm-eda` beside DEAP's GA, on gr24 at the paper's settings."""

import math
import random
import statistics
import time
from collections.abc import Callable
from itertools import pairwise

import hmmeda
from common import DATA, print_table
from deap import algorithms, base, creator, tools

INSTANCE = DATA / "tsplib" / "gr24.tsp"
CITIES = 24
EVALUATIONS = 60_000
POPULATION = 500

creator.create("Length", base.Fitness, weights=(-1.0,))
creator.create("Tour", list, fitness=creator.Length)


def read_distances() -> list[list[int]]:
    """The file lists the lower triangle, diagonal included."""
    numbers = iter(INSTANCE.read_text().partition("EDGE_WEIGHT_SECTION")[2].split())
    lower = [[int(next(numbers)) for _ in range(row + 1)] for row in range(CITIES)]
    return [[lower[max(a, b)][min(a, b)] for b in range(CITIES)] for a in range(CITIES)]


def run_deap(seed: int) -> float:
    """The loop of eaSimple, stopped by the budget."""
    distances = read_distances()
    random.seed(seed)
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxPartialyMatched)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.05)
    tours = [creator.Tour(random.sample(range(CITIES), CITIES)) for _ in range(POPULATION)]
    best, left = math.inf, EVALUATIONS
    while True:
        for tour in [tour for tour in tours if not tour.fitness.valid][:left]:
            length = distances[tour[-1]][tour[0]] + sum(distances[a][b] for a, b in pairwise(tour))
            tour.fitness.values = (length,)
            best, left = min(best, length), left - 1
        if left == 0:
            return best
        winners = tools.selTournament(tours, POPULATION, tournsize=4)
        tours = algorithms.varAnd(winners, toolbox, cxpb=0.3, mutpb=0.2)


def ours(algorithm: str) -> Callable[[int], float]:
    def run(seed: int) -> float:
        problem = hmmeda.load(INSTANCE)
        result = problem.solve(
            algorithm=algorithm, evaluations=EVALUATIONS, count_repeats=True, seed=seed, threads=1
        )
        return float(result.value)

    return run


def measure(run: Callable[[int], float], runs: int) -> tuple[float, list[float]]:
    """The mean seconds a run, and each run's best length."""
    start = time.perf_counter()
    lengths = [run(seed) for seed in range(1, runs + 1)]
    return (time.perf_counter() - start) / runs, lengths


def main() -> None:
    measured = {
        "DEAP's GA": measure(run_deap, 8),
        "`ga`": measure(ours("ga"), 200),
        "`hmm-eda`": measure(ours("hmm-eda"), 8),
    }
    peer_seconds = measured["DEAP's GA"][0]
    rows = []
    for name, (seconds, lengths) in measured.items():
        error = statistics.stdev(lengths) / math.sqrt(len(lengths))
        mean = f"{statistics.fmean(lengths):.0f} ± {error:.0f}"
        rows.append([name, len(lengths), mean, f"{seconds:.3f}", f"{peer_seconds / seconds:.1f}x"])
    print_table(
        "gr24, 60,000 evaluations, one thread",
        ["Method", "Runs", "Mean length ± standard error", "Seconds a run", "Speed against DEAP"],
        rows,
    )


if __name__ == "__main__":
    main()
