"""Run units of work on this machine's cores."""

import queue
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from lrml_weka.errors import HeapError, LrmlError
from lrml_weka.experiments.units import Outcome, Unit, execute

#: A unit, its outcome, and the seconds that it took.
Finished = tuple[Unit, Outcome, float]


class Executor(Protocol):
    def workers(self) -> int:
        """How many units run at once."""
        ...

    def map(self, units: Sequence[Unit]) -> Iterator[Finished]:
        """Yield every unit with its outcome, in any order."""
        ...


@dataclass(frozen=True)
class LocalExecutor:
    """Threads over one JVM, which they share with its warm-up and its heap."""

    jobs: int

    def workers(self) -> int:
        return self.jobs

    def map(self, units: Sequence[Unit]) -> Iterator[Finished]:
        waiting, at_once = deque(units), min(self.jobs, len(units))
        while waiting:
            crowded_out = []
            for unit, outcome, seconds in self._until_heap_runs_out(waiting, at_once):
                if isinstance(outcome, HeapError) and at_once > 1:
                    crowded_out.append(unit)
                else:
                    yield unit, outcome, seconds
            # What does not fit side by side may fit with less company.
            waiting.extendleft(crowded_out)
            at_once = max(1, at_once // 2)

    def _until_heap_runs_out(self, waiting: deque[Unit], at_once: int) -> Iterator[Finished]:
        finished: queue.SimpleQueue[tuple[Unit, Outcome | BaseException, float]] = queue.SimpleQueue()
        threads_each = self.jobs // at_once

        def work(unit: Unit) -> None:
            started = time.monotonic()
            try:
                finished.put((unit, execute(unit, threads_each), time.monotonic() - started))
            except BaseException as bug:
                finished.put((unit, bug, 0))

        running, heap_ran_out = 0, False
        while running or (waiting and not heap_ran_out):
            while waiting and running < at_once and not heap_ran_out:
                # Daemons, so that an interrupted program does not wait for a long fit.
                threading.Thread(target=work, args=(waiting.popleft(),), daemon=True).start()
                running += 1
            try:
                unit, outcome, seconds = finished.get(timeout=0.1)
            except queue.Empty:
                continue
            running -= 1
            heap_ran_out |= isinstance(outcome, HeapError)
            if not isinstance(outcome, list | LrmlError):
                raise outcome
            yield unit, outcome, seconds
