"""What a replication keeps of its runs, and of where their folds came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, median

import numpy as np

from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.results import environment
from lrml_weka.measures.scores import Scores


@dataclass(frozen=True)
class MeasuredRun:
    scores: Scores
    undone_by_closure: float | None
    engine: str | None
    kernels: list[str]
    #: Each fold's correctness and completeness.
    folds: dict[str, list[float | None]]
    #: Under closure, the share of predictions that held a cycle before it. A pair with both bits set is no cycle.
    with_cycle: float | None = None
    #: To train and predict one fold: the median of the folds that shared no models with another run.
    seconds: float | None = None
    #: For section 11.6, the abstentions on the label pairs (1, 2), (1, 3), ..., (2, 3), ...
    abstentions_by_pair: list[int] | None = None

    @classmethod
    def of(cls, measurement: Measurement, with_abstentions: bool) -> "MeasuredRun":
        made_by, pairs = environment([measurement]), np.triu_indices(len(measurement.run.data.labels), 1)
        return cls(
            measurement.scores,
            fmean(measurement.undone.values()) if measurement.undone else None,
            made_by.get("engine"),
            made_by.get("kernels", []),
            {name: [fold[name] for fold in measurement.folds] for name in ("correctness", "completeness")},
            fmean(measurement.with_cycle.values()) if measurement.with_cycle else None,
            median(measurement.seconds) if measurement.seconds else None,
            measurement.diagnostics.unordered[pairs].tolist() if with_abstentions else None,
        )


@dataclass(frozen=True)
class FoldRecord:
    """How many folds a replication used, how many of them were stored ones, and when those were trained."""

    all_folds: int = 0
    stored_folds: int = 0
    #: The oldest and the newest, in UTC, as ISO 8601.
    stored_from: str | None = None
    stored_until: str | None = None

    @classmethod
    def of(cls, measurements: Iterable[Measurement]) -> "FoldRecord":
        # Runs that differ only in how they are read have the same folds.
        trainings = {measurement.run.key: measurement for measurement in measurements}.values()
        dates = [date for training in trainings for date in training.stored_dates]
        used = sum(len(training.by_fold) for training in trainings)
        return cls(used, len(dates), min(dates, default=None), max(dates, default=None))
