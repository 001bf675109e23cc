"""Train rankers on one fold of a cross-validation, and predict its test rows. No model need be kept."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, TypeGuard, cast

from lrml_weka.classifier.weka import WekaSetup, fit_predict
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Rows
from lrml_weka.rankers.answering import checked_bits
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees.base import Guarded
from lrml_weka.rankers.guarantees.held_out import Units
from lrml_weka.rankers.pairs.examples import pair_examples
from lrml_weka.rankers.pairs.ranker import PairModelRanker
from lrml_weka.rankers.provenance import library_versions
from lrml_weka.rankers.registry import is_ours
from lrml_weka.rankers.settings import with_decoding, with_threads
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.fold_result import BitsOnDemand, FoldResult, can_be_held
from lrml_weka.rankers.shared.workload import Workload
from lrml_weka.rankers.training import capabilities, details_of, train


def workload(ranker: Ranker, data: Dataset) -> Workload:
    return ranker._workload(data)


def sharing_key(ranker: Ranker, labels: int) -> Hashable | None:
    """Return a key that is equal for rankers that `predict_fold` can train together, as they need the same models."""
    if not _runs_in_java_alone(ranker) or (shared := _weka_setup(ranker, labels).sharing_key) is None:
        return None
    return shared, ranker._unranked()


def predict_fold(rankers: Sequence[Ranker], data: Dataset, x: Rows, threads: int) -> list[FoldResult]:
    """Return a result for each of the rankers, which have one sharing key if they are several."""
    if (in_java := [one for one in rankers if _runs_in_java_alone(one)]) and can_be_held(len(x), len(data.labels)):
        return _trained_together(in_java, data, x, threads)
    return [_trained_alone(one, data, x, threads) for one in rankers]


def predicted_by(fitted: Ranker, x: Rows) -> FoldResult:
    is_small = can_be_held(len(x), len(fitted.labels_))
    predicted = checked_bits(fitted, x) if is_small else BitsOnDemand(partial(checked_bits, fitted), x)
    return FoldResult(predicted, library_versions(fitted), details_of(fitted))


def decoder_of_fold(ranker: Ranker, details: dict[str, Any]) -> Ranker:
    """Return the ranker that decodes a fold's bits. A guarantee finds its statement among the fold's details."""
    if not isinstance(ranker, Guarded):
        return ranker
    return with_decoding(ranker, **ranker._keeping(ranker._kind.among(details)))


def without_guarantee(ranker: Ranker) -> Ranker:
    """Return the ranker that decodes the same bits without holding back for a guarantee."""
    return ranker._wrapped() if isinstance(ranker, Guarded) else ranker


def _runs_in_java_alone(ranker: Ranker) -> TypeGuard[PairModelRanker]:
    """Return False for a user's subclass, whose code would be skipped."""
    return isinstance(ranker, PairModelRanker) and is_ours(type(ranker)) and ranker._weka() is not None


def _trained_alone(ranker: Ranker, data: Dataset, x: Rows, threads: int) -> FoldResult:
    if not (isinstance(ranker, Guarded) and is_ours(type(ranker))):
        return predicted_by(train(with_threads(ranker, threads), data), x)
    # `fit` would refuse a fold in which nothing can be guaranteed. Here it states nothing, and says why.
    fitted, statement = ranker._judge(with_threads(ranker._wrapped(), threads), Units.of(data, ranker.seed))
    result = predicted_by(fitted, x)
    return FoldResult(result.predicted, library_versions(ranker), {**result.details, **statement.as_details()})


def _trained_together(rankers: Sequence[PairModelRanker], data: Dataset, x: Rows, threads: int) -> list[FoldResult]:
    first, labels = rankers[0], len(data.labels)
    rows, how = preparation.prepared(data, capabilities(first))
    setups = [_weka_setup(one, labels) for one in rankers]
    examples = pair_examples(rows, first._unranked(), [setup.plan.learner for setup in setups])
    predictions = fit_predict(setups, examples, how.rows(x), threads)
    return [
        FoldResult(
            how.answer(one._pair_bits(said), labels),
            {**library_versions(one), "engine": setup.what_runs(examples), "kernels": list(said.kernels)},
        )
        for one, setup, said in zip(rankers, setups, predictions, strict=True)
    ]


def _weka_setup(ranker: PairModelRanker, labels: int) -> WekaSetup:
    return cast(WekaSetup, ranker._setup(labels))
