"""What is read from a run's folds as they arrive."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lrml_weka.errors import LrmlError, RunError
from lrml_weka.experiments.diagnostics import Diagnostics
from lrml_weka.experiments.runs import Run
from lrml_weka.measures import formulas as measures
from lrml_weka.measures.scores import Scores, average, score
from lrml_weka.orders.decoders import decode
from lrml_weka.orders.preferences import Preferences
from lrml_weka.rankers.base import FoldResult


@dataclass(eq=False)
class Measurement:
    """One run, read with its ranker's decoder, threshold and protocol, and at further thresholds."""

    run: Run
    thresholds: tuple[float | None, ...] = ()
    by_fold: dict[int, Scores] = field(default_factory=dict)
    #: Each fold's scores at each of the `thresholds`.
    curve_by_fold: dict[int, list[Scores]] = field(default_factory=dict)
    #: Each fold's scores with each feature shuffled, if the run asks for that.
    shuffled_by_fold: dict[int, list[Scores]] = field(default_factory=dict)
    diagnostics_by_fold: dict[int, Diagnostics] = field(default_factory=dict)
    details: dict[int, dict[str, Any]] = field(default_factory=dict)
    environments: list[dict[str, Any]] = field(default_factory=list)
    #: Under the transitive decoder, each fold's share of true pairs that were decided until closure undid them.
    undone: dict[int, float] = field(default_factory=dict)
    error: LrmlError | None = None

    @property
    def finished(self) -> bool:
        return len(self.by_fold) == self.run.folds

    @property
    def folds(self) -> list[Scores]:
        """Raises the run's error, rather than let anyone average the folds that are left."""
        if not self.finished:
            raise self.error or RunError(f"{self.run.name} has not finished")
        return [self.by_fold[fold] for fold in range(self.run.folds)]

    @property
    def scores(self) -> Scores:
        return average(self.folds)

    @property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics.total(self.diagnostics_by_fold[fold] for fold in range(self.run.folds))

    def add(self, fold: int, result: FoldResult) -> None:
        ranker, truth = self.run.ranker.reader_of(result.details), self.run.test(fold).preferences
        rows = len(truth.relations)
        predicted, *shuffled = (
            result.predicted.take(slice(start, start + rows)) for start in range(0, len(result.predicted.bits), rows)
        )
        said = ranker.decode(predicted)
        self.by_fold[fold] = score(truth, said, ranker.protocol)
        self.curve_by_fold[fold] = [
            self.by_fold[fold]
            if threshold == ranker.threshold
            else score(truth, ranker.read_with(threshold=threshold).decode(predicted), ranker.protocol)
            for threshold in self.thresholds
        ]
        self.shuffled_by_fold[fold] = [score(truth, ranker.decode(bits), ranker.protocol) for bits in shuffled]
        self.diagnostics_by_fold[fold] = Diagnostics.of(truth, said, predicted)
        self.details[fold] = result.details
        if ranker.decoder == "transitive":
            lost = Preferences.of(np.asarray(decode(predicted) & ~said.relations))
            self.undone[fold] = measures.completeness(measures.Judged(truth, lost)) or 0.0
        if result.environment not in self.environments:
            self.environments.append(result.environment)
