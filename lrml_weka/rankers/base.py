"""What every ranker shares: scikit-learn's contract over raw pair bits."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import sklearn
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.limits import check_size
from lrml_weka.errors import InputError
from lrml_weka.jvm.environment import describe_python
from lrml_weka.orders import decoders, measures
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import to_positions
from lrml_weka.orders.types import Floats, Positions, Relations
from lrml_weka.rankers import checks, inputs
from lrml_weka.version import __version__

MAX_MODELS = 1_000_000
#: A fitted ranker's state: each part is an array, serialised Java objects, text, or another ranker.
Parts = Mapping[str, Any]


def _library_versions() -> dict[str, Any]:
    return {"lrml_weka": __version__, "numpy": np.__version__, "scikit-learn": sklearn.__version__}


class Ranker(BaseEstimator, ABC):  # type: ignore[misc]
    """Subclasses learn bits and confidences; reading them as orders needs no training.

    Methods with a leading underscore serve the rest of this package, and may change.
    """

    #: Settings that change how bits are read or how fast they come, but never a bit.
    _READING_SETTINGS: ClassVar[tuple[str, ...]] = ("decoder", "threshold", "protocol", "n_jobs")

    decoder: str
    threshold: float | None
    protocol: str
    features_: tuple[Feature, ...]
    labels_: tuple[str, ...]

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

    def _fit_dataset(self, data: Dataset, named: bool = True) -> Self:
        self._check(data)
        self._fit(data)
        self._set_schema(data.features, data.labels, named)
        return self

    def _set_schema(self, features: tuple[Feature, ...], labels: tuple[str, ...], named: bool) -> None:
        self.features_, self.labels_, self.n_features_in_ = features, labels, len(features)
        if named:
            self.feature_names_in_ = np.array([feature.name for feature in features], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _predict_checked(self, x: Floats) -> PairBits:
        """The way of reading may have been changed since the fit."""
        self._check_reading()
        check_size(len(x), len(self.labels_))
        return self._predict_bits(x)

    def _check_reading(self) -> None:
        checks.one_of("decoder", self.decoder, decoders.DECODERS)
        checks.one_of("protocol", self.protocol, measures.PROTOCOLS)
        if self.threshold is not None:
            checks.number("threshold", self.threshold, 0, 1)

    def _check(self, data: Dataset) -> None:
        """Refuse bad settings and work past the limits, before any of it starts."""
        self._check_reading()
        check_size(len(data), len(data.labels))
        self._check_settings(len(data.labels))
        if not data.features:
            raise InputError(f"{data.name} has no feature to learn from")
        if not data.relations.any():
            raise InputError(f"{data.name} has no row that prefers one label to another")
        if (models := self._model_count(len(data.labels))) > MAX_MODELS:
            raise InputError(
                f"{len(data.labels)} labels need {models:,} models, over the limit of {MAX_MODELS:,}: "
                "use fewer labels, or a learner with one model for each pair, such as br"
            )

    def _decode(self, predicted: PairBits) -> Relations:
        return decoders.decode(predicted, self.decoder, self.threshold, self.protocol == "thesis")

    def _identity(self, labels: int) -> dict[str, Any]:
        """All that can change a predicted bit, as plain JSON values."""
        settings = self.get_params(deep=False)
        trained = {name: value for name, value in settings.items() if name not in self._READING_SETTINGS}
        return {"class": type(self).__name__, **trained, "versions": _library_versions()}

    def _versions(self) -> dict[str, Any]:
        """The versions of the code that trains this ranker."""
        return {**describe_python(), **_library_versions()}

    @abstractmethod
    def _check_settings(self, labels: int) -> None: ...

    @abstractmethod
    def _model_count(self, labels: int) -> int:
        """The number of base models in one training, at most."""

    @abstractmethod
    def _fit(self, data: Dataset) -> None: ...

    @abstractmethod
    def _predict_bits(self, x: Floats) -> PairBits: ...

    @abstractmethod
    def _export(self) -> Parts: ...

    @abstractmethod
    def _restore(self, parts: Parts) -> None: ...
