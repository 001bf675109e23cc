"""The contract of a ranker: what a new one writes, what it may write, and what every one offers."""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Feature
from lrml_weka.errors import InputError, LrmlWarning, RunError
from lrml_weka.measures import functions as metrics
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.tables import DECODERS, PROTOCOLS
from lrml_weka.orders.types import Floats, Positions, Relations
from lrml_weka.rankers import checks, identities, naming
from lrml_weka.rankers.counts import MAX_MODELS

#: A fitted ranker's state: each part is an array, serialised Java objects, text, or another ranker.
Parts = Mapping[str, Any]
#: Settings that say how bits are read, and so can change after `fit`.
READING = ("decoder", "threshold", "protocol")
CURVE_THRESHOLDS = (None, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0)
#: What a subclass must not inherit, since it would pass by the subclass's code or share its parent's folds.
_NOT_INHERITED = ("version", "sharing_key", "answer_fold", "answer_folds")


@dataclass(frozen=True, eq=False)
class FoldResult:
    """Raw predictions for a fold's test rows, and the record of what made them."""

    predicted: PairBits
    environment: dict[str, Any]
    details: dict[str, Any] = field(default_factory=dict)


class Ranker(BaseEstimator, ABC):  # type: ignore[misc]
    """Base class of every ranker. A subclass writes `learn` and `predict_bits`.

    It then has scikit-learn's interface, all decoders and thresholds, and works in `evaluate` and `compare`.
    As in scikit-learn, its constructor only stores each argument under its own name.

    Parameters
    ----------
    decoder : {"pairwise", "transitive", "acyclic", "total", "ties"}, default="pairwise"
        How bits become an order.
    threshold : float, default=None
        Abstain on pairs of lower confidence.
    protocol : {"corrected", "thesis"}, default="corrected"
        "thesis" keeps the thesis's three faults.

    Attributes
    ----------
    version : str or None
        Set it in a subclass to have its folds stored, and change it whenever its predictions may change.
    labels_ : tuple of str
        The labels, in the order of every prediction.
    features_ : tuple
        Each feature's `name` and, if it is nominal, its `values`.
    n_features_in_, feature_names_in_, label_names_in_
        As in scikit-learn. Names exist only where the data had them.

    Examples
    --------
    >>> from lrml_weka import PairBits, Ranker, load_dataset
    >>> class Majority(Ranker):
    ...     def learn(self, data):
    ...         self.shares_ = data.relations.mean(axis=0)
    ...     def predict_bits(self, x):
    ...         return PairBits.from_probabilities([self.shares_] * len(x))
    >>> X, y = load_dataset("wine")
    >>> Majority(decoder="total").fit(X, y).predict(X[:1])
    array([[1., 2., 3.]])
    """

    version: ClassVar[str | None] = None
    decoder: str = "pairwise"
    threshold: float | None = None
    protocol: str = "corrected"
    features_: tuple[Feature, ...]
    labels_: tuple[str, ...]
    #: How `lrml fit` read its file, as plain JSON values.
    reading_: dict[str, Any] | None

    def __init__(self, *, decoder: str = "pairwise", threshold: float | None = None, protocol: str = "corrected"):
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not identities.is_ours(cls):
            for name in _NOT_INHERITED:
                if name not in vars(cls):
                    setattr(cls, name, vars(Ranker)[name])

    # What a subclass writes.

    @abstractmethod
    def learn(self, data: Dataset) -> None:
        """Train on `data.x` and on `data.relations`, or on `data.preferences` to tell ties from unknown pairs."""

    @abstractmethod
    def predict_bits(self, x: Floats) -> PairBits:
        """A bit and a confidence for each row of `x` and each ordered pair of labels."""

    # For users.

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from rankings.

        Parameters
        ----------
        X : array or data frame of shape (rows, features)
            NaN is missing. Columns of text or categories are nominal.
        y : array or data frame of shape (rows, m), or boolean array of shape (rows, m, m)
            Each label's position: 1 is best, equal values tie, NaN is unranked, and `inf` is below all
            ranked labels. Or relations, in which [i, a, b] says that a is preferred to b.
        groups : array of shape (rows,), default=None
            Rows that belong together. A ranker that holds rows out keeps each group on one side.
        """
        data = frames.with_groups(frames.to_dataset(X, y), groups)
        self.fit_dataset(data, data.from_frame, frames.column_names(y) is not None)
        for text in self.advice(data):
            warnings.warn(text, LrmlWarning, stacklevel=2)
        return self

    def predict_relations(self, X: Any) -> Relations:
        """Shape (rows, m, m): [i, a, b] is true where a is preferred to b.

        Neither way is an abstention or, under `decoder="ties"`, a tie.
        """
        return self.decode(self.predict_checked(self._values(X))).relations

    def predict_preferences(self, X: Any) -> Preferences:
        """The `relations`, and the `ties` among the other pairs."""
        return decoders.stated(self.predict_relations(X), self.states_ties())

    def predict(self, X: Any) -> Positions:
        """Positions by wins minus losses. They cannot show every abstention: see `predict_relations`."""
        return self.predict_preferences(X).positions()

    def predict_pair_confidences(self, X: Any) -> Floats:
        """Shape (rows, m, m): the confidence in a > b. The two directions of a pair add up to 1."""
        return self.predict_checked(self._values(X)).pair_confidences()

    def score(self, X: Any, y: Any) -> float:
        """Correctness times completeness."""
        return metrics.measured("product", self.predict_preferences(X), self.truth_of(y), self.protocol)

    # What a subclass may write.

    def check_settings(self, labels: int) -> None:
        """Raise `InputError` for a bad setting, before any work starts."""

    def advice(self, data: Dataset) -> list[str]:
        """Warnings for someone who is about to train on these rows."""
        return []

    def model_count(self, labels: int) -> int:
        """The number of base models in one training, at most."""
        return 1

    def cost(self, data: Dataset) -> float:
        """Roughly the seconds of one training, for the order of work and the time left."""
        return 0.01 + 1e-6 * len(data) * (len(data.features) + len(data.labels) ** 2)

    def quicker_way(self) -> str | None:
        """What to tell someone who is about to wait long for this ranker."""
        return None

    def decode(self, predicted: PairBits) -> Preferences:
        """Read bits with this ranker's decoder and threshold. It must work unfitted, after `reader_of`."""
        relations = decoders.decode(predicted, self.decoder, self.threshold, self.protocol == "thesis")
        return decoders.stated(relations, self.states_ties())

    def reader_of(self, details: dict[str, Any]) -> Self:
        """The ranker that decodes a fold's bits, given the `details` of the copy that predicted them."""
        return self

    def states_ties(self) -> bool:
        """Whether the pairs that it leaves unordered are ties, rather than abstentions."""
        return DECODERS[self.decoder].states_ties

    def curve_thresholds(self) -> Sequence[float | None]:
        return CURVE_THRESHOLDS if DECODERS[self.decoder].can_abstain else [None]

    def identity(self, labels: int) -> dict[str, Any] | None:
        """All that can change a predicted bit, as plain JSON values; None if that is not known."""
        trained = {name: value for name, value in self.used_settings().items() if name not in READING}
        return identities.of(self, trained)

    def versions(self) -> dict[str, Any]:
        """The versions of the code that trains this ranker."""
        return identities.python_versions()

    def details(self) -> dict[str, Any]:
        """What a fitted ranker reports of itself, as plain JSON values."""
        return {}

    def used_settings(self) -> dict[str, Any]:
        """The settings without those that can change no prediction here."""
        return {name: value for name, value in self.settings().items() if name != "n_jobs"}

    def describe(self, hidden: Sequence[str] = naming.HIDDEN) -> str:
        """A short name, such as `br forest trees=30`, with the settings that differ from their defaults."""
        return naming.describe(self, self.used_settings(), hidden)

    def sharing_key(self, labels: int) -> Hashable | None:
        """Equal for rankers whose folds `answer_folds` can train together."""
        return None

    def answer_fold(self, train: Dataset, x: Floats, threads: int) -> FoldResult:
        """Train a copy and predict `x`. No model need be kept."""
        ranker = self.with_threads(threads)
        predicted = ranker.fit_dataset(train).predict_checked(x)
        return FoldResult(predicted, ranker.versions(), ranker.details())

    def answer_folds(self, rankers: Sequence[Self], train: Dataset, x: Floats, threads: int) -> list[FoldResult]:
        """`answer_fold` for several rankers with this one's `sharing_key`."""
        return [ranker.answer_fold(train, x, threads) for ranker in rankers]

    def export_parts(self) -> Parts:
        """The fitted state, for a model file. Only this package's rankers are saved in one."""
        raise InputError(f"{type(self).__name__} cannot be saved as a model file: use pickle or joblib")

    def restore_parts(self, parts: Parts) -> None:
        """Take the state back, after `set_schema`. Raise `ValueError` where the parts do not fit it."""
        raise InputError(f"{type(self).__name__} cannot be read from a model file")

    def saved_settings(self) -> dict[str, Any]:
        return self.get_params(deep=False)  # type: ignore[no-any-return]

    # What experiments, files and other rankers call.

    def settings(self) -> dict[str, Any]:
        """The constructor's arguments and the way of reading, by name."""
        return dict(sorted({**self.get_params(deep=False), **{name: getattr(self, name) for name in READING}}.items()))

    def read_with(self, **reading: Any) -> Self:
        """A shallow copy with another decoder, threshold or protocol."""
        ranker = copy.copy(self)
        ranker.__dict__.update(reading)
        return ranker

    def unfitted(self) -> Self:
        return clone(self)  # type: ignore[no-any-return]

    def with_threads(self, threads: int) -> Self:
        """An unfitted copy that uses so many threads, unless it was told a number."""
        ranker = self.unfitted()
        if ranker.settings().get("n_jobs", 0) is None:
            ranker.set_params(n_jobs=threads)
        return ranker

    def check(self, data: Dataset) -> None:
        """Refuse bad settings and work past the limits, before any of it starts."""
        self.check_reading()
        check_size(len(data), len(data.labels))
        self.check_settings(len(data.labels))
        if not data.features:
            raise InputError(f"{data.name} has no feature to learn from")
        if not data.relations.any():
            raise InputError(f"{data.name} has no row that prefers one label to another")
        if (models := self.model_count(len(data.labels))) > MAX_MODELS:
            raise InputError(
                f"{len(data.labels)} labels need {models:,} models, over the limit of {MAX_MODELS:,}: "
                "use fewer labels, or a learner with one model for each pair, such as br"
            )

    def check_reading(self) -> None:
        checks.one_of("decoder", self.decoder, DECODERS)
        checks.one_of("protocol", self.protocol, PROTOCOLS)
        if self.threshold is not None:
            checks.number("threshold", self.threshold, 0, 1)

    def fit_dataset(self, data: Dataset, named_features: bool = True, named_labels: bool = True) -> Self:
        self.check(data)
        self.learn(data)
        self.set_schema(data.features, data.labels, named_features, named_labels)
        return self

    def set_schema(
        self, features: tuple[Feature, ...], labels: tuple[str, ...], named_features: bool, named_labels: bool
    ) -> None:
        self.features_, self.labels_, self.n_features_in_ = features, labels, len(features)
        for attribute, names, named in (
            ("feature_names_in_", [feature.name for feature in features], named_features),
            ("label_names_in_", labels, named_labels),
        ):
            self.__dict__.pop(attribute, None)
            if named:
                setattr(self, attribute, np.array(names, dtype=object))

    def predict_checked(self, x: Floats) -> PairBits:
        """`predict_bits`, with its input and its answer checked."""
        self.check_reading()
        labels = len(self.labels_)
        check_size(len(x), labels)
        predicted, shape = self.predict_bits(x), (len(x), labels * (labels - 1))
        if not isinstance(predicted, PairBits) or not predicted.bits.shape == predicted.confidences.shape == shape:
            raise RunError(
                f"{type(self).__name__}.predict_bits must return PairBits for {len(x)} rows, {labels} labels"
            )
        if not (np.abs(predicted.confidences - 0.5) <= 0.5 + 1e-6).all():
            raise RunError(f"{type(self).__name__}.predict_bits gave confidences that are not from 0 to 1")
        return predicted

    def truth_of(self, y: Any) -> Preferences:
        """`y`, with its columns matched to the fitted labels."""
        return frames.to_preferences(frames.in_label_order(y, self.labels_, hasattr(self, "label_names_in_")))

    def __sklearn_clone__(self) -> Self:
        """Keeps the way of reading, also where a subclass's constructor does not take it."""
        ranker: Self = super().__sklearn_clone__()
        ranker.__dict__.update({name: value for name, value in vars(self).items() if name in READING})
        return ranker

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        return frames.to_values(X, self.features_, hasattr(self, "feature_names_in_"), type(self).__name__)
