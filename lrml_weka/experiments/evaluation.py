"""Cross-validate rankers, and sum their measurements up."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset, with_features, written_out
from lrml_weka.data.matching.datasets import in_schema
from lrml_weka.data.repeats import repeats_warning
from lrml_weka.data.schema import Numeric
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.experiments.diagnostics import Diagnostics
from lrml_weka.experiments.guarantee_check import guarantee_holds
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.results import Evaluation, Fold, Importance, environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.significance import resampled_t_p
from lrml_weka.experiments.splits import Splits
from lrml_weka.experiments.validation import Validation
from lrml_weka.measures.coverage import fixed_list_length
from lrml_weka.measures.scores import Scores, average, joined, mean, scores_of
from lrml_weka.orders.degradations import DEGRADATIONS
from lrml_weka.rankers.answering import for_more_options
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.baselines.consensus import ConsensusRanker
from lrml_weka.rankers.folds import predicted_by, without_guarantee
from lrml_weka.rankers.guarantees.statements import RowGuarantee
from lrml_weka.rankers.settings import curve_thresholds, decodes_ties, short_name
from lrml_weka.rankers.shared.novelty import warn_of_novelty
from lrml_weka.rankers.shared.preparation import weighed
from lrml_weka.rankers.training import training_warnings


def evaluate(
    ranker: Ranker, data: Dataset, validation: Validation, runner: Runner, curve: bool = False, importance: bool = False
) -> Evaluation:
    """With the best fixed order beside it. A curve costs no further training."""
    runs = [replace(run, with_shuffled_features=importance) for run in validation.runs(data, ranker)]
    give_advice(runs[:1])
    return _beside_the_fixed_order(runner.measure(runs, curves=curve, keep_rows=True), runner)


def evaluate_model(
    ranker: Ranker, data: Dataset, name: str, curve: bool = False, importance: bool = False
) -> Evaluation:
    """Score a fitted ranker on new rows. The fixed order beside it is the best one for these very rows."""
    if ranker.schema_.nameless_options and len(data.labels) > len(ranker.labels_):
        ranker = for_more_options(ranker, ranker.schema_.with_options(len(data.labels)))
    data = written_out(in_schema(data, ranker.schema_))
    if not data.truth.ordered.any():
        raise InputError(f"{data.name} has no row that prefers one label to another")
    rows = np.arange(len(data))
    run = Run(
        data, ranker, dict.fromkeys(DEGRADATIONS), 1, with_shuffled_features=importance, splits=Splits(((rows, rows),))
    )
    measurement = Measurement(run, curve_thresholds(ranker) if curve else (), keeps_rows=True)
    measurement.add(0, predicted_by(ranker, run.rows_to_predict(0)))
    warn_of_novelty(ranker, data.x, data.name)
    return replace(_beside_the_fixed_order([measurement], Runner()), model=name)


def _beside_the_fixed_order(repeats: Sequence[Measurement], runner: Runner) -> Evaluation:
    runs = [repeat.run for repeat in repeats]
    ranker = runs[0].ranker
    baseline = ConsensusRanker(decoder="ties" if decodes_ties(ranker) else "pairwise", protocol=ranker.protocol)
    # Quicker here than through a store or a cluster.
    fixed = Runner().measure([_without_features(run, baseline) for run in runs]) if _every_fold_can_learn(runs) else []
    result = summary(repeats, short_name(ranker), runner)
    return replace(
        result,
        consensus=average(fold for repeat in fixed for fold in repeat.folds) if fixed else None,
        consensus_p=_p_value(repeats, fixed, result),
        pairs=Diagnostics.total(repeat.diagnostics for repeat in repeats).pairs(runs[0].data.labels),
        importance=_importance(repeats, result.main_measure) if runs[0].with_shuffled_features else None,
        environment=environment(repeats),
    )


def give_advice(runs: Sequence[Run]) -> None:
    for run in runs:
        run.check()
    texts = [text for run in runs for text in training_warnings(run.ranker, run.degrade(run.data, 0))]
    for text in filter(None, dict.fromkeys([*map(repeats_warning, {run.data: 0 for run in runs}), *texts])):
        warnings.warn(text, LrmlWarning, stacklevel=4)


def summary(repeats: Sequence[Measurement], name: str, runner: Runner) -> Evaluation:
    run = repeats[0].run
    folds = [
        Fold(repeat, fold, scores, measurement.details[fold], measurement.tested[fold])
        for repeat, measurement in enumerate(repeats)
        for fold, scores in enumerate(measurement.folds)
    ]
    curve = {
        threshold: average(repeat.curve_by_fold[fold][at] for repeat in repeats for fold in range(run.folds))
        for at, threshold in enumerate(repeats[0].thresholds)
    }
    regrets, values = (
        [one for repeat in repeats for _, one in sorted(repeat.regrets_by_fold.items())],
        run.tested.truth.values,
    )
    scores, guarantee = average(fold.scores for fold in folds), RowGuarantee.among(folds[0].details)
    over_rows, truth = _over_rows(folds), run.tested.truth
    covered = over_rows.values.get("coverage")
    full_order = average(one for repeat in repeats for _, one in sorted(repeat.full_order_by_fold.items()))
    return Evaluation(
        dataset=run.data.name,
        ranker=name,
        protocol=run.ranker.protocol,
        top=run.degraded["top"],
        missing=run.degraded["missing"],
        main_measure="tau_x" if decodes_ties(run.ranker) else "kendall_tau",
        scores=scores,
        fixed_list_length=fixed_list_length(run.tested, covered, guarantee.within) if guarantee and covered else None,
        folds=folds,
        calibration=Diagnostics.total(repeat.diagnostics for repeat in repeats).calibration(),
        curve=curve or None,
        regret_of_best=[mean([one for one in by_fold if one is not None]) for by_fold in zip(*regrets, strict=True)]
        or None,
        values=("scores" if values.are_scores else "costs") if values else None,
        over_rows=over_rows,
        full_order=None if without_guarantee(run.ranker) is run.ranker else full_order,
        guarantee_holds=guarantee_holds(folds, getattr(run.ranker, "max_error", None)),
        cautions=[run.splits.leak] if run.splits and run.splits.leak else [],
        unlisted=truth.unlisted,
        leaving_out=float(truth.leaves_out.mean()),
        is_judged_by_value=all(map(_is_judged_by_value, (run.data.truth, truth)))
        and scores.get("best_single_value") is not None,
        inputs=(*run.data.files, *run.tested.files),
        stored=not run.why_not_stored if runner.store else None,
    )


def _over_rows(folds: Sequence[Fold]) -> Scores:
    batches = [one for fold in folds for one in fold.tested]
    weights, rows = batches[0].data.weights, np.concatenate([one.rows for one in batches])
    return scores_of(joined([one.tallies for one in batches]), None if weights is None else weights[rows])


def _is_judged_by_value(truth: Truth) -> bool:
    """Not where the values only mark a choice, nor where they depend on what a gap means."""
    if truth.values is None or truth.values.mark_one_choice:
        return False
    return truth.unlisted is not None or not truth.leaves_out.any()


def _p_value(repeats: Sequence[Measurement], fixed: Sequence[Measurement], result: Evaluation) -> float | None:
    if not fixed or (folds := repeats[0].run.folds) < 2:
        return None
    if result.is_judged_by_value:
        own, other = (
            [fold.scores[name] or 0 for fold in result.folds] for name in ("chosen_value", "best_single_value")
        )
        return resampled_t_p(np.subtract(own, other) / (np.abs([*own, *other]).max() or 1), folds)
    own, other = (
        [repeat.full_order_by_fold[fold][result.main_measure] or 0 for repeat in side for fold in range(folds)]
        for side in (repeats, fixed)
    )
    return resampled_t_p(np.subtract(own, other), folds)


def _without_features(run: Run, baseline: Ranker) -> Run:
    """One fixed order looks at no feature, so it pays for none."""

    def bare(data: Dataset) -> Dataset:
        values = data.truth.values and replace(data.truth.values, charged=None)
        blank = with_features(data, [Numeric("none")], np.zeros((len(data), 1)))
        return replace(blank, truth=replace(data.truth, values=values))

    given = replace(run.splits, test=bare(run.tested)) if run.splits and run.splits.test else run.splits
    return replace(run, data=bare(run.data), ranker=baseline, splits=given, with_shuffled_features=False)


def _every_fold_can_learn(runs: Sequence[Run]) -> bool:
    return all(weighed(run.train(fold)).truth.ordered.any() for run in runs for fold in range(run.folds))


def _importance(repeats: Sequence[Measurement], measure: str) -> list[Importance]:
    losses = np.array(
        [
            [(whole[measure] or 0) - (shuffled[measure] or 0) for shuffled in repeat.shuffled_by_fold[fold]]
            for repeat in repeats
            for fold, whole in enumerate(repeat.folds)
        ]
    )
    found = [
        Importance(feature.name, float(column.mean()), float(column.std(ddof=1)) if len(column) > 1 else None)
        for feature, column in zip(repeats[0].run.data.features, losses.T, strict=True)
    ]
    return sorted(found, key=lambda entry: -entry.loss)
