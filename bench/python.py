"""The Python package: its overhead, its HMM, and its feature selector, each beside its peers."""

import argparse
import array
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from ctypes import byref
from pathlib import Path
from typing import Any

import hmmeda
import numpy as np
from common import DATA, best_seconds, print_table
from deap import algorithms, base, creator, tools
from hmmeda import _native
from hmmeda.hmm import _Packed
from hmmeda.sklearn import FeatureSelector
from mlxtend.feature_selection import SequentialFeatureSelector as MlxtendSelector
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import ElementwiseProblem
from pymoo.operators.crossover.ox import OrderCrossover
from pymoo.operators.mutation.inversion import InversionMutation
from pymoo.operators.sampling.rnd import PermutationRandomSampling
from pymoo.optimize import minimize as pymoo_minimize
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

OUR_EVALUATIONS = 20_000
OUR_OPTIONS: dict[str, Any] = {"evaluations": OUR_EVALUATIONS, "seed": 1, "threads": 1}
PEER_EVALUATIONS = 2000
HMM_SHAPES = [(25, 24, 24, 250), (10, 57, 8, 250), (64, 100, 100, 250), (4, 4, 1000, 100)]
HMM_ITERATIONS = 30
SELECTOR_SEEDS = range(1, 8)
# The peers take a minute each for 8 of madelon's 500 features.
SELECTOR_SIZES = {"spambase": 8, "madelon": 3}


class Tour:
    """A plain Python objective that keeps the time spent in it."""

    def __init__(self, cities: int, folder: Path) -> None:
        points = np.random.default_rng(1).integers(10_000, size=(cities, 2))
        self.cities, self.calls, self.seconds = cities, 0, 0.0
        self.distances = np.rint(np.linalg.norm(points[:, None] - points, axis=2)).tolist()
        self.path = folder / "cities.tsp"
        header = f"TYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        self.path.write_text(
            header + "".join(f"{i} {x} {y}\n" for i, (x, y) in enumerate(points, 1))
        )

    def length(self, tour: Any) -> float:
        start = time.perf_counter()
        total, stops = 0.0, tour if isinstance(tour, list) else tour.tolist()
        previous = stops[-1]
        for stop in stops:
            total += self.distances[previous][stop]
            previous = stop
        self.calls += 1
        self.seconds += time.perf_counter() - start
        return total

    def overhead(self, search: Callable[["Tour"], object]) -> float:
        """The least microseconds an evaluation spent outside the objective, in three runs."""

        def once() -> float:
            self.calls, self.seconds = 0, 0.0
            seconds = best_seconds(lambda: search(self), 1)
            return (seconds - self.seconds) / self.calls * 1e6

        return min(once() for _ in range(3))


def run_deap(tour: Tour) -> None:
    """As in DEAP's own TSP example."""
    if not hasattr(creator, "Individual"):
        creator.create("Fitness", base.Fitness, weights=(-1.0,))
        creator.create("Individual", array.array, typecode="i", fitness=creator.Fitness)
    toolbox = base.Toolbox()
    toolbox.register("mate", tools.cxPartialyMatched)
    toolbox.register("mutate", tools.mutShuffleIndexes, indpb=0.05)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("evaluate", lambda individual: (tour.length(individual),))
    random.seed(1)
    orders = (random.sample(range(tour.cities), tour.cities) for _ in range(300))
    population = list(map(creator.Individual, orders))
    algorithms.eaSimple(population, toolbox, 0.7, 0.2, PEER_EVALUATIONS // 230, verbose=False)


def run_pymoo(tour: Tour) -> None:
    """With the operators of pymoo's own permutation example, and its default population."""

    class Problem(ElementwiseProblem):  # type: ignore[misc]
        def _evaluate(self, x: Any, out: dict[str, Any], *_: Any, **__: Any) -> None:
            out["F"] = tour.length(x)

    method = GA(
        sampling=PermutationRandomSampling(),
        crossover=OrderCrossover(),
        mutation=InversionMutation(),
        eliminate_duplicates=True,
    )
    problem = Problem(n_var=tour.cities, n_obj=1, xl=0, xu=tour.cities - 1, vtype=int)
    pymoo_minimize(problem, method, ("n_eval", PEER_EVALUATIONS), seed=1)


def run_ours(tour: Tour, as_lists: bool = False) -> None:
    space = hmmeda.Permutation(range(tour.cities) if as_lists else tour.cities, True, True)
    hmmeda.minimize(tour.length, space, **OUR_OPTIONS)


def run_ask_and_tell(tour: Tour) -> None:
    space = hmmeda.Permutation(tour.cities, True, True)
    optimizer = hmmeda.Optimizer(space, **OUR_OPTIONS)
    while batch := optimizer.ask():
        optimizer.tell(batch, [tour.length(x) for x in batch])


def overhead_rows(tour: Tour) -> list[list[str]]:
    problem = hmmeda.load(tour.path)
    in_c = best_seconds(lambda: problem.solve(**OUR_OPTIONS))
    in_c *= 1e6 / OUR_EVALUATIONS
    pymoo, deap = tour.overhead(run_pymoo), tour.overhead(run_deap)
    ours = {
        "`minimize`, arrays": tour.overhead(run_ours),
        "`minimize`, lists": tour.overhead(lambda tour: run_ours(tour, as_lists=True)),
        "`ask` and `tell`": tour.overhead(run_ask_and_tell),
    }
    peers = [f"{pymoo:.0f}", f"{deap:.1f}"]
    return [
        [
            *(str(tour.cities), call, f"{cost:.2f}", f"{cost - in_c:.2f}", *peers),
            *(f"{pymoo / cost:.1f}x", f"{deap / cost:.1f}x"),
        ]
        for call, cost in ours.items()
    ]


def report_overhead() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for cities in (24, 100) for row in overhead_rows(Tour(cities, Path(folder)))]
    header = ["Cities", "Call", "hmmeda", "Of it, the binding", "pymoo", "DEAP"]
    title = "Python: microseconds an evaluation outside the objective"
    print_table(title, [*header, "Against pymoo", "Against DEAP"], rows)
    print("\nThe binding's share is the time beyond the same search run wholly in C.")


def hmm_row(states: int, symbols: int, length: int, count: int) -> list[str]:
    block = np.random.default_rng(1).integers(symbols, size=(count, length))
    packed, settings = _Packed(block, None), _native.FitSettings(HMM_ITERATIONS, 0, 1)

    def seconds(fit: Callable[[hmmeda.HMM], object]) -> float:
        models = iter([hmmeda.HMM(states, symbols, seed=1) for _ in range(5)])
        return best_seconds(lambda: fit(next(models)), 5)

    c_fit, lists = _native.library.hmm_fit, block.tolist()
    in_c = seconds(lambda model: c_fit(model._handle, byref(packed.native), byref(settings), None))
    from_array = seconds(lambda model: model.fit(block, HMM_ITERATIONS, 0))
    from_lists = seconds(lambda model: model.fit(lists, HMM_ITERATIONS, 0))
    cells = [f"{time * 1e3:.2f} ({time / in_c - 1:+.0%})" for time in (from_array, from_lists)]
    return [f"{states}, {symbols}, {length}, {count}", f"{in_c * 1e3:.2f}", *cells]


def report_hmm() -> None:
    print_table(
        f"Python: milliseconds for {HMM_ITERATIONS} iterations of Baum-Welch",
        ["States, symbols, length, sequences", "The C call", "`fit`, an array", "`fit`, lists"],
        [hmm_row(*shape) for shape in HMM_SHAPES],
    )


def tables() -> dict[str, tuple[Any, Any]]:
    spambase = np.loadtxt(DATA / "tables" / "spambase.data", delimiter=",")
    madelon = [np.loadtxt(DATA / "tables" / f"madelon_valid.{part}") for part in ("data", "labels")]
    return {"spambase": (spambase[:, :-1], spambase[:, -1]), "madelon": (madelon[0], madelon[1])}


def selector_rows(name: str, X: Any, y: Any, size: int, fold_count: int) -> list[list[str]]:
    X = StandardScaler().fit_transform(X)
    folds = list(StratifiedKFold(fold_count, shuffle=True, random_state=1).split(X, y))
    model = KNeighborsClassifier(1)

    def fit(selector: Any) -> tuple[float, float]:
        """Seconds, and scikit-learn's score of what was chosen."""
        seconds = best_seconds(lambda: selector.fit(X, y), 1)
        return seconds, cross_val_score(model, selector.transform(X), y, cv=folds).mean()

    peers = {
        "scikit-learn": fit(SequentialFeatureSelector(model, n_features_to_select=size, cv=folds)),
        "mlxtend": fit(MlxtendSelector(model, k_features=size, cv=folds)),
    }
    quickest = min(seconds for seconds, _ in peers.values())
    goal = max(score for _, score in peers.values()) - 1e-12

    def our_row(strict: bool) -> list[str]:
        settings: dict[str, Any] = {"cv": folds, "strict_ties": strict, "target": goal}
        settings |= {"evaluations": None, "seconds": quickest / 10}
        selectors = [FeatureSelector(size=size, random_state=i, **settings) for i in SELECTOR_SEEDS]
        times, scores = zip(*map(fit, selectors), strict=True)
        reached = [selector.best_score_ >= goal for selector in selectors]
        seconds = statistics.median(np.where(reached, times, np.inf))
        return [
            f"`FeatureSelector({'strict_ties=True' if strict else ''})`",
            f"{statistics.median(selector.best_score_ for selector in selectors):.4f}",
            f"{statistics.median(scores):.4f}",
            f"{seconds:.3f} ({sum(reached)} of {len(reached)} reached it)",
            f"{quickest / seconds:.0f}x",
        ]

    rows = [[peer, *[f"{score:.4f}"] * 2, f"{t:.1f}", ""] for peer, (t, score) in peers.items()]
    return [[f"{name}, {size}", *row] for row in (*rows, our_row(False), our_row(True))]


def report_selector(size: int | None, folds: int) -> None:
    if not DATA.is_dir():
        print("\nFeatureSelector is skipped without the public data: set HMMEDA_DATA.")
        return
    rows = []
    for name, (X, y) in tables().items():
        rows += selector_rows(name, X, y, size or SELECTOR_SIZES[name], folds)
    print_table(
        f"Python: time to the score of forward selection (1-NN, {folds} folds, standardised)",
        ["Table, features", "Selector", "Own score", "By scikit-learn", "Seconds", "Sooner"],
        rows,
    )
    print(
        f"\nOurs are medians of {len(SELECTOR_SEEDS)} seeds. Each stops when its own score reaches "
        "the better peer's, or at a tenth of the quicker peer's time."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["overhead", "hmm", "selector"])
    parser.add_argument("--size", type=int, help="features to select from both tables")
    parser.add_argument("--folds", type=int, default=3)
    arguments = parser.parse_args()
    reports: dict[str, Callable[[], None]] = {
        "overhead": report_overhead,
        "hmm": report_hmm,
        "selector": lambda: report_selector(arguments.size, arguments.folds),
    }
    with threadpool_limits(1):
        for part in [arguments.only] if arguments.only else reports:
            reports[part]()
