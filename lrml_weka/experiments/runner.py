"""Get every fold of many runs, from the store where it can, and score them as they arrive."""

import warnings
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from lrml_weka.errors import InputError, LrmlError, LrmlWarning, RunError
from lrml_weka.experiments.jobs import Executor, Job, LocalExecutor, sharing_group
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.pace import Pace, Progress, in_working_order
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.store import Store
from lrml_weka.rankers.settings import curve_thresholds
from lrml_weka.rankers.shared.fold_result import FoldResult
from lrml_weka.rankers.shared.workload import Workload

LONG_WAIT_SECONDS = 120


@dataclass(frozen=True)
class Runner:
    executor: Executor = field(default_factory=lambda: LocalExecutor(threads=1))
    store: Store | None = None
    progress: Progress = lambda status: None

    def measure(
        self,
        runs: Sequence[Run],
        stop_at_failure: bool = True,
        curves: bool = False,
        keep_rows: bool = False,
        timed: Iterable[Run] = (),
    ) -> list[Measurement]:
        """Runs that differ only in how they are read are trained once. `timed` runs train one fold on their own."""
        for run in runs:
            run.check()
        measurements = [Measurement(run, curve_thresholds(run.ranker) if curves else (), keep_rows) for run in runs]
        for text in dict.fromkeys(
            f"{run.name} is not stored: {run.why_not_stored}" for run in runs if self.store and run.why_not_stored
        ):
            warnings.warn(text, LrmlWarning, stacklevel=5)
        by_key = defaultdict(list)
        for measurement in measurements:
            by_key[measurement.run.key].append(measurement)
        for run, fold, result in self.results([same[0].run for same in by_key.values()], {run.key for run in timed}):
            if isinstance(result, LrmlError) and stop_at_failure:
                raise result
            for measurement in by_key[run.key]:
                if isinstance(result, LrmlError):
                    measurement.error = measurement.error or result
                else:
                    measurement.add(fold, result)
        return measurements

    def stored(self, run: Run, fold: int) -> FoldResult | None:
        return self.store.get(run, fold) if self.store and not run.why_not_stored else None

    def results(
        self, runs: Sequence[Run], timed_keys: Container[str] = ()
    ) -> Iterator[tuple[Run, int, FoldResult | LrmlError]]:
        """Every fold of distinct runs: first the stored ones, then the rest."""
        missing: dict[tuple[Hashable, int], list[Run]] = defaultdict(list)
        for run in runs:
            shared = sharing_group(run)
            for fold in range(run.folds):
                if stored := self.stored(run, fold):
                    yield run, fold, stored
                elif run.key in timed_keys and fold == run.folds - 1:
                    # Shared models have no time of their own. By the last fold, Java has warmed up.
                    missing[run.key, fold].append(run)
                else:
                    missing[shared, fold].append(run)
        if missing:
            yield from self._computed(in_working_order([Job(tuple(same), fold) for (_, fold), same in missing.items()]))

    def _computed(self, jobs: list[Job]) -> Iterator[tuple[Run, int, FoldResult | LrmlError]]:
        pace = Pace(jobs, self.executor.workers())
        warn_of_a_needless_wait(replace(job.runs[0].workload, seconds=job.cost / pace.workers) for job in jobs)
        self.progress(pace.status())
        for job, outcome, seconds in self.executor.map(jobs):
            for at, run in enumerate(job.runs):
                if isinstance(outcome, LrmlError):
                    kind = InputError if isinstance(outcome, InputError) else RunError
                    failure = kind(f"{run.name}, fold {job.fold + 1}: {outcome}")
                    failure.__cause__ = outcome.__cause__
                    yield run, job.fold, failure
                    continue
                result = replace(outcome[at], seconds=seconds if len(job.runs) == 1 else None)
                if self.store and not run.why_not_stored:
                    self.store.put(run, job.fold, result)
                yield run, job.fold, result
            pace.finish(job, seconds)
            pace.workers = self.executor.workers()
            self.progress(pace.status(f", the last for {job.runs[-1].name}"))


def warn_of_a_needless_wait(waits: Iterable[Workload]) -> None:
    by_way: dict[str | None, float] = defaultdict(float)
    for wait in waits:
        by_way[wait.quicker_way] += wait.seconds
    for way, seconds in by_way.items():
        if way and seconds > LONG_WAIT_SECONDS:
            warnings.warn(f"this will take roughly {_in_words(seconds)}; {way}", LrmlWarning, stacklevel=2)


def _in_words(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds / 60:.0f} minutes"
