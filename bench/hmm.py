"""The HMM against GHMM, hmmlearn and NumPy: training, scoring, decoding and sampling."""

import ctypes
import os
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import ga
import numpy as np
from common import COMMAND, best_seconds, print_table
from hmm_rivals import Job, Parameters, Shape, fit_ghmm, fit_hmmlearn, fit_numpy, fit_ours, peers
from threadpoolctl import threadpool_limits

SHAPE = "States, symbols, length, sequences"
LARGEST = Shape(64, 100, 100, 250)
# Each shape with its number of iterations, which is the same for every library.
HEADLINE = {
    Shape(25, 24, 24, 250): 20,
    Shape(10, 57, 8, 250): 50,
    LARGEST: 10,
    Shape(4, 4, 1000, 100): 20,
}
WIDER = {
    Shape(2, 2, 200, 200): 5,
    Shape(2, 5000, 200, 200): 5,
    Shape(17, 20, 100, 100, ragged=True): 5,
    Shape(33, 5000, 100, 100, ragged=True): 2,
    Shape(256, 100, 25, 32): 1,
    Shape(2, 4, 100_000, 1): 5,
    Shape(8, 20, 10_000, 3): 5,
    Shape(64, 20, 3000, 1): 2,
}
INFERENCE = [
    Shape(2, 4, 100_000, 1),
    Shape(8, 20, 1000, 20),
    Shape(33, 5000, 100, 50, ragged=True),
    Shape(256, 100, 200, 1),
]
HAS_AVX512 = "avx512f" in Path("/proc/cpuinfo").read_text()
LEVELS = ("avx512", "avx2", "baseline") if HAS_AVX512 else ("avx2", "baseline")

Fit = Callable[[Job, int], Parameters]


def milliseconds(seconds: float) -> str:
    """To three digits."""
    return f"{seconds * 1e3:.3g}"


def iteration_seconds(fit: Fit, job: Job, iterations: int, repeats: int = 2) -> float:
    """A whole call's time, over its iterations. The result must be the same as ours."""
    results: list[Parameters] = []
    seconds = best_seconds(lambda: results.append(fit(job, iterations)), repeats)
    for theirs, ours in zip(results[0], fit_ours(job, iterations), strict=True):
        np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-4)
    return seconds / iterations


def peak_rate() -> float:
    """Single-precision operations a second on one core."""
    work = partial(peers().multiply_add, ctypes.c_long(3_000_000))
    return float(work()) / best_seconds(work)


def headline_row(shape: Shape, iterations: int, peak: float) -> list[str]:
    """Only the three matrix products of each step count as operations."""
    job = Job(shape)
    ghmm, hmmlearn = (iteration_seconds(fit, job, iterations) for fit in (fit_ghmm, fit_hmmlearn))
    numpy, ours = (iteration_seconds(fit, job, iterations, 10) for fit in (fit_numpy, fit_ours))
    rate = 6 * shape.states**2 * (shape.length - 1) * shape.sequences / ours
    ratios = f"{min(ghmm, hmmlearn) / ours:.0f}x", f"{numpy / ours:.1f}x"
    times = map(milliseconds, (ghmm, hmmlearn, numpy, ours))
    return [str(shape), *times, *ratios, f"{rate / 1e9:.0f} ({rate / peak:.0%})"]


def at_each_level(measure: Callable[[], float], rival: float) -> list[str]:
    """Our time and its ratio to the rival's, under each cap on the vector level."""
    cells = []
    for level in LEVELS:
        with mock.patch.dict(os.environ, HMMEDA_SIMD=level):
            seconds = measure()
        cells.append(f"{milliseconds(seconds)} ({rival / seconds:.1f}x)")
    return cells


def wider_row(shape: Shape, iterations: int) -> list[str]:
    """Against the faster of the two libraries."""
    job = Job(shape)
    rivals = [iteration_seconds(fit, job, iterations) for fit in (fit_ghmm, fit_hmmlearn)]
    ours = at_each_level(partial(iteration_seconds, fit_ours, job, iterations, 3), min(rivals))
    return [str(shape), *map(milliseconds, rivals), *ours]


