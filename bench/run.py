"""What `hmmeda run` and the journal cost."""

import json
import subprocess
import tempfile

from common import BUILD, COMMAND, best_seconds, print_table

WORKER = str(BUILD / "trivial_worker")
ITEMS = [f"item{number}" for number in range(20)]


def run(evaluations: int, *words: object) -> None:
    space = ["--permutation", "--items", ",".join(ITEMS), "--seed", 1, "--evaluations", evaluations]
    done = subprocess.run(
        [COMMAND, "run", "--json", *map(str, [*space, *words])], capture_output=True, check=True
    )
    result = json.loads(done.stdout)
    if (result["evaluations"], result["failures"]) != (evaluations, 0):
        raise RuntimeError(f"the run fell short: {result}")


def rate(evaluations: int, *words: object, repeats: int = 3) -> float:
    return evaluations / best_seconds(lambda: run(evaluations, *words), repeats)


def xargs_rate(count: int, jobs: int) -> float:
    lines = (" ".join(ITEMS) + "\n").encode() * count
    words = ["xargs", "-P", str(jobs), "-L", "1", WORKER]
    return count / best_seconds(
        lambda: subprocess.run(words, input=lines, capture_output=True, check=True)
    )


def compare_jobs() -> None:
    sleeper = ["--", "sh", "-c", f'sleep 0.05; exec "{WORKER}" "$@"', "sh", "{+}"]
    rates = {jobs: rate(24 * jobs, "--jobs", jobs, *sleeper, repeats=1) for jobs in (1, 8)}
    print_table(
        "hmmeda run: an objective that sleeps 50 ms",
        ["Jobs", "Evaluations a second", "Against one job"],
        [[jobs, f"{each:.1f}", f"{each / rates[1]:.2f}x"] for jobs, each in rates.items()],
    )


def compare_processes() -> None:
    rows = []
    for jobs in (1, 2, 8):
        ours = rate(600, "--jobs", jobs, "--", WORKER, "{+}")
        theirs = xargs_rate(600, jobs)
        kept = rate(30_000, "--jobs", jobs, "--persistent", "--", WORKER)
        rows.append(
            [jobs, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}x", f"{kept:,.0f}"]
        )
    print_table(
        "hmmeda run: evaluations a second of a trivial C program, 20 items",
        ["Jobs", "A process each", "xargs -P", "Ratio", "--persistent"],
        rows,
    )


def compare_journal() -> None:
    rows = []
    for algorithm, items in (("adaptive", 20), ("adaptive", 100), ("random", 100)):
        with tempfile.TemporaryDirectory() as folder:
            words = [str(BUILD / "journal_cost"), algorithm, str(items), f"{folder}/journal"]
            output = subprocess.run(words, capture_output=True, check=True).stdout
        plain, writing, resuming = map(float, output.split())
        seconds = [f"{each:.2f}" for each in (plain, writing, resuming)]
        rows.append([algorithm, items, *seconds, f"{resuming / plain:.2f}x"])
    print_table(
        "The journal: seconds for a million evaluations of a free objective",
        ["Algorithm", "Items", "No journal", "Writing one", "Resuming it", "Resuming / no journal"],
        rows,
    )


if __name__ == "__main__":
    compare_jobs()
    compare_processes()
    compare_journal()
