"""The base class of all rankers: what a new one writes, what users call, and what this package asks of it."""

import copy
import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from lrml_weka.data import by_row, frames
from lrml_weka.data.dataset import Dataset, with_facts
from lrml_weka.data.limits import check_size
from lrml_weka.data.matching.datasets import aligned_truth
from lrml_weka.data.matching.new_rows import NewRows, rows_of
from lrml_weka.data.schema import Feature, Rows, Schema
from lrml_weka.data.tables.spelling import listed
from lrml_weka.data.truth import Truth, row_batches
from lrml_weka.errors import InputError, LrmlWarning, RunError
from lrml_weka.jvm.environment import describe_python
from lrml_weka.measures.judging import known_of, measured
from lrml_weka.orders import decoders
from lrml_weka.orders.answers import Answers, Shortlists
from lrml_weka.orders.encoding import PairBits, among
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.tables import DECODERS, PROTOCOLS
from lrml_weka.orders.types import Floats, Ints, Positions, Relations
from lrml_weka.rankers.registry import DECODING, MAX_MODELS, is_ours
from lrml_weka.rankers.shared import checks, identity, naming, preparation
from lrml_weka.rankers.shared.fold_result import FoldResult as FoldResult
from lrml_weka.rankers.shared.fold_result import predicted_by
from lrml_weka.rankers.shared.novelty import Familiar
from lrml_weka.rankers.shared.subclasses import defining_class, method_of

