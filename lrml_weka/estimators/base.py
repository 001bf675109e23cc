"""scikit-learn's contract over a ranker."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lrml_weka.errors import InputError
from lrml_weka.estimators import inputs
from lrml_weka.orders import measures
from lrml_weka.orders.relations import to_positions
from lrml_weka.orders.types import Floats, Positions, Relations
from lrml_weka.rankers.base import Ranker


class Estimator(BaseEstimator, Ranker):  # type: ignore[misc]
    """Mixed in before a ranker, whose constructor and description it takes."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__doc__ = cls.__doc__ or cls.__bases__[-1].__doc__

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from `y[i, j]`, label j's position (1 best, NaN unranked), or from (rows, m, m) relations."""
        return self._fit_dataset(inputs.to_dataset(X, y), named=inputs.has_column_names(X))

    def predict_relations(self, X: Any) -> Relations:
        """Shape (rows, m, m): [i, a, b] is true where a is preferred to b. Neither way is an abstention."""
        return self._decode(self._predict_checked(self._values(X)))

    def predict(self, X: Any) -> Positions:
        """Positions by wins minus losses. They cannot show every abstention: see `predict_relations`."""
        return to_positions(self.predict_relations(X))

    def predict_pair_confidences(self, X: Any) -> Floats:
        """Shape (rows, m, m): the confidence in a > b. The two directions of a pair add up to 1."""
        return self._predict_checked(self._values(X)).pair_confidences()

    def score(self, X: Any, y: Any) -> float:
        """Correctness times completeness."""
        return self._measure("product", X, y)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _measure(self, measure: str, X: Any, y: Any) -> float:
        predicted = self.predict_relations(X)
        truth = inputs.to_relations(y, self.labels_)
        if truth.shape != predicted.shape:
            raise InputError(f"y has {truth.shape[:2]} rows and labels, not {predicted.shape[:2]}")
        value = getattr(measures.score(truth, predicted, self.protocol), measure)
        return np.nan if value is None else float(value)

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        return inputs.to_values(X, self.features_, by_name=hasattr(self, "feature_names_in_"))
