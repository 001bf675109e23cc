"""Cross-validate rankers, and sum the measurements up as plain JSON values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.experiments.runner import Measurement, Runner
from lrml_weka.experiments.runs import Run, top_count
from lrml_weka.orders import measures
from lrml_weka.rankers import checks
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.catalogue import describe
from lrml_weka.rankers.local import LocalRanker

Json: TypeAlias = dict[str, Any]
CURVE_THRESHOLDS = (None, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0)


@dataclass(frozen=True)
class Validation:
    folds: int = 10
    #: Repeat r shuffles with `seed + r`.
    repeats: int = 1
    seed: int = 1
    top: str | None = None

    def runs(self, data: Dataset, ranker: Ranker) -> list[Run]:
        checks.whole_number("the number of repeats", self.repeats, high=1000)
        top = top_count(self.top, len(data.labels))
        return [Run(data, ranker, top, self.folds, self.seed + repeat) for repeat in range(self.repeats)]


def evaluate(
    pairs: Sequence[tuple[Dataset, Ranker]], validation: Validation, runner: Runner, curves: bool
) -> tuple[list[Json], Json]:
    """One result for each data set and ranker, and the environment. A curve costs no further training."""
    plans = []
    for data, ranker in pairs:
        runs = validation.runs(data, ranker)
        thresholds = _curve_thresholds(ranker) if curves else []
        readers = {threshold: ranker._unfitted(threshold=threshold) for threshold in thresholds}
        plans.append((runs, {t: [replace(run, ranker=reader) for run in runs] for t, reader in readers.items()}))
    every_run = [run for runs, curve in plans for repeats in (runs, *curve.values()) for run in repeats]
    measured = {measurement.run: measurement for measurement in runner.measure(every_run)}
    results = []
    for runs, curve in plans:
        result = _summary([measured[run] for run in runs])
        if curves:
            result["curve"] = [
                {"threshold": threshold, **_mean([measured[run] for run in repeats]).as_dict()}
                for threshold, repeats in curve.items()
            ]
        results.append(result)
    return results, environment(measured.values())


def _curve_thresholds(ranker: Ranker) -> list[float | None]:
    if ranker.decoder == "total":
        return [None]
    return [t for t in CURVE_THRESHOLDS if not (t == 1 and isinstance(ranker, LocalRanker))]


def _mean(repeats: Sequence[Measurement]) -> measures.Scores:
    return measures.average(fold for repeat in repeats for fold in repeat.folds)


def _summary(repeats: Sequence[Measurement]) -> Json:
    run = repeats[0].run
    folds: list[Json] = [
        {"repeat": repeat, "fold": fold, **scores.as_dict()}
        for repeat, measurement in enumerate(repeats)
        for fold, scores in enumerate(measurement.folds)
    ]
    defined = {name: [fold[name] for fold in folds if fold[name] is not None] for name in measures.MEASURES}
    return {
        "dataset": run.data.name,
        "ranker": describe(run.ranker),
        "protocol": run.ranker.protocol,
        "top": run.top,
        **_mean(repeats).as_dict(),
        "deviation": {name: float(np.std(v, ddof=1)) if len(v) > 1 else None for name, v in defined.items()},
        "folds": folds,
    }


def environment(measurements: Iterable[Measurement]) -> Json:
    """What made the folds, as they recorded it. Where they disagree, a value lists all that occurred."""
    records, data = [], {}
    for measurement in measurements:
        records += [record for record in measurement.environments if record not in records]
        data[measurement.run.data.name] = measurement.run.data.checksum
    merged: Json = {}
    for name in sorted({name for record in records for name in record}):
        values = [record[name] for record in records if name in record]
        if name == "jars":
            merged[name] = {jar: checksum for jars in values for jar, checksum in jars.items()}
        elif name == "kernels":
            merged[name] = sorted({kernel for kernels in values for kernel in kernels})
        else:
            merged[name] = values[0] if len(set(values)) == 1 else sorted(set(values))
    return {**merged, "data": data}