#: A fitted ranker's state in a model file: each part is an array, serialised Java objects, text, or another ranker.
Parts = Mapping[str, Any]
_CURVE_THRESHOLDS = (None, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0)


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
    uses : tuple of str
        Set it to `("weights",)` in a subclass whose `learn` honours `data.weights`. Otherwise weights are refused.
    schema_ : object
        What training learnt about each column. Every later input passes through it.
    labels_ : tuple of str
        The labels, in the order of every prediction.
    features_ : tuple
        Each column of `x`, with its `name` and, if it is nominal, its `values`. A text has become numbers.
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
    uses: Collection[str] = ()
    decoder: str = "pairwise"
    threshold: float | None = None
    protocol: str = "corrected"
    features_: tuple[Feature, ...]
    labels_: tuple[str, ...]
    n_features_in_: int
    schema_: Schema
    preparation_: preparation.Preparation
    familiar_: Familiar
    # Under scikit-learn's metadata routing, these reach a ranker without being asked for.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True, "sample_weight": True}
    __metadata_request__score: ClassVar[dict[str, bool]] = {"sample_weight": True}

    def __init__(self, *, decoder: str = "pairwise", threshold: float | None = None, protocol: str = "corrected"):
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_ours(cls):
            return
        # A parent's version does not vouch for a subclass's code, and the parent's folds would skip that code.
        plain = {name: vars(Ranker)[name] for name in ("version", "_sharing_key", "_predict_fold", "_predict_folds")}
        for name, value in plain.items():
            if name not in vars(cls):
                setattr(cls, name, value)

    # What a subclass writes.

    @abstractmethod
    def learn(self, data: Dataset) -> None:
        """Train, and keep what was learnt in attributes that end in `_`.

        Parameters
        ----------
        data : Dataset
            Its `x` holds floats. `relations` holds the rankings, and `preferences` tells ties from unknown pairs.

        Returns
        -------
        None
        """

    @abstractmethod
    def predict_bits(self, x: Floats) -> PairBits:
        """Say for each ordered pair of labels whether the first is preferred, and how surely.

        Parameters
        ----------
        x : ndarray of shape (rows, features)
            With the columns that `learn` saw.

        Returns
        -------
        PairBits
        """

    # For users.

    def fit(self, X: Any, y: Any = None, groups: Any = None, sample_weight: Any = None) -> Self:
        """Learn from rankings.

        Parameters
        ----------
        X : array or data frame of shape (rows, features), or Dataset
            NaN is missing. Columns of text or categories are nominal. A `Dataset` brings all the rest with it.
        y : array or data frame of shape (rows, m), or boolean array of shape (rows, m, m)
            Each label's position: 1 is best, equal values tie, NaN is unranked, and `inf` is below all
            ranked labels. Or relations, in which [i, a, b] says that a is preferred to b.
        groups : array of shape (rows,), default=None
            Rows that belong together. A ranker that holds rows out keeps each group on one side.
        sample_weight : array of shape (rows,), default=None
            A row of weight 2 counts as two rows. A ranker that cannot use weights refuses them.

        Returns
        -------
        self
        """
        data = self._training_set(X, y, groups, sample_weight)
        self._fit_dataset(data)
        self.familiar_ = Familiar.of(data)
        for text in self._training_warnings(data):
            warnings.warn(text, LrmlWarning, stacklevel=2)
        return self

    def predict_relations(self, X: Any) -> Relations:
        """Predict which label is preferred to which.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of bool, shape (rows, m, m)
            [i, a, b] is true where a is preferred to b. Neither way is an abstention or, under
            `decoder="ties"`, a tie.
        """
        batches = self._batches_of_bits(self._new_rows(X))
        return np.concatenate([self._decoded(predicted).relations for _, predicted in batches])

    def predict_preferences(self, X: Any) -> Preferences:
        """Predict orders in which a tie differs from "don't know".

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        object
            With the `relations`, and the `ties` among the other pairs, both of shape (rows, m, m).
        """
        said = decoders.stated(self.predict_relations(X), self._decodes_ties())
        if not self._decodes_ties():
            return said
        with warnings.catch_warnings(action="ignore", category=LrmlWarning):
            offered = self._new_rows(X).offered
        return said if offered is None else said.restricted(offered[:, :, None] & offered[:, None, :])

    def predict(self, X: Any) -> Positions:
        """Predict each label's position, by wins minus losses.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, m)
            1 is best, and NaN is a label of which nothing is said. Positions cannot show every abstention,
            nor tell it from a tie: see `predict_preferences`.
        """
        return self.predict_preferences(X).positions()

    def predict_pair_confidences(self, X: Any) -> Floats:
        """Say how sure the ranker is of each pair.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, m, m)
            The confidence in a > b. The two directions of a pair add up to 1.
        """
        batches = self._batches_of_bits(self._new_rows(X))
        return np.concatenate([predicted.pair_confidences() for _, predicted in batches])

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Measure correctness times completeness.

        Parameters
        ----------
        X, y, sample_weight
            As in `fit`.

        Returns
        -------
        float
        """
        known = known_of(self._truth_to_score(X, y), X, sample_weight, self.protocol)
        return measured("product", known, X, lambda rows: Answers(self.predict_preferences(rows)))

    # What a subclass may write.

    def check_settings(self, labels: int) -> None:
        """Raise `InputError` for a bad setting, before any work starts.

        Parameters
        ----------
        labels : int
            The number of labels.

        Returns
        -------
        None
        """

    def advice(self, data: Dataset) -> list[str]:
        """Warn someone who is about to train.

        Parameters
        ----------
        data : Dataset

        Returns
        -------
        list of str
        """
        return []

    def decode(self, predicted: PairBits) -> Preferences:
        """Read bits with this ranker's decoder and threshold. It must also work unfitted.

        Parameters
        ----------
        predicted : PairBits

        Returns
        -------
        object
            As from `predict_preferences`.
        """
        relations = decoders.decode(predicted, self.decoder, self.threshold, self.protocol == "thesis")
        return decoders.stated(relations, self._decodes_ties())

    def details(self) -> dict[str, Any]:
        """Report what was learnt.

        Returns
        -------
        dict
            Plain JSON values, which results and model files keep.
        """
        return {}

    @property
    def reading_(self) -> dict[str, Any] | None:
        """How the training table was read, as plain JSON values."""
        return self.schema_.reading.to_json() or None

    # The rest is called by this package, whose rankers override what differs for them. First, settings and copies.

    def _all_settings(self) -> dict[str, Any]:
        return dict(sorted({**self.get_params(deep=False), **self._decoding_settings()}.items()))

    def _settings_in_use(self) -> dict[str, Any]:
        """Return the settings that can change a prediction."""
        return {name: value for name, value in self._all_settings().items() if name != "n_jobs"}

    def _decoding_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DECODING}

    def _with_decoding(self, /, **decoding: Any) -> Self:
        """Return a shallow copy with another decoder, threshold or protocol."""
        other = copy.copy(self)
        other.__dict__.update(decoding)
        return other

    def _unfitted_copy(self) -> Self:
        return clone(self)  # type: ignore[no-any-return]

    def _with_threads(self, threads: int) -> Self:
        """Return an unfitted copy that uses so many threads, unless it was told a number."""
        other = self._unfitted_copy()
        if other._all_settings().get("n_jobs", 0) is None:
            other.set_params(n_jobs=threads)
        return other

    def _short_name(self, hidden: Sequence[str] = naming.HIDDEN) -> str:
        """Return a name such as `br forest trees=30`, with the settings that differ from their defaults."""
        return naming.worded(self, self._settings_in_use(), hidden)

    # Training.

    def _training_set(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> Dataset:
        if not isinstance(X, Dataset):
            data = Dataset(**frames.dataset_fields(X, y, self._truth_from_y))
        elif y is None:
            data = X
        else:
            truth = self._truth_from_y(frames.in_label_order(y, X.labels, X.schema.named_labels))
            if (len(truth), truth.labels) != (len(X), len(X.labels)):
                raise InputError(f"y does not have the {len(X):,} rows and {len(X.labels)} labels of {X.name}")
            data = replace(X, truth=replace(X.truth, preferences=truth.preferences, values=truth.values))
        return with_facts(data, groups=groups, weights=sample_weight)

    def _truth_from_y(self, y: Any) -> Truth:
        return Truth(frames.to_preferences(y))

    def _capabilities(self) -> Collection[str]:
        """Return what the ranker deals with itself. A subclass with its own `learn` must declare that anew."""
        learns, declares = defining_class(self, "learn"), defining_class(self, "uses")
        if not is_ours(declares) and issubclass(declares, learns):
            return Ranker._own_capabilities(self)
        return self._own_capabilities() if is_ours(learns) else ()

    def _own_capabilities(self) -> Collection[str]:
        declared = type(self).uses
        return declared if isinstance(declared, tuple | list | set | frozenset) else ()

    def _check_own_settings(self, labels: int) -> None:
        method_of(self, "check_settings")(labels)

    def _check_training_set(self, data: Dataset) -> None:
        """Refuse bad settings, what the ranker cannot use and work past the limits, before any of it starts."""
        self._check_decoding()
        check_size(1 if data.truth.is_listed else len(data), len(data.labels))
        self._check_own_settings(len(data.labels))
        if not data.features and preparation.NO_FEATURES not in self._capabilities():
            others = "describe (lrml describe) needs none, nor do the learners logit and consensus"
            raise InputError(f"{data.name} has no feature to learn from; {others}")
        data = preparation.weighed(data, self._capabilities())
        if not data.truth.ordered.any():
            raise InputError(f"{data.name} has no row that prefers one label to another")
        if data.weights is not None and np.ptp(data.weights) and preparation.WEIGHTS not in self._capabilities():
            raise InputError(
                f"{self._short_name()} cannot use row weights: leave out sample_weight (--weight), "
                "or choose a ranker that can, such as blend"
            )
        if (models := self._base_model_count(len(data.labels))) > MAX_MODELS:
            raise InputError(
                f"{len(data.labels)} labels need {models:,} models, over the limit of {MAX_MODELS:,}: "
                "use fewer labels, or a learner with one model for each pair, such as br"
            )

    def _own_advice(self, data: Dataset) -> list[str]:
        return list(method_of(self, "advice")(data))

    def _training_warnings(self, data: Dataset) -> list[str]:
        unranked = [data.labels[at] for at in preparation.unranked_labels(data)]
        text = f"no row of {data.name} ranks {listed(unranked)}, so nothing can be learnt of where it stands"
        return [text] * bool(unranked) + self._own_advice(data)

    def _fit_dataset(self, data: Dataset, named_features: bool = True, named_labels: bool = True) -> Self:
        self._check_training_set(data)
        rows, how = preparation.prepared(data, self._capabilities())
        # A user's `learn` may change its rows in place, so it gets a copy.
        method_of(self, "learn")(rows if is_ours(defining_class(self, "learn")) else by_row.writable_copy(rows))
        named_features &= data.schema.named_features
        named_labels &= data.schema.named_labels
        self._keep_schema(replace(data.schema, named_features=named_features, named_labels=named_labels), how)
        return self

    def _keep_schema(self, schema: Schema, how: preparation.Preparation) -> None:
        self._set_fitted_names(schema.features, schema.labels, schema.named_features, schema.named_labels)
        self.schema_, self.preparation_ = schema, how
        self.features_ = how.terms.features if how.terms else schema.features

    def _set_fitted_names(
        self, features: tuple[Feature, ...], labels: tuple[str, ...], named_features: bool, named_labels: bool
    ) -> None:
        """Set scikit-learn's attributes, and a schema that knows no more than they do."""
        self.schema_ = Schema(features, labels, named_features, named_labels)
        self.preparation_ = preparation.Preparation()
        self.features_, self.labels_, self.n_features_in_ = features, labels, len(features)
        for attribute, names, named in (
            ("feature_names_in_", [feature.name for feature in features], named_features),
            ("label_names_in_", labels, named_labels),
        ):
            self.__dict__.pop(attribute, None)
            if named:
                setattr(self, attribute, np.array(names, dtype=object))

    def _reported_details(self) -> dict[str, Any]:
        return dict(method_of(self, "details")())

    # Predicting and decoding.

    def _new_rows(self, X: Any) -> NewRows:
        check_is_fitted(self)
        return rows_of(X, self.schema_, type(self).__name__)

    def _checked_bits(self, x: Rows) -> PairBits:
        """Call `predict_bits` on rows as a data set holds them, and check its answer."""
        self._check_decoding()
        labels, name = len(self.labels_), type(self).__name__
        check_size(len(x), labels)
        predicted, shape = method_of(self, "predict_bits")(self.preparation_.rows(x)), (len(x), labels * (labels - 1))
        if not isinstance(predicted, PairBits) or not predicted.bits.shape == predicted.confidences.shape == shape:
            raise RunError(f"{name}.predict_bits must return PairBits for {len(x)} rows, {labels} labels")
        if not (np.abs(predicted.confidences - 0.5) <= 0.5 + 1e-6).all():
            raise RunError(f"{name}.predict_bits gave confidences that are not from 0 to 1")
        return self.preparation_.answer(predicted, labels)

    def _offered_bits(self, new: NewRows) -> PairBits:
        ranker = self._for_more_options(new.wider) if new.wider else self
        return among(ranker._checked_bits(new.x), new.offered)

    def _for_more_options(self, schema: Schema) -> "Ranker":
        """Return the fitted ranker for rows that have more nameless options than any training row had."""
        raise InputError(
            f"a new row has {len(schema.labels)} options, but {self._short_name()} learnt from at most "
            f"{len(self.labels_)}. Only logit without a guarantee takes any number"
        )

    def _batches_of_bits(self, new: NewRows) -> Iterator[tuple[Ints, PairBits]]:
        """Yield batches of rows with their bits, so that the memory does not grow with the rows."""
        for rows in row_batches(len(new.x), len(self.labels_)):
            yield rows, self._offered_bits(new.take(rows))

    def _check_decoding(self) -> None:
        checks.one_of("decoder", self.decoder, DECODERS)
        checks.one_of("protocol", self.protocol, PROTOCOLS)
        if self.threshold is not None:
            checks.number("threshold", self.threshold, 0, 1)

    def _decoded(self, predicted: PairBits) -> Preferences:
        said: Preferences = method_of(self, "decode")(predicted)
        offered = predicted.offered
        return said if offered is None else said.restricted(offered[:, :, None] & offered[:, None, :])

    def _decodes_ties(self) -> bool:
        """Return whether the pairs that are left unordered are ties, rather than abstentions."""
        return DECODERS[self.decoder].states_ties

    def _curve_thresholds(self) -> Sequence[float | None]:
        return _CURVE_THRESHOLDS if DECODERS[self.decoder].can_abstain else [None]

    def _shortlists_from(self, predicted: PairBits) -> Shortlists | None:
        return None

    def _value_intervals_from(self, predicted: PairBits) -> Floats | None:
        return None

    def _without_guarantee(self) -> "Ranker":
        """Return the ranker that decodes the same bits without holding back for a guarantee."""
        return self

    def _answers_from(self, predicted: PairBits) -> Answers:
        return Answers(
            self._decoded(predicted), predicted, self._shortlists_from(predicted), self._value_intervals_from(predicted)
        )

    def _batches_of_answers(self, X: Any) -> Iterator[Answers]:
        return (self._answers_from(predicted) for _, predicted in self._batches_of_bits(self._new_rows(X)))

    def _truth_to_score(self, X: Any, y: Any) -> Truth:
        """Return the truth of `y`, or else of the data set `X`, in the order of the fitted labels."""
        check_is_fitted(self)
        if y is None and isinstance(X, Dataset):
            return aligned_truth(X, self.schema_)
        truth = self._truth_from_y(frames.in_label_order(y, self.labels_, self.schema_.named_labels))
        return truth if truth.values else Truth(self._true_preferences(y))

    def _true_preferences(self, y: Any) -> Preferences:
        return self._truth_from_y(frames.in_label_order(y, self.labels_, self.schema_.named_labels)).dense

    # Cross-validation and its store.

    def _base_model_count(self, labels: int) -> int:
        """Return the number of base models in one training, at most."""
        return 1

    def _training_seconds(self, data: Dataset) -> float:
        """Return a rough estimate, for the order of work and the time left."""
        return 0.01 + 1e-6 * len(data) * (len(data.features) + len(data.labels) ** 2)

    def _quicker_way(self) -> str | None:
        """Return advice for someone who is about to wait long for this ranker."""
        return None

    def _sharing_key(self, labels: int) -> Hashable | None:
        """Return a key that is equal for rankers whose folds `_predict_folds` can train together."""
        return None

    def _predict_fold(self, train: Dataset, x: Rows, threads: int) -> FoldResult:
        """Train a copy and predict `x`. No model need be kept."""
        fitted = self._with_threads(threads)._fit_dataset(train)
        return FoldResult(predicted_by(fitted, x), fitted._library_versions(), fitted._reported_details())

    def _predict_folds(self, rankers: Sequence[Any], train: Dataset, x: Rows, threads: int) -> list[FoldResult]:
        return [one._predict_fold(train, x, threads) for one in rankers]

    def _fold_decoder(self, details: dict[str, Any]) -> Self:
        """Return the ranker that decodes a fold's bits, given the details of the copy that predicted them."""
        return self

    def _store_identity(self, labels: int) -> dict[str, Any] | None:
        """Return all that can change a predicted bit, as plain JSON values; None if that is not certain."""
        return self._own_identity()

    def _own_identity(self, without: Collection[str] = ()) -> dict[str, Any] | None:
        # A user's code may read its decoder or threshold while it learns.
        left_out = (*without, *(DECODING if is_ours(type(self)) else ()))
        trained = clone(self) if is_ours(defining_class(self, "_unfitted_copy")) else self
        state = {name: value for name, value in trained._identifying_state().items() if name not in left_out}
        return identity.identity_of(self, state)

    def _process_key(self) -> str:
        """Return a key that is equal, within this process, only for rankers that are certainly the same."""
        try:
            return repr(identity.Describer(in_this_process=True).of_object(self, self._identifying_state()))
        except RecursionError:
            return str(id(self))

    def _identifying_state(self) -> dict[str, Any]:
        settings, own = self._all_settings(), {} if is_ours(type(self)) else vars(self)
        return {name: value for name, value in own.items() if name not in settings} | self._settings_in_use()

    def _library_versions(self) -> dict[str, Any]:
        return {**describe_python(), **identity.library_versions()}

    # Model files, which hold only this package's rankers.

    def _saved_settings(self) -> dict[str, Any]:
        return dict(self.get_params(deep=False))

    def _export_parts(self) -> Parts:
        raise InputError(f"{type(self).__name__} cannot be saved as a model file: use pickle or joblib")

    def _restore_parts(self, parts: Parts) -> None:
        """The schema is set by now. Raise `ValueError` where the parts do not fit it."""
        raise InputError(f"{type(self).__name__} cannot be read from a model file")

    def __sklearn_clone__(self) -> Self:
        """Keeps the way of decoding, also where a subclass's constructor does not take it."""
        ranker: Self = super().__sklearn_clone__()
        ranker.__dict__.update({name: value for name, value in vars(self).items() if name in DECODING})
        return ranker

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "labels_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags
