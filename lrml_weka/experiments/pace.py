"""How much of a run is done, and how long the rest will take."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from lrml_weka.experiments.jobs import Job

#: Until this much work is timed, a rule of thumb is trusted more than the clock, which mostly saw start-up.
_PRIOR_SECONDS = 20.0


@dataclass(frozen=True)
class Status:
    share_done: float
    seconds_left: float
    text: str


Progress = Callable[[Status], None]


def in_working_order(jobs: Sequence[Job]) -> list[Job]:
    """One fold of every kind comes first, since it times the others and finds what fails. Then the cheapest."""
    seen: Counter[Hashable] = Counter()
    ranked: list[tuple[bool, float, int, Job]] = []
    for job in jobs:
        seen[job.kind] += 1
        ranked.append((seen[job.kind] > 1, job.cost, len(ranked), job))
    return [entry[-1] for entry in sorted(ranked)]


class Pace:
    """A fold takes as long as the others of its kind. Before any of those, its cost is scaled by the clock."""

    def __init__(self, jobs: Sequence[Job], workers: int) -> None:
        self.left = Counter(job.kind for job in jobs)
        self.costs = {job.kind: job.cost for job in jobs}
        self.timings: dict[Hashable, list[float]] = defaultdict(list)
        self.count, self.workers, self.started = len(jobs), workers, time.monotonic()

    def finish(self, job: Job, seconds: float) -> None:
        self.left[job.kind] -= 1
        self.timings[job.kind].append(seconds)

    def status(self, text: str = "") -> Status:
        spent = sum(map(sum, self.timings.values()))
        expected = sum(self.costs[kind] * len(times) for kind, times in self.timings.items())
        scale = (spent + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS)
        work_left = sum(count * self._seconds_of(kind, scale) for kind, count in self.left.items())
        seconds_left = work_left / max(1, min(self.workers, self.left.total()))
        elapsed, done = time.monotonic() - self.started, self.count - self.left.total()
        return Status(
            elapsed / (elapsed + seconds_left + 1e-9), seconds_left, f"{done:,} of {self.count:,} folds{text}"
        )

    def _seconds_of(self, kind: Hashable, scale: float) -> float:
        times = self.timings.get(kind)
        return sum(times) / len(times) if times else self.costs[kind] * scale
