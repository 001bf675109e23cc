"""What every ranker shares: settings, checks, and raw pair bits to decode."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.limits import check_size
from lrml_weka.errors import InputError
from lrml_weka.jvm.environment import describe_python
from lrml_weka.orders import decoders, measures
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats, Relations
from lrml_weka.rankers import checks, scikit
from lrml_weka.version import __version__

MAX_MODELS = 1_000_000
#: A fitted ranker's state: each part is an array, serialised Java objects, text, or another ranker.
Parts = Mapping[str, Any]


def _library_versions() -> dict[str, Any]:
    return {"lrml_weka": __version__, "numpy": np.__version__, "scikit-learn": scikit.version()}


class Ranker(ABC):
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

    def _settings(self) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in sorted(inspect.signature(type(self)).parameters)}

    def _unfitted(self, **changes: Any) -> Self:
        return type(self)(**{**self._settings(), **changes})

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
        settings = self._settings()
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
