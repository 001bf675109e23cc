"""All that happens around a ranker's `learn`: what it is given, what is refused first, and what is kept."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from lrml_weka.data import by_row, frames
from lrml_weka.data.dataset import Dataset, with_facts
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Schema
from lrml_weka.data.tables.spelling import quoted
from lrml_weka.data.truth import Truth
from lrml_weka.data.views import VALUES_LEFT_OUT
from lrml_weka.errors import InputError, warn
from lrml_weka.rankers.settings import SomeRanker, check_decoding, short_name
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.novelty import Familiar, unremarked
from lrml_weka.rankers.shared.subclasses import defining_class, is_users, method_of

if TYPE_CHECKING:
    from lrml_weka.rankers.base import Ranker


def training_set(ranker: "Ranker", X: Any, y: Any, groups: Any, sample_weight: Any) -> Dataset:
    """Return the arguments of `fit` as one data set."""
    if ranker._values_in_y() and _lost_its_values(y):
        warn(
            "y holds only the positions of its costs or scores, so the values are not learnt: "
            "give the Dataset from read_dataset in the place of X and y, as in fit(data)"
        )
    if not isinstance(X, Dataset):
        data = Dataset(**frames.dataset_fields(X, y, lambda given: truth_in(ranker, given)))
    elif y is None:
        data = X
    else:
        truth = truth_in(ranker, frames.in_label_order(y, X.labels, X.schema.named_labels))
        if (len(truth), truth.labels) != (len(X), len(X.labels)):
            raise InputError(f"y does not have the {len(X):,} rows and {len(X.labels)} labels of {X.name}")
        truth = replace(truth, first_side=X.truth.first_side, mentioned=X.truth.mentioned)
        data = replace(X, truth=truth.with_unlisted(X.truth.unlisted))
    return with_facts(data, groups=groups, weights=sample_weight)


def truth_in(ranker: "Ranker", y: Any) -> Truth:
    """Read `y` as this ranker does. Relations, and positions that stand in for values, are read alike by all."""
    kind = ranker._values_in_y()
    return frames.to_truth(y, None if kind and (np.ndim(y) == 3 or _lost_its_values(y)) else kind)


def _lost_its_values(y: Any) -> bool:
    return bool(getattr(y, "attrs", {}).get(VALUES_LEFT_OUT))


def capabilities(ranker: "Ranker") -> Collection[str]:
    """Return what the ranker deals with itself. A subclass with its own `learn` must declare that anew."""
    if is_users(ranker, "uses") and issubclass(defining_class(ranker, "uses"), defining_class(ranker, "learn")):
        declared = type(ranker).uses
        return declared if isinstance(declared, tuple | list | set | frozenset) else ()
    return () if is_users(ranker, "learn") else ranker._uses()


def check_settings(ranker: "Ranker", labels: int) -> None:
    check_decoding(ranker)
    method_of(ranker, "check_settings")(labels)


def check_can_learn(ranker: "Ranker", data: Dataset) -> None:
    """Refuse bad settings, what the ranker cannot use and work past the limits, before any of it starts."""
    check_size(1 if data.truth.is_log else len(data), len(data.labels))
    check_settings(ranker, len(data.labels))
    own = capabilities(ranker)
    if not data.features and preparation.NO_FEATURES not in own:
        others = "describe (lrml describe) needs none, nor do the learners logit and consensus"
        raise InputError(f"{data.name} has no feature to learn from; {others}")
    rows = preparation.weighed(data, own)
    if not rows.truth.ordered.any():
        raise InputError(f"{data.name} has no row that prefers one label to another")
    ranker._check_data(data)
    if rows.weights is not None and np.ptp(rows.weights) and preparation.WEIGHTS not in own:
        raise InputError(
            f"{short_name(ranker)} cannot use row weights: leave out sample_weight (--weight), "
            "or choose a ranker that can, such as blend"
        )


def advice_of(ranker: "Ranker", data: Dataset) -> list[str]:
    return list(method_of(ranker, "advice")(data))


def training_warnings(ranker: "Ranker", data: Dataset) -> list[str]:
    texts = advice_of(ranker, data)
    if unranked := [data.labels[at] for at in preparation.unranked_labels(data)]:
        texts.insert(0, f"no row of {data.name} ranks {quoted(unranked)}, so nothing can be learnt of where it stands")
    return texts


def train(ranker: SomeRanker, data: Dataset) -> SomeRanker:
    """Fit the ranker itself, with no warning, and return it."""
    check_can_learn(ranker, data)
    rows, how = preparation.prepared(data, capabilities(ranker))
    # Until `learn` is through, an earlier fit is half overwritten.
    ranker.__dict__.pop("labels_", None)
    # A user's `learn` may change its rows in place, so it gets a copy.
    with unremarked():
        method_of(ranker, "learn")(by_row.writable_copy(rows) if is_users(ranker, "learn") else rows)
    keep_schema(ranker, data.schema, how)
    return ranker


def train_to_keep(ranker: "Ranker", data: Dataset) -> None:
    """Train a model for later use, which also remembers what its rows were like."""
    train(ranker, data).familiar_ = Familiar.of(data)


def trained_copy(ranker: SomeRanker, data: Dataset) -> SomeRanker:
    other: SomeRanker = clone(ranker)
    return train(other, data)


def keep_schema(ranker: "Ranker", schema: Schema, how: preparation.Preparation) -> None:
    """Set the attributes that every fitted ranker has, scikit-learn's among them."""
    ranker.schema_, ranker.preparation_ = schema, how
    ranker.features_ = how.terms.features if how.terms else schema.features
    ranker.labels_, ranker.n_features_in_ = schema.labels, len(schema.features)
    for attribute, names, named in (
        ("feature_names_in_", [feature.name for feature in schema.features], schema.named_features),
        ("label_names_in_", schema.labels, schema.named_labels),
    ):
        ranker.__dict__.pop(attribute, None)
        if named:
            setattr(ranker, attribute, np.array(names, dtype=object))


def details_of(ranker: "Ranker") -> dict[str, Any]:
    return dict(method_of(ranker, "details")())
