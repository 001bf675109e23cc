"""Cross-validate rankers, and sum their measurements up."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset, with_features, written_out
from lrml_weka.data.matching.datasets import in_schema
from lrml_weka.data.repeats import repeats_warning
from lrml_weka.data.schema import Numeric
from lrml_weka.data.tables.spelling import shown
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError, LrmlWarning, warn
from lrml_weka.experiments import chance
from lrml_weka.experiments.diagnostics import Diagnostics
from lrml_weka.experiments.guarantee_check import guarantee_holds
from lrml_weka.experiments.later_rows import date_of_rows
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.results import Evaluation, Fold, Importance, environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.splits import Splits, rows_seen_before
from lrml_weka.experiments.tested import TestedRows
from lrml_weka.experiments.validation import Validation
from lrml_weka.measures.coverage import fixed_list_length
from lrml_weka.measures.scores import Scores, average, joined, mean, scores_of
from lrml_weka.orders.degradations import DEGRADATIONS
from lrml_weka.rankers.answering import for_more_options
from lrml_weka.rankers.auto import learner_for
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.baselines.consensus import ConsensusRanker
from lrml_weka.rankers.folds import predicted_by, without_guarantee
from lrml_weka.rankers.guarantees.statements import RowGuarantee
from lrml_weka.rankers.pairs.multilabel import MultiLabelRanker
from lrml_weka.rankers.settings import curve_thresholds, decodes_ties, short_name
from lrml_weka.rankers.shared.naming import learner_name
from lrml_weka.rankers.shared.novelty import warn_of_novelty
from lrml_weka.rankers.shared.preparation import weighed
from lrml_weka.rankers.training import training_warnings


def evaluate(
    ranker: Ranker, data: Dataset, validation: Validation, runner: Runner, curve: bool = False, importance: bool = False
) -> Evaluation:
    """Return the ranker's scores, with the best fixed order's beside them. A curve costs no further training."""
    runs = [replace(run, with_shuffled_features=importance) for run in validation.runs(data, ranker)]
    give_advice(runs[:1])
    return _beside_the_fixed_order(runner.measure(runs, curves=curve, keep_rows=True), runner)


def evaluate_model(
    ranker: Ranker, data: Dataset, name: str, curve: bool = False, importance: bool = False
) -> Evaluation:
    """Score a fitted ranker on new rows. The fixed order beside it is the best one for these very rows."""
    trained, familiar, persons = ranker, getattr(ranker, "familiar_", None), data.schema.persons
    if ranker.schema_.nameless_options and len(data.labels) > len(ranker.labels_):
        ranker = for_more_options(ranker, ranker.schema_.with_options(len(data.labels)))
    data = in_schema(data, ranker.schema_)
    leak = rows_seen_before(familiar.rows, data, name) if familiar and familiar.rows else ""
    data = written_out(data)
    if not data.truth.ordered.any():
        raise InputError(f"{data.name} has no row that prefers one label to another")
    rows = np.arange(len(data))
    splits = Splits(((rows, rows),), leak=leak)
    run = Run(data, ranker, dict.fromkeys(DEGRADATIONS), 1, with_shuffled_features=importance, splits=splits)
    measurement = Measurement(run, curve_thresholds(ranker) if curve else (), keeps_rows=True)
    measurement.add(0, predicted_by(ranker, run.rows_to_predict(0)))
    warn_of_novelty(trained, data.x, data.truth.offered, data.name)
    if leak:
        warn(leak)
    result = _beside_the_fixed_order([measurement], Runner())
    # Training rows can show that a guarantee is broken, but not that it holds.
    holds = None if leak and result.guarantee_holds else result.guarantee_holds
    return replace(result, model=name, guarantee_holds=holds, found_group=persons)


def _beside_the_fixed_order(repeats: Sequence[Measurement], runner: Runner) -> Evaluation:
    runs = [repeat.run for repeat in repeats]
    ranker, result = runs[0].ranker, summary(repeats, short_name(runs[0].ranker), runner)
    baseline = ConsensusRanker(decoder="ties" if decodes_ties(ranker) else "pairwise", protocol=ranker.protocol)
    # Quicker here than through a store or a cluster.
    bare = [_without_features(run, baseline) for run in runs] if _every_fold_can_learn(runs) else []
    fixed = _folds(Runner().measure(bare, keep_rows=True))
    own = chance.estimates(result.folds, result.judged_by, of_full_order=True)
    return replace(
        result,
        consensus=average(fold.scores for fold in fixed) if fixed else None,
        consensus_p=_p_value(result, own, fixed) if fixed else None,
        interval=chance.interval(own[0], is_correlation=not result.is_judged_by_value) if len(own) == 1 else None,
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
    run, folds = repeats[0].run, _folds(repeats)
    curve = {
        threshold: average(repeat.curve_by_fold[fold][at] for repeat in repeats for fold in range(run.folds))
        for at, threshold in enumerate(repeats[0].thresholds)
    }
    regrets, values = (
        [one for repeat in repeats for _, one in sorted(repeat.regrets_by_fold.items())],
        run.tested.truth.values,
    )
    scores, guarantee = average(fold.scores for fold in folds), RowGuarantee.among(folds[0].details)
    over_rows, truth = _over_rows([one for fold in folds for one in fold.tested]), run.tested.truth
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
        cautions=_cautions(run),
        learner=learner_of(run.ranker),
        default_learner=learner_for(run.data),
        date=run.splits.date if run.splits else None,
        found_group=run.data.schema.persons,
        unlisted=truth.unlisted,
        leaving_out=float(truth.leaves_out.mean()),
        is_judged_by_value=all(map(_is_judged_by_value, (run.data.truth, truth)))
        and scores.get("best_single_value") is not None,
        inputs=(*run.data.files, *run.tested.files),
        stored=not run.why_not_stored if runner.store else None,
    )


def learner_of(ranker: Ranker) -> str:
    """Return the name of the ranker's learner, under any guarantee."""
    plain = without_guarantee(ranker)
    return str(plain.learner) if isinstance(plain, MultiLabelRanker) else learner_name(type(plain))


