"""Cross-validate rankers, and sum their measurements up."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.experiments.diagnostics import Diagnostics
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.results import Evaluation, Fold, Importance, environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run, top_count
from lrml_weka.measures.scores import average
from lrml_weka.rankers import checks
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.consensus import ConsensusRanker


@dataclass(frozen=True)
class Validation:
    folds: int = 10
    #: Repeat r shuffles with `seed + r`.
    repeats: int = 1
    seed: int = 1
    top: str | int | None = None
    missing: float | None = None

    def runs(self, data: Dataset, ranker: Ranker) -> list[Run]:
        checks.whole_number("the number of repeats", self.repeats, high=1000)
        checks.whole_number("the seed", self.seed, low=-(2**63), high=2**63 - 1)
        if self.missing is not None and not (isinstance(self.missing, int | float) and 0 <= self.missing < 1):
            raise InputError(f"--missing takes a probability from 0 to below 1, such as 0.3, not {self.missing!r}")
        degraded = {"top": top_count(self.top, len(data.labels)), "missing": self.missing}
        return [Run(data, ranker, degraded, self.folds, self.seed + repeat) for repeat in range(self.repeats)]


def evaluate(
    ranker: Ranker, data: Dataset, validation: Validation, runner: Runner, curve: bool = False, importance: bool = False
) -> Evaluation:
    """With the best fixed order beside it. A curve costs no further training."""
    runs = [replace(run, with_shuffled_features=importance) for run in validation.runs(data, ranker)]
    give_advice(runs[:1])
    repeats = runner.measure(runs, curves=curve)
    baseline = ConsensusRanker(decoder="ties" if ranker.states_ties() else "pairwise", protocol=ranker.protocol)
    # Quicker here than through a store or a cluster.
    fixed = Runner().measure(validation.runs(data, baseline)) if _every_fold_can_learn(runs) else []
    result = summary(repeats, ranker.describe())
    return replace(
        result,
        consensus=average(fold for repeat in fixed for fold in repeat.folds) if fixed else None,
        pairs=Diagnostics.total(repeat.diagnostics for repeat in repeats).pairs(data.labels),
        importance=_importance(repeats, result.main_measure) if importance else None,
        environment=environment(repeats),
    )


def give_advice(runs: Sequence[Run]) -> None:
    for run in runs:
        run.check()
    for text in dict.fromkeys(text for run in runs for text in run.ranker.advice(run.degrade(run.data, 0))):
        warnings.warn(text, LrmlWarning, stacklevel=4)


def summary(repeats: Sequence[Measurement], name: str) -> Evaluation:
    run = repeats[0].run
    folds = [
        Fold(repeat, fold, scores, measurement.details[fold])
        for repeat, measurement in enumerate(repeats)
        for fold, scores in enumerate(measurement.folds)
    ]
    curve = {
        threshold: average(repeat.curve_by_fold[fold][at] for repeat in repeats for fold in range(run.folds))
        for at, threshold in enumerate(repeats[0].thresholds)
    }
    return Evaluation(
        dataset=run.data.name,
        ranker=name,
        protocol=run.ranker.protocol,
        top=run.degraded["top"],
        missing=run.degraded["missing"],
        main_measure="tau_x" if run.ranker.states_ties() else "kendall_tau",
        scores=average(fold.scores for fold in folds),
        folds=folds,
        calibration=Diagnostics.total(repeat.diagnostics for repeat in repeats).calibration(),
        curve=curve or None,
    )


def _every_fold_can_learn(runs: Sequence[Run]) -> bool:
    return all(run.train(fold).relations.any() for run in runs for fold in range(run.folds))


def _importance(repeats: Sequence[Measurement], measure: str) -> list[Importance]:
    losses = np.array(
        [
            [(whole[measure] or 0) - (shuffled[measure] or 0) for shuffled in repeat.shuffled_by_fold[fold]]
            for repeat in repeats
            for fold, whole in enumerate(repeat.folds)
        ]
    )
    found = [
        Importance(feature.name, float(column.mean()), float(column.std(ddof=1)))
        for feature, column in zip(repeats[0].run.data.features, losses.T, strict=True)
    ]
    return sorted(found, key=lambda entry: -entry.loss)