def inference_rows(shape: Shape) -> list[list[str]]:
    """Decoding and sampling take the sequences as one; sampling, at most 2,000 symbols of it."""
    job = Job(shape)
    ours, theirs, column = job.our_model(), job.hmmlearn_model(), job.symbols[:, None]
    drawn = min(len(job.symbols), 2000)
    np.testing.assert_allclose(
        ours.log_likelihood(job.sequences), theirs.score(column, job.lengths), rtol=1e-10
    )
    calls: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "log-likelihood": (
            partial(ours.log_likelihood, job.sequences),
            partial(theirs.score, column, job.lengths),
        ),
        "Viterbi": (partial(ours.decode, job.symbols), partial(theirs.decode, column)),
        f"{drawn} samples": (partial(ours.sample, 1, drawn), partial(theirs.sample, drawn)),
    }
    rows = []
    for name, (our_call, their_call) in calls.items():
        rival = best_seconds(their_call)
        cells = at_each_level(partial(best_seconds, our_call), rival)
        rows.append([str(shape), name, milliseconds(rival), *cells])
    return rows


def threads_row(iterations: int = 20) -> list[str]:
    """One thread against two."""
    job = Job(LARGEST)
    fits = [partial(fit_ours, job, iterations, threads) for threads in (1, 2)]
    same = all(map(np.array_equal, fits[0](), fits[1]()))
    one, two = (best_seconds(fit, 5) / iterations for fit in fits)
    cells = milliseconds(one), milliseconds(two), f"{one / two:.2f}x", "yes" if same else "NO"
    return [str(LARGEST), *cells]


def solve_gr24(seed: int) -> float:
    """Runs the command, and returns its peak memory in MiB."""
    options = f"--algorithm hmm-eda --evaluations {ga.EVALUATIONS} --count-repeats --threads 1"
    command = [str(COMMAND), "solve", str(ga.INSTANCE), *options.split(), f"--seed={seed}"]
    # A child of this process would report Python's peak as its own.
    run = subprocess.run(["time", "--format=%M", *command], capture_output=True, check=True)
    return int(run.stderr.split()[-1]) / 1024


def whole_run_row(runs: int = 3) -> list[str]:
    """Mean times over the same seeds."""
    ours, peaks = ga.measure(solve_gr24, runs)
    deap, _ = ga.measure(ga.run_deap, runs)
    return [f"{deap:.2f}", f"{ours:.2f}", f"{deap / ours:.1f}x", f"{max(peaks):.1f}"]


def main() -> None:
    """Prints the tables."""
    peak = peak_rate()
    ratios = ["Over GHMM and hmmlearn", "Over NumPy", f"GFLOP/s (of a peak of {peak / 1e9:.0f})"]
    print_table(
        "Baum-Welch on one thread, ms an iteration (whole calls of 10 to 50 iterations)",
        [SHAPE, "GHMM", "hmmlearn", "NumPy float32", "hmmeda", *ratios],
        [headline_row(shape, iterations, peak) for shape, iterations in HEADLINE.items()],
    )
    print_table(
        "Baum-Welch on two threads, ms an iteration",
        [SHAPE, "One", "Two", "Gain", "Identical"],
        [threads_row()],
    )
    print_table(
        "A whole run on gr24: 60,000 evaluations, one thread",
        ["DEAP's GA, s", "`hmmeda solve --algorithm hmm-eda`, s", "Gain", "Peak memory, MiB"],
        [whole_run_row()],
    )
    levels = [f"hmmeda, up to {level}" for level in LEVELS]
    print_table(
        "Baum-Welch on other shapes and vector levels, ms an iteration",
        [SHAPE, "GHMM", "hmmlearn", *levels],
        [wider_row(shape, iterations) for shape, iterations in WIDER.items()],
    )
    print_table(
        "Scoring, decoding and sampling, ms a call",
        [SHAPE, "Call", "hmmlearn", *levels],
        [row for shape in INFERENCE for row in inference_rows(shape)],
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
