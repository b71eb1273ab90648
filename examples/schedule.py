"""Orders the jobs of a workshop so that they are least late, keeping their precedences."""

from typing import NamedTuple

import hmmeda


class Job(NamedTuple):
    hours: int
    due: int
    penalty: int  # for each hour late
    station: str


JOBS = {
    "cut frame": Job(3, 6, 2, "saw"),
    "weld frame": Job(5, 14, 3, "welder"),
    "paint frame": Job(2, 24, 5, "booth"),
    "cut gate": Job(2, 10, 1, "saw"),
    "weld gate": Job(4, 18, 2, "welder"),
    "paint gate": Job(3, 22, 4, "booth"),
    "cut rails": Job(4, 20, 1, "saw"),
    "weld rails": Job(6, 36, 2, "welder"),
    "paint rails": Job(2, 42, 6, "booth"),
    "mend trailer": Job(3, 12, 4, "welder"),
    "touch up sign": Job(1, 30, 2, "booth"),
    "safety check": Job(1, 40, 1, "saw"),
}
STEPS = [("cut", "weld"), ("weld", "paint")]
PRECEDENCES = [
    (f"{first} {part}", f"{second} {part}")
    for part in ("frame", "gate", "rails")
    for first, second in STEPS
]
CHANGEOVER_HOURS = 1


def lateness(order: list[str]) -> int:
    clock = cost = 0
    station = JOBS[order[0]].station
    for job in (JOBS[name] for name in order):
        clock += job.hours + CHANGEOVER_HOURS * (job.station != station)
        station = job.station
        cost += job.penalty * max(0, clock - job.due)
    return cost


if __name__ == "__main__":
    space = hmmeda.Permutation(JOBS, pinned={0: "safety check"}, before=PRECEDENCES)
    result = hmmeda.minimize(lateness, space, evaluations=5000, seed=1)
    print(result)
    by_due_date = ["safety check"]
    by_due_date += sorted(JOBS.keys() - by_due_date, key=lambda name: JOBS[name].due)
    print(f"\nEarliest due date first would cost {lateness(by_due_date)}.")
