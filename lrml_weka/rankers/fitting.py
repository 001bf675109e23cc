"""Checking, training and asking a ranker, on data sets."""

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from lrml_weka.data import frames
from lrml_weka.data.aligning import aligned_truth, aligned_x
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Feature, Rows
from lrml_weka.data.tables.table import listed
from lrml_weka.data.truth import Truth, row_batches
from lrml_weka.errors import InputError, RunError
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Ints
from lrml_weka.rankers import decoding, effort, naming, preparation
from lrml_weka.rankers.counts import MAX_MODELS
from lrml_weka.rankers.hooks import AnyRanker, Hook, call


@Hook
def check(ranker: AnyRanker, data: Dataset) -> None:
    """Refuse bad settings, what the ranker cannot use and work past the limits, before any of it starts."""
    decoding.check_reading(ranker)
    check_size(1 if data.truth.is_listed else len(data), len(data.labels))
    call(ranker, "check_settings", len(data.labels))
    if not data.features:
        raise InputError(f"{data.name} has no feature to learn from; describe (lrml describe) needs none")
    data = preparation.weighed(data)
    if not data.truth.ordered.any():
        raise InputError(f"{data.name} has no row that prefers one label to another")
    if data.weights is not None and np.ptp(data.weights) and preparation.WEIGHTS not in preparation.uses(ranker):
        raise InputError(
            f"{naming.describe(ranker)} cannot use row weights: leave out sample_weight (--weight), "
            "or choose a ranker that can, such as blend"
        )
    if (models := effort.model_count(ranker, len(data.labels))) > MAX_MODELS:
        raise InputError(
            f"{len(data.labels)} labels need {models:,} models, over the limit of {MAX_MODELS:,}: "
            "use fewer labels, or a learner with one model for each pair, such as br"
        )


def warnings_for(ranker: AnyRanker, data: Dataset) -> list[str]:
    """For someone who is about to train on these rows."""
    texts: list[str] = call(ranker, "advice", data)
    if not (unranked := [data.labels[at] for at in preparation.unranked_labels(data)]):
        return texts
    return [f"no row of {data.name} ranks {listed(unranked)}, so nothing can be learnt of where it stands", *texts]


@Hook
def fit_dataset(ranker: AnyRanker, data: Dataset, named_features: bool = True, named_labels: bool = True) -> Any:
    check(ranker, data)
    rows, how = preparation.prepared(ranker, data)
    call(ranker, "learn", rows)
    named = named_features and data.schema.named_features, named_labels and data.schema.named_labels
    set_schema(ranker, data.features, data.labels, *named)
    set_preparation(ranker, replace(how, questions=data.schema.questions))
    return ranker


@Hook
def set_schema(
    ranker: AnyRanker, features: tuple[Feature, ...], labels: tuple[str, ...], named_features: bool, named_labels: bool
) -> None:
    ranker.features_, ranker.labels_, ranker.n_features_in_ = features, labels, len(features)
    vars(ranker).pop("preparation_", None)
    for attribute, names, named in (
        ("feature_names_in_", [feature.name for feature in features], named_features),
        ("label_names_in_", labels, named_labels),
    ):
        vars(ranker).pop(attribute, None)
        if named:
            setattr(ranker, attribute, np.array(names, dtype=object))


def set_preparation(ranker: AnyRanker, how: preparation.Preparation) -> None:
    vars(ranker).update(preparation_=how, features_=how.terms.features if how.terms else ranker.features_)


@Hook
def predict_checked(ranker: AnyRanker, x: Rows) -> PairBits:
    """`predict_bits` for rows as a data set holds them, with its input and its answer checked."""
    decoding.check_reading(ranker)
    labels, how, name = len(ranker.labels_), preparation.preparation_of(ranker), type(ranker).__name__
    check_size(len(x), labels)
    predicted, shape = call(ranker, "predict_bits", how.rows(x)), (len(x), labels * (labels - 1))
    if not isinstance(predicted, PairBits) or not predicted.bits.shape == predicted.confidences.shape == shape:
        raise RunError(f"{name}.predict_bits must return PairBits for {len(x)} rows, {labels} labels")
    if not (np.abs(predicted.confidences - 0.5) <= 0.5 + 1e-6).all():
        raise RunError(f"{name}.predict_bits gave confidences that are not from 0 to 1")
    return how.answer(predicted, labels)


def predicted_batches(ranker: AnyRanker, x: Rows) -> Iterator[tuple[Ints, PairBits]]:
    """Stretches of rows with their bits, so that the memory does not grow with the rows."""
    for rows in row_batches(len(x), len(ranker.labels_)):
        yield rows, predict_checked(ranker, x[rows])


def training_data(ranker: AnyRanker, X: Any, y: Any, groups: Any, sample_weight: Any) -> Dataset:
    """What `fit` was given, as a data set that the ranker may write to."""
    if not isinstance(X, Dataset):
        data = frames.to_dataset(X, y, lambda y: target(ranker, y))
    elif y is None:
        data = X.take(slice(None))
    else:
        y = frames.in_label_order(y, X.labels, X.schema.named_labels)
        truth = target(ranker, y)
        if (len(truth), truth.labels) != (len(X), len(X.labels)):
            raise InputError(f"y does not have the {len(X):,} rows and {len(X.labels)} labels of {X.name}")
        data = replace(X.take(slice(None)), truth=truth)
    return frames.with_weights(frames.with_groups(data, groups), sample_weight)


@singledispatch
def target(ranker: AnyRanker, y: Any) -> Truth:
    """What a plain `y` says to this ranker."""
    return Truth(frames.to_preferences(y))


def rows_for(ranker: AnyRanker, X: Any) -> Rows:
    """An array, a data frame or a data set in the fitted ranker's columns and nominal codes."""
    check_is_fitted(ranker)
    if isinstance(X, Dataset):
        return aligned_x(X, ranker.schema_)
    return frames.to_rows(X, ranker.schema_, type(ranker).__name__)


def truth_for(ranker: AnyRanker, X: Any, y: Any) -> Truth:
    """That of `y`, or else of the data set `X`, in the order of the fitted labels."""
    check_is_fitted(ranker)
    if y is None and isinstance(X, Dataset):
        return aligned_truth(X, ranker.schema_)
    truth = target(ranker, _in_label_order(ranker, y))
    return truth if truth.values else Truth(truth_of(ranker, y))


def _in_label_order(ranker: AnyRanker, y: Any) -> Any:
    return frames.in_label_order(y, ranker.labels_, ranker.schema_.named_labels)


@Hook
def truth_of(ranker: AnyRanker, y: Any) -> Preferences:
    return target(ranker, _in_label_order(ranker, y)).dense
