"""The base class of all rankers: what a new one writes, and what users call."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Schema
from lrml_weka.errors import LrmlWarning
from lrml_weka.measures.judging import known_of, measured
from lrml_weka.orders import decoders
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Positions, Relations
from lrml_weka.rankers import answering, training
from lrml_weka.rankers.registry import DECODING, is_ours
from lrml_weka.rankers.settings import all_settings, decodes_ties
from lrml_weka.rankers.shared import naming, preparation
from lrml_weka.rankers.shared.novelty import Familiar
from lrml_weka.rankers.shared.subclasses import is_users
from lrml_weka.rankers.shared.workload import Workload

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
        # A parent's version does not vouch for a subclass's code.
        if not is_ours(cls) and "version" not in vars(cls):
            cls.version = None
        if not hasattr(cls.predict_bits, "as_written") and cls.predict_bits is not Ranker.predict_bits:
            cls.predict_bits = answering.taking_any_rows(cls.predict_bits)  # type: ignore[method-assign, assignment]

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
            With the columns that `learn` saw. A caller may also give whatever `predict` takes, which is turned
            into such an array first.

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
        data = training.training_set(self, X, y, groups, sample_weight)
        training.train_to_keep(self, data)
        for text in training.training_warnings(self, data):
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
        batches = answering.batches_of_bits(self, answering.new_rows(self, X))
        return np.concatenate([answering.decoded(self, predicted).relations for _, predicted in batches])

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
        if is_users(self, "predict_relations"):
            return decoders.stated(self.predict_relations(X), decodes_ties(self))
        batches = answering.batches_of_bits(self, answering.new_rows(self, X))
        said = [answering.decoded(self, predicted) for _, predicted in batches]
        ties = np.concatenate([one.ties for one in said]) if any(one.ties.any() for one in said) else None
        return Preferences.of(np.concatenate([one.relations for one in said]), ties)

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

    def predict_best(self, X: Any, k: int = 1) -> NDArray[np.object_]:
        """Choose each row's first labels, as `lrml predict --best` does and as `evaluate` judges them.

        Where the order abstains, the confidences decide. So every row gets a choice, also under a guarantee.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.
        k : int, default=1
            How many to choose, up to the number of labels.

        Returns
        -------
        ndarray of shape (rows, k)
            The labels' names, the best first. None fills a row that has fewer labels on offer.
        """
        checks.whole_number("k", k)
        new = answering.new_rows(self, X)
        names, chosen = np.array((new.wider or self.schema_).labels, dtype=object), []
        for _, predicted in answering.batches_of_bits(self, new):
            answers = answering.answers_from(self, predicted)
            first = answers.choices[:, :k]
            chosen.append(np.where(np.take_along_axis(answers.offered, first, axis=1), names[first], np.array(None)))
        return np.concatenate(chosen)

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
        batches = answering.batches_of_bits(self, answering.new_rows(self, X))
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
        known = known_of(answering.truth_to_score(self, X, y), X, sample_weight, self.protocol)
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
        return decoders.stated(relations, decodes_ties(self))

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

    # Where this package's rankers differ further. Each default suits a plain ranker. Only `rankers` calls these.

    def _uses(self) -> Collection[str]:
        """Return `uses`, which may depend on the settings."""
        return type(self).uses

    def _values_in_y(self) -> str | None:
        """Return "costs" or "scores" if a plain `y` holds those, and None for positions."""
        return None

    def _check_data(self, data: Dataset) -> None:
        """Raise `InputError` for data that this ranker cannot learn from, though others can."""

    def _completed(self, answers: Answers) -> Answers:
        """Return the answers with what the ranker says beside its orders, such as shortlists."""
        return answers

    def _widened(self, schema: Schema) -> "Ranker | None":
        """Return a fitted copy for more nameless options, if there can be one."""
        return None

    def _thresholds(self) -> Sequence[float | None]:
        """Return the thresholds that are worth a point on a curve."""
        return _CURVE_THRESHOLDS

    def _settings_in_use(self) -> dict[str, Any]:
        """Return the settings that can change a prediction."""
        return {name: value for name, value in all_settings(self).items() if name != "n_jobs"}

    def _name(self, hidden: Sequence[str]) -> str:
        return naming.worded(self, self._settings_in_use(), hidden)

    def _weka(self) -> str | None:
        """Return the version of Weka that the ranker runs on, if any."""
        return None

    def _workload(self, data: Dataset) -> Workload:
        return Workload(seconds=0.01 + 1e-6 * len(data) * (len(data.features) + len(data.labels) ** 2))

    def _export_parts(self) -> Parts:
        """Return what was learnt, for a model file. Each ranker in the registry has its own."""
        raise NotImplementedError

    def _restore_parts(self, parts: Parts) -> None:
        """Take the parts back, once the schema is set. Raise `ValueError` where they do not fit it."""
        raise NotImplementedError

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
