"""One run of one method: ours through quality_run, a peer's in this process."""

import contextlib
import importlib
import subprocess
import time
from dataclasses import dataclass, replace

from common import BUILD

from quality.native import Problem
from quality.peers.objective import Finished, Objective

RUNNER = BUILD / "quality_run"
PEERS = ("greedy", "optuna", "nevergrad", "pymoo", "gomea")


@dataclass(frozen=True)
class Method:
    label: str
    algorithm: str  # one of the library's, or one of PEERS
    options: tuple[str, ...] = ()  # each as name=value

    def using(self, *options: str) -> "Method":
        return replace(self, options=self.options + options)


@dataclass(frozen=True)
class Job:
    problem: str
    method: Method
    budget: int
    seed: int
    checkpoints: tuple[int, ...] = ()


@dataclass(frozen=True)
class Run:
    value: float
    best_at: int
    evaluations: int
    optimizer_seconds: float  # outside the objective
    checkpoints: list[float]
    peak_mib: float = 0  # not measured for peers


def run_ours(job: Job) -> Run:
    words = [job.problem, str(job.seed), str(job.seed), f"algorithm={job.method.algorithm}"]
    words += [f"evaluations={job.budget}", "at=" + ",".join(map(str, job.checkpoints))]
    words += job.method.options
    done = subprocess.run(
        ["time", "--format=%M", RUNNER, *words], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"quality_run {' '.join(words)}: {done.stderr}")
    _, value, best_at, evaluations, _, seconds, *checkpoints = map(float, done.stdout.split())
    return Run(value, int(best_at), int(evaluations), seconds, checkpoints, int(done.stderr) / 1024)


def run_peer(job: Job) -> Run:
    peer = importlib.import_module(f"quality.peers.{job.method.algorithm}")
    options = dict(option.split("=") for option in job.method.options)
    objective = Objective(Problem(job.problem, job.seed), job.budget)
    start = time.perf_counter()
    with contextlib.suppress(Finished):
        peer.search(objective, job.seed, **options)
    seconds = time.perf_counter() - start - objective.seconds
    best_at, value = objective.history[-1]
    checkpoints = [objective.best_after(evaluations) for evaluations in job.checkpoints]
    return Run(value, best_at, objective.evaluations, seconds, checkpoints)


def execute(job: Job) -> Run:
    return run_peer(job) if job.method.algorithm in PEERS else run_ours(job)
