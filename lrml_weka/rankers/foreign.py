"""Anyone's estimator as a ranker: an object with `fit(X, y)` and `predict(X)`, on positions."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from lrml_weka.data import frames, views
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.errors import InputError, RunError
from lrml_weka.orders.encoding import PairBits, to_matrices
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.settings import decoding_of, short_name
from lrml_weka.rankers.shared import naming, preparation
from lrml_weka.rankers.shared.subclasses import is_users

_USER_METHODS = ("fit", "predict", "predict_relations", "predict_preferences", "predict_pair_confidences")


def as_ranker(estimator: Any) -> Ranker:
    """A ranker as it is, and anything else wrapped. So is a subclass that changes `fit` or `predict`."""
    if isinstance(estimator, Ranker):
        if not any(is_users(estimator, name) for name in _USER_METHODS):
            return estimator
        return ForeignRanker(estimator, protocol=estimator.protocol)
    if isinstance(estimator, type):
        raise InputError(f"a ranker is an instance, such as {estimator.__name__}(), not the class")
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"a ranker needs the methods fit(X, y) and predict(X), which {estimator!r} lacks")
    return ForeignRanker(estimator)


def final_step(estimator: Any, X: Any) -> tuple[Any, Any]:
    """What predicts at the end of fitted pipelines and searches, and the rows that reach it."""
    if type(estimator).__module__.startswith("sklearn."):
        if hasattr(estimator, "best_estimator_"):
            return final_step(estimator.best_estimator_, X)
        if isinstance(estimator, Pipeline):
            for _, step in estimator.steps[:-1]:
                X = X if step in (None, "passthrough") else step.transform(X)
            return final_step(estimator[-1], X)
    return estimator, X


def predicted_preferences(estimator: Any, X: Any, labels: Sequence[str] | None = None) -> Preferences:
    """Our own rankers are asked for relations, since positions cannot show every abstention."""
    if gives_relations(estimator):
        preferences: Preferences = estimator.predict_preferences(X)
        return preferences
    positions = estimator.predict(X)
    try:
        if labels:
            positions = frames.in_label_order(positions, labels, labels_are_named=False)
        return frames.to_preferences(positions, predicted=True)
    except InputError as error:
        raise RunError(f"{type(estimator).__name__}.predict must return each label's position: {error}") from error


def gives_relations(estimator: Any) -> bool:
    return isinstance(estimator, Ranker) and not is_users(estimator, "predict")


class ForeignRanker(Ranker):
    """Its predictions are positions: lower is better, equal ones tie, and NaN abstains.

    It gets arrays, but a DataFrame where the caller gave one or a feature is nominal.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.estimator = estimator

    def learn(self, data: Dataset) -> None:
        self.as_frame_ = data.from_frame or any(isinstance(feature, Nominal) for feature in data.features)
        self.estimator_ = clone(self.estimator, safe=False)
        # IDs that all differ say that equal rows are separate cases, which a guarantee needs to know.
        is_told = data.ids and data.units is None and isinstance(innermost(self.estimator), Ranker)
        rows, groups = self._rows(data.features, data.x), np.arange(len(data)) if is_told else data.units
        fit_with_metadata(self.estimator_, rows, self._target(data), groups, data.weights)

    def predict_bits(self, x: Floats) -> PairBits:
        estimator, rows = final_step(self.estimator_, self._rows(self.features_, x))
        said = predicted_preferences(estimator, rows, self.labels_)
        if (shape := said.relations.shape[:2]) != (len(x), len(self.labels_)):
            raise RunError(
                f"{short_name(self)} predicted shape {shape} for {len(x)} rows of {len(self.labels_)} labels"
            )
        if not gives_relations(estimator):
            return PairBits.from_preferences(said)
        return PairBits.from_matrices(said.relations, estimator.predict_pair_confidences(rows) * ~said.ties)

    def decode(self, predicted: PairBits) -> Preferences:
        read = super().decode(predicted)
        confidences = to_matrices(predicted.confidences)
        tied = (confidences + transposed(confidences) == 0) & ~np.eye(confidences.shape[1], dtype=bool)
        return Preferences(read.relations, read.ties | (tied & ~read.known))

    def details(self) -> dict[str, Any]:
        chosen = getattr(self.estimator_, "best_params_", None)
        return {"best_params": {name: naming.text(value) for name, value in chosen.items()}} if chosen else {}

    def _rows(self, features: Sequence[Feature], x: Floats) -> Any:
        return views.feature_frame(features, x) if self.as_frame_ else x.copy()

    def _target(self, data: Dataset) -> Any:
        """Return positions, or for one of our rankers the plainest `y` that says all that the rows say."""
        positions, last = data.preferences.positions(), innermost(self.estimator)
        # A ranker that reads `y` as costs or scores gets those.
        if isinstance(last, Ranker) and (kind := last._values_in_y()):
            values, sign = data.truth.values, -1 if kind == "scores" else 1
            return sign * (positions if values is None else values.sign * values.numbers)
        if not gives_relations(last):
            return positions
        rows, incomparable = data.preferences, data.truth.incomparable
        is_left_last = rows.relations.any(axis=1) & ~(rows.relations | rows.ties).any(axis=2)
        for y in (positions, np.where(is_left_last, np.inf, positions), data.y):
            read = frames.to_truth(y)
            is_alike = (read.dense.relations == rows.relations).all() and (read.dense.ties == rows.ties).all()
            if is_alike and np.all(read.incomparable == incomparable):
                return y
        # No `y` holds ties beside incomparable pairs. Read as incomparable too, a tie is learnt alike.
        return positions if data.ties is not None and incomparable is None else data.relations

    def _uses(self) -> Collection[str]:
        return [preparation.WEIGHTS] if takes_weights(self.estimator) else []

    def _name(self, hidden: Sequence[str]) -> str:
        return naming.worded(self, decoding_of(self), hidden, head=naming.estimator_name(self.estimator))


