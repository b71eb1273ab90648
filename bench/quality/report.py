"""Statistics and wording that the tables share. NaN stands for a figure that was not run."""

import math
import statistics
from collections.abc import Iterable, Sequence

from quality.runs import Run
from quality.study import SEEDS


def mean(values: Iterable[float]) -> float:
    listed = list(values)
    return statistics.fmean(listed) if listed else math.nan


def standard_error(values: Sequence[float]) -> float:
    return statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.nan


def lowest(figures: Iterable[float]) -> float:
    """Of those that were run."""
    return min((figure for figure in figures if not math.isnan(figure)), default=math.nan)


def highest(figures: Iterable[float]) -> float:
    return -lowest(-figure for figure in figures)


def successes(runs: Sequence[Run], optimum: float) -> int:
    return sum(run.value == optimum for run in runs)


def cost_of_success(runs: Sequence[Run], optimum: float) -> float:
    """All runs' evaluations, up to the optimum or to their end, over the runs that reached it."""
    if not runs:
        return math.nan
    spent = sum(run.best_at if run.value == optimum else run.evaluations for run in runs)
    solved = successes(runs, optimum)
    return spent / solved if solved else math.inf


def show(figure: float, digits: int = 2) -> str:
    if math.isnan(figure):
        return "not run"
    return "never" if math.isinf(figure) else f"{figure:,.{digits}f}"


def show_mean(values: Sequence[float], digits: int = 2) -> str:
    """With its standard error, and with the number of seeds unless that is the usual one."""
    text = show(mean(values), digits)
    if len(values) > 1:
        text += f" ± {show(standard_error(values), digits)}"
    return text if len(values) in (0, SEEDS) else f"{text} [{len(values)}]"


def show_successes(runs: Sequence[Run], optimum: float) -> str:
    if not runs:
        return show(math.nan)
    solved = successes(runs, optimum)
    cost = f" ({show(cost_of_success(runs, optimum), 0)})" if solved else ""
    return f"{solved} of {len(runs)}{cost}"


def verdict(target: str, low: float, high: float, *, strict: bool = False, digits: int = 2) -> None:
    """Prints whether a target is met, which it is if `low` is at most, or under, `high`."""
    if math.isnan(low) or math.isnan(high):
        print(f"- Not measured: {target}.")
        return
    met = math.isfinite(low) and (low < high if strict else low <= high)
    relation = "<" if low < high else "=" if low == high else ">"
    figures = f"{show(low, digits)} {relation} {show(high, digits)}"
    print(f"- {'Met' if met else '**Missed**'}: {target} ({figures}).", flush=True)


def note(text: str) -> None:
    """A paragraph under a table: how to read it. Verdicts may follow."""
    print(f"\n{text}\n", flush=True)
