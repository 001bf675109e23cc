"""A job is one fold of the runs that can share models. This module runs jobs on this machine's cores."""

import queue
import threading
import time
import traceback
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from sklearn import config_context

from lrml_weka.errors import HeapError, LrmlError, RunError
from lrml_weka.experiments.runs import Run
from lrml_weka.rankers.folds import predict_fold, sharing_key
from lrml_weka.rankers.shared.fold_result import FoldResult

#: One result for each run of a job, or the reason why there is none.
Outcome = list[FoldResult] | LrmlError


@dataclass(frozen=True, eq=False)
class Job:
    runs: tuple[Run, ...]
    fold: int

    @cached_property
    def cost(self) -> float:
        """Roughly its seconds. The dearest run trains most of the models that the others need."""
        return max(run.workload.seconds for run in self.runs)

    @property
    def kind(self) -> Hashable:
        """Equal for the folds of the same runs, which take about equally long."""
        return tuple(run.key for run in self.runs)


def sharing_group(run: Run) -> Hashable:
    """Equal for runs that go into one job. Runs that share nothing are stored and resumed apart."""
    shared = sharing_key(run.ranker, len(run.data.labels))
    return run.key if shared is None else (run.split_key, shared)


def execute(job: Job, threads: int) -> Outcome:
    """What a worker runs, here or on another machine."""
    first = job.runs[0]
    try:
        train, rankers = first.train(job.fold), [run.ranker for run in job.runs]
        with config_context(**first.scikit_settings):
            return predict_fold(rankers, train, first.rows_to_predict(job.fold), threads)
    except LrmlError as error:
        return error
    except MemoryError:
        return HeapError("Python ran out of memory: use fewer jobs (--jobs)")
    except Exception as error:  # A ranker can be anyone's code.
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = RunError(f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})")
        failure.__cause__ = error
        return failure


#: A job, its outcome, and the seconds that it took.
Finished = tuple[Job, Outcome, float]


class Executor(Protocol):
    def workers(self) -> int:
        """How many jobs run at once."""
        ...

    def map(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        """Yield every job with its outcome, in any order."""
        ...


@dataclass(frozen=True)
class LocalExecutor:
    """Threads over one JVM, which they share with its warm-up and its heap."""

    threads: int

    def workers(self) -> int:
        return self.threads

    def map(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        waiting, at_once = deque(jobs), min(self.threads, len(jobs))
        while waiting:
            crowded_out = []
            for job, outcome, seconds in self._until_heap_runs_out(waiting, at_once):
                if isinstance(outcome, HeapError) and at_once > 1:
                    crowded_out.append(job)
                else:
                    yield job, outcome, seconds
            # What does not fit side by side may fit with less company.
            waiting.extendleft(crowded_out)
            at_once = max(1, at_once // 2)

    def _until_heap_runs_out(self, waiting: deque[Job], at_once: int) -> Iterator[Finished]:
        finished: queue.SimpleQueue[tuple[Job, Outcome | BaseException, float]] = queue.SimpleQueue()
        threads_each = self.threads // at_once

        def work(job: Job) -> None:
            started = time.monotonic()
            try:
                finished.put((job, execute(job, threads_each), time.monotonic() - started))
            except BaseException as bug:
                finished.put((job, bug, 0))

        running, heap_ran_out = 0, False
        while running or (waiting and not heap_ran_out):
            while waiting and running < at_once and not heap_ran_out:
                # Daemons, so that an interrupted program does not wait for a long fit.
                threading.Thread(target=work, args=(waiting.popleft(),), daemon=True).start()
                running += 1
            try:
                job, outcome, seconds = finished.get(timeout=0.1)
            except queue.Empty:
                continue
            running -= 1
            heap_ran_out |= isinstance(outcome, HeapError)
            if not isinstance(outcome, list | LrmlError):
                raise outcome
            yield job, outcome, seconds
