"""Get every fold of many runs, from the store where it can, and score them as they arrive."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lrml_weka.errors import InputError, LrmlError, RunError
from lrml_weka.experiments.executors import Executor, LocalExecutor
from lrml_weka.experiments.runs import FoldResult, Run
from lrml_weka.experiments.store import Store
from lrml_weka.experiments.units import Unit, sharing_group
from lrml_weka.orders import measures
from lrml_weka.orders.decoders import decode
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Ints

#: Told the work done, the work in all, and what has just finished.
Progress = Callable[[float, float, str], None]


@dataclass(eq=False)
class Measurement:
    """One run, read with its ranker's decoder, threshold and protocol."""

    run: Run
    by_fold: dict[int, measures.Scores] = field(default_factory=dict)
    environments: list[dict[str, Any]] = field(default_factory=list)
    #: [a, b] counts the test rows on which neither a > b nor b > a was predicted.
    abstentions: Ints = field(default_factory=lambda: np.zeros((), np.int64))
    #: Under the transitive decoder, each fold's share of true pairs that were decided until closure undid them.
    undone: dict[int, float] = field(default_factory=dict)
    error: LrmlError | None = None

    @property
    def finished(self) -> bool:
        return len(self.by_fold) == self.run.folds

    @property
    def folds(self) -> list[measures.Scores]:
        """Raises the run's error, rather than let anyone average the folds that are left."""
        if not self.finished:
            raise self.error or RunError(f"{self.run.name} has not finished")
        return [self.by_fold[fold] for fold in range(self.run.folds)]

    @property
    def scores(self) -> measures.Scores:
        return measures.average(self.folds)

    def add(self, fold: int, result: FoldResult) -> None:
        ranker = self.run.ranker
        relations = ranker._decode(result.predicted)
        truth = self.run.truth(fold)
        self.by_fold[fold] = measures.score(truth, relations, ranker.protocol)
        if ranker.decoder == "transitive":
            self.undone[fold] = measures.score(truth, decode(result.predicted) & ~relations).completeness or 0.0
        undecided = ~(relations | transposed(relations) | np.eye(relations.shape[1], dtype=bool))
        self.abstentions = self.abstentions + undecided.sum(axis=0)
        if result.environment not in self.environments:
            self.environments.append(result.environment)


@dataclass(frozen=True)
class Runner:
    executor: Executor = field(default_factory=lambda: LocalExecutor(jobs=1))
    store: Store | None = None
    progress: Progress = lambda done, total, finished: None

    def measure(self, runs: Sequence[Run], stop_at_failure: bool = True) -> list[Measurement]:
        """Runs that differ only in how they are read are trained once."""
        for run in runs:
            run.check()
        measurements = [Measurement(run) for run in runs]
        by_key = defaultdict(list)
        for measurement in measurements:
            by_key[measurement.run.key].append(measurement)
        for run, fold, result in self.results([same[0].run for same in by_key.values()]):
            if isinstance(result, LrmlError) and stop_at_failure:
                raise result
            for measurement in by_key[run.key]:
                if isinstance(result, LrmlError):
                    measurement.error = measurement.error or result
                else:
                    measurement.add(fold, result)
        return measurements

    def results(self, runs: Sequence[Run]) -> Iterator[tuple[Run, int, FoldResult | LrmlError]]:
        """Every fold of distinct runs: first the stored ones, then the rest, cheapest first."""
        missing: dict[tuple[Hashable, int], list[Run]] = defaultdict(list)
        for run in runs:
            for fold in range(run.folds):
                if self.store and (stored := self.store.get(run, fold)):
                    yield run, fold, stored
                else:
                    missing[sharing_group(run), fold].append(run)
        units = sorted((Unit(tuple(group), fold) for (_, fold), group in missing.items()), key=lambda u: u.cost)
        done, total = 0.0, sum(unit.cost for unit in units)
        if not units:
            return
        self.progress(done, total, "starting")
        for count, (unit, outcome) in enumerate(self.executor.map(units), 1):
            for at, run in enumerate(unit.runs):
                if isinstance(outcome, LrmlError):
                    kind = InputError if isinstance(outcome, InputError) else RunError
                    yield run, unit.fold, kind(f"{run.name}, fold {unit.fold + 1}: {outcome}")
                    continue
                if self.store:
                    self.store.put(run, unit.fold, outcome[at])
                yield run, unit.fold, outcome[at]
            done += unit.cost
            self.progress(done, total, f"{count:,} of {len(units):,} folds, the last for {unit.runs[-1].name}")