def _folds(repeats: Sequence[Measurement]) -> list[Fold]:
    return [
        Fold(repeat, fold, _over_rows(tested), measurement.details[fold], tested, len(measurement.run.rows(fold)[0]))
        for repeat, measurement in enumerate(repeats)
        for fold, tested in sorted(measurement.tested.items())
    ]


def _cautions(run: Run) -> list[str]:
    if run.splits:
        return [run.splits.leak] if run.splits.leak else []
    if (date := date_of_rows(run.data)) is None:
        return []
    return [
        f"{shown(run.data.features[date].name)} is a date, but the folds of {run.data.name} are shuffled, as they are "
        "for repeats (--repeats): if the preferences drift, later rows will score lower"
    ]


def _over_rows(batches: Sequence[TestedRows]) -> Scores:
    weights, rows = batches[0].data.weights, np.concatenate([one.rows for one in batches])
    return scores_of(joined([one.tallies for one in batches]), None if weights is None else weights[rows])


def _is_judged_by_value(truth: Truth) -> bool:
    """Return False where the values only mark a choice, or depend on what a gap means."""
    if truth.values is None or truth.values.mark_one_choice:
        return False
    return truth.unlisted is not None or not truth.leaves_out.any()


def _p_value(result: Evaluation, own: Sequence[chance.Estimate], fixed: Sequence[Fold]) -> float:
    if not result.is_judged_by_value:
        return chance.lead(own, chance.estimates(fixed, result.main_measure)).p
    other = chance.estimates(result.folds, "best_single_value")
    return chance.lead(own, other, scale=max(abs(one.value) for one in (*own, *other)) or 1.0).p


def _without_features(run: Run, baseline: Ranker) -> Run:
    """Return the run of the fixed order, which looks at no feature and so pays for none."""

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
