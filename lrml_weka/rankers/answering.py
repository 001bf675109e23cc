"""All that happens around a ranker's `predict_bits`: new rows go in, and checked, decoded answers come out."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.matching.datasets import aligned_truth
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.data.schema import Numeric, Rows, Schema
from lrml_weka.data.truth import Truth, row_batches
from lrml_weka.data.wording import python_wording
from lrml_weka.errors import InputError, RunError
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.encoding import PairBits, among
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Ints
from lrml_weka.rankers.settings import check_decoding, short_name
from lrml_weka.rankers.shared.novelty import unremarked, warn_of_novelty
from lrml_weka.rankers.shared.subclasses import method_of
from lrml_weka.rankers.training import truth_in

if TYPE_CHECKING:
    from lrml_weka.rankers.base import Ranker

_PredictBits = Callable[[Any, Any], PairBits]


def new_rows(ranker: "Ranker", X: Any) -> NewRows:
    check_is_fitted(ranker)
    with python_wording():
        new = ranker.schema_.transform(X, model=type(ranker).__name__)
    warn_of_novelty(ranker, new.x, new.offered, X.name if isinstance(X, Dataset) else "X")
    return new


def taking_any_rows(predict_bits: _PredictBits) -> _PredictBits:
    """Return a class's `predict_bits` such that a user's rows reach it as they reach `predict`: through the schema."""

    @wraps(predict_bits)
    def matched(self: "Ranker", x: Any) -> PairBits:
        # A call through `super()`, or from within `learn`, has the rows that the method expects.
        is_outermost = getattr(type(self).predict_bits, "as_written", None) is predict_bits
        if not (is_outermost and hasattr(self, "labels_")) or _holds_codes(self, x):
            return predict_bits(self, x)
        return offered_bits(self, new_rows(self, x))

    vars(matched)["as_written"] = predict_bits
    return matched


def _holds_codes(ranker: "Ranker", x: Any) -> bool:
    """Return whether these are rows as `learn` saw them, with numbers in the place of nominal values or of text."""
    is_like_training = isinstance(x, np.ndarray) and x.dtype.kind == "f" and x.shape[1:] == (len(ranker.features_),)
    return is_like_training and not all(isinstance(feature, Numeric) for feature in ranker.schema_.features)


def checked_bits(ranker: "Ranker", x: Rows) -> PairBits:
    """Call `predict_bits` on rows as a data set holds them, and check its answer."""
    check_decoding(ranker)
    labels, name = len(ranker.labels_), type(ranker).__name__
    check_size(len(x), labels)
    method = type(ranker).predict_bits
    with unremarked():
        predicted = getattr(method, "as_written", method)(ranker, ranker.preparation_.rows(x))
    shape = len(x), labels * (labels - 1)
    if not isinstance(predicted, PairBits) or not predicted.bits.shape == predicted.confidences.shape == shape:
        raise RunError(f"{name}.predict_bits must return PairBits for {len(x)} rows, {labels} labels")
    if not (np.abs(predicted.confidences - 0.5) <= 0.5 + 1e-6).all():
        raise RunError(f"{name}.predict_bits gave confidences that are not from 0 to 1")
    return ranker.preparation_.answer(predicted, labels)


def offered_bits(ranker: "Ranker", new: NewRows) -> PairBits:
    """Return the bits of new rows, with nothing said of the labels that are not on offer."""
    return among(checked_bits(for_more_options(ranker, new.wider) if new.wider else ranker, new.x), new.offered)


def for_more_options(ranker: "Ranker", schema: Schema) -> "Ranker":
    """Return the fitted ranker for rows that have more nameless options than any training row had."""
    if (wider := ranker._widened(schema)) is None:
        raise InputError(
            f"a new row has {len(schema.labels)} options, but {short_name(ranker)} learnt from at most "
            f"{len(ranker.labels_)}. Only logit without a guarantee takes any number"
        )
    return wider


def batches_of_bits(ranker: "Ranker", new: NewRows) -> Iterator[tuple[Ints, PairBits]]:
    """Yield batches of rows with their bits, so that the memory does not grow with the rows."""
    for rows in row_batches(len(new.x), len(ranker.labels_)):
        yield rows, offered_bits(ranker, new.take(rows))


def decoded(ranker: "Ranker", predicted: PairBits) -> Preferences:
    said: Preferences = method_of(ranker, "decode")(predicted)
    offered = predicted.offered
    return said if offered is None else said.restricted(offered[:, :, None] & offered[:, None, :])


def answers_from(ranker: "Ranker", predicted: PairBits) -> Answers:
    return ranker._completed(Answers(decoded(ranker, predicted), predicted))


def batches_of_answers(ranker: "Ranker", X: Any) -> Iterator[Answers]:
    return (answers_from(ranker, predicted) for _, predicted in batches_of_bits(ranker, new_rows(ranker, X)))


def truth_to_score(ranker: "Ranker", X: Any, y: Any) -> Truth:
    """Return the truth of `y`, or else of the data set `X`, in the order of the fitted labels."""
    check_is_fitted(ranker)
    if y is None and isinstance(X, Dataset):
        return aligned_truth(X, ranker.schema_)
    truth = truth_in(ranker, frames.in_label_order(y, ranker.labels_, ranker.schema_.named_labels))
    return truth.with_unlisted(ranker.schema_.reading.unlisted)