def innermost(estimator: Any) -> Any:
    """What learns at the end of unfitted pipelines and searches."""
    if isinstance(estimator, Pipeline):
        return innermost(estimator[-1])
    return innermost(estimator.estimator) if _is_search(estimator) else estimator


def takes_weights(estimator: Any) -> bool:
    return bool(has_fit_parameter(innermost(estimator), "sample_weight"))


def fit_with_metadata(estimator: Any, X: Any, y: Any, groups: Ints | None, weights: Floats | None) -> None:
    """The estimator is our own copy, so its parts can be made to ask for the weights."""
    given = {name: cells for name, cells in (("groups", groups), ("sample_weight", weights)) if cells is not None}
    if not given or innermost(estimator) is estimator:
        estimator.fit(X, y, **{name: cells for name, cells in given.items() if has_fit_parameter(estimator, name)})
        return
    with config_context(enable_metadata_routing=True):
        for part in estimator.get_params().values():
            _ask_for(part, "fit", given)
            _ask_for(part, "score", given)
        if asked := get_routing_for_object(estimator).consumes("fit", given) | _asked_by_splitter(estimator, given):
            estimator.fit(X, y, **{name: given[name] for name in asked})
            return
    estimator.fit(X, y)


def _is_search(estimator: Any) -> bool:
    return hasattr(estimator, "refit") and hasattr(estimator, "estimator")


def _ask_for(part: Any, method: str, names: Any) -> None:
    if (ask := getattr(part, f"set_{method}_request", None)) and not isinstance(part, type | Pipeline):
        requests = getattr(part._get_metadata_request(), method).requests
        ask(**{name: True for name in names if requests.get(name, False) is None})


def _asked_by_splitter(estimator: Any, names: Any) -> set[str]:
    return set(get_routing_for_object(getattr(estimator, "cv", None)).consumes("split", names))
