"""Runs methods over seeds, and keeps every result, so that no run is paid for twice."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from pathlib import Path

from common import DATA

from quality.runs import PEERS, Job, Method, Run, execute

SEEDS = 20
FEW_SEEDS = 3  # for methods that take too long for more


class Cache:
    """Each run, with the digest of the program that made it."""

    def __init__(self, path: Path, digest: str) -> None:
        self._digest = digest
        self._database = sqlite3.connect(path, isolation_level=None, timeout=600)
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS runs (job TEXT PRIMARY KEY, algorithm, digest, run)"
        )

    @staticmethod
    def _key(job: Job) -> str:
        problem, method = job.problem.removeprefix(f"{DATA}/"), job.method
        return json.dumps(
            [problem, method.algorithm, method.options, job.budget, job.seed, job.checkpoints]
        )

    def get(self, job: Job) -> Run | None:
        rows = self._database.execute("SELECT run FROM runs WHERE job = ?", [self._key(job)])
        return next((Run(**json.loads(run)) for (run,) in rows.fetchall()), None)

    def put(self, job: Job, run: Run) -> None:
        row = (self._key(job), job.method.algorithm, self._digest, json.dumps(asdict(run)))
        self._database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?)", row)

    def drop(self, algorithm: str) -> None:
        self._database.execute("DELETE FROM runs WHERE algorithm = ?", [algorithm])

    def drop_outdated(self, keep: Callable[[str], bool]) -> None:
        """Drops what another build of the library ran. The peers do not depend on it."""
        self._database.create_function("kept", 1, lambda name: name in PEERS or keep(name))
        self._database.execute(
            "DELETE FROM runs WHERE digest != ? AND NOT kept(algorithm)", [self._digest]
        )


@dataclass(frozen=True)
class Study:
    cache: Cache
    executor: Executor
    may_run: Callable[[str], bool]  # by algorithm; of the others, only kept runs are shown
    most_seeds: int

    def runs(
        self,
        problem: str,
        method: Method,
        budget: int,
        seeds: int = SEEDS,
        checkpoints: Iterable[int] = (),
    ) -> list[Run]:
        """The runs from seed 1 on, as far as they are kept or may be made."""
        marks = tuple(checkpoints)
        jobs = [Job(problem, method, budget, seed, marks) for seed in range(1, seeds + 1)]
        if self.may_run(method.algorithm):
            missing = [job for job in jobs[: self.most_seeds] if self.cache.get(job) is None]
            for job, run in zip(missing, self.executor.map(execute, missing), strict=True):
                self.cache.put(job, run)
        runs: list[Run] = []
        for job in jobs:
            if (kept := self.cache.get(job)) is None:
                break
            runs.append(kept)
        return runs

    def values(self, problem: str, method: Method, budget: int, seeds: int = SEEDS) -> list[float]:
        return [run.value for run in self.runs(problem, method, budget, seeds)]
