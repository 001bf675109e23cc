"""Rankers that fit a probability model to each query's nearest neighbours (Cheng et al. 2012)."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.neighbors import KDTree, NearestNeighbors

from lrml_weka import checks
from lrml_weka.data import one_hot
from lrml_weka.data.dataset import Dataset, ordering_rows
from lrml_weka.data.schema import Feature, Numeric
from lrml_weka.errors import InputError
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Bools, Floats, Ints, Relations
from lrml_weka.rankers.base import Parts, Ranker


class DenseIndex:
    def __init__(self, features: Sequence[Feature], centre: Floats, span: Floats, points: Floats) -> None:
        self.features, self.tree = features, KDTree(points)
        self.parts = {"centre": centre, "span": span, "points": points}

    @classmethod
    def of(cls, features: Sequence[Feature], x: Floats) -> "DenseIndex":
        inputs = np.ma.masked_invalid(one_hot.dense(features, x))
        with np.errstate(over="ignore", invalid="ignore"):
            centre, span = inputs.mean(axis=0).filled(0), _spans(inputs)
        return cls(features, centre, span, _scaled(inputs.filled(np.nan), centre, span))

    def nearest(self, x: Floats, count: int) -> Ints:
        points = _scaled(one_hot.dense(self.features, x), self.parts["centre"], self.parts["span"])
        return np.asarray(self.tree.query(points, count)[1])


class SparseIndex:
    """For nominal features with thousands of values between them."""

    def __init__(self, features: Sequence[Feature], x: Floats) -> None:
        numeric = [isinstance(feature, Numeric) for feature in features]
        self.features, self.parts = features, {"rows": x}
        self.centre = np.where(numeric, one_hot.feature_means(x), 0)
        self.span = np.where(numeric, _spans(np.ma.masked_invalid(x)), 1)
        self.search = NearestNeighbors(algorithm="brute").fit(self._points(x))

    def _points(self, x: Floats) -> Any:
        return one_hot.sparse_rows(self.features, (x - self.centre) / self.span, np.zeros(x.shape[1]))

    def nearest(self, x: Floats, count: int) -> Ints:
        return np.asarray(self.search.kneighbors(self._points(x), count, return_distance=False))


def _spans(inputs: Any) -> Floats:
    """Infinite for a constant column, which then counts for nothing."""
    span = (inputs.max(axis=0) - inputs.min(axis=0)).filled(0)
    return np.where(span > 0, span, np.inf)


def _scaled(inputs: Floats, centre: Floats, span: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.nan_to_num((inputs - centre) / span))


_CELLS_AT_ONCE = 2_000_000


def likely_order(marginals: Floats, q: float) -> Relations:
    # Both models make this transitive; the closure only mends what rounding may break.
    return closure(marginals > q + decoders.ROUNDING_SLACK)


class LocalRanker(Ranker):
    """Predicts a > b where its probability is over `threshold`, in [0.5, 1): always a strict partial order.

    Distances are Euclidean over features scaled to [0, 1], with a missing value at the feature's mean.
    """

    def __init__(
        self,
        *,
        neighbours: int = 10,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.neighbours = neighbours

    @abstractmethod
    def _marginals(self, neighbourhoods: Bools) -> Floats:
        """From relations of shape (queries, neighbours, m, m) to the probability of each a > b."""

    def check_settings(self, labels: int) -> None:
        checks.whole_number("neighbours", self.neighbours)
        self._check_threshold()

    def learn(self, data: Dataset) -> None:
        data = ordering_rows(data)
        self.relations_ = data.relations
        self.index_: DenseIndex | SparseIndex = (
            SparseIndex(data.features, data.x)
            if one_hot.is_wide(data.features, len(data))
            else DenseIndex.of(data.features, data.x)
        )

    def predict_bits(self, x: Floats) -> PairBits:
        count = min(self.neighbours, len(self.relations_))
        step = max(1, _CELLS_AT_ONCE // max(count * len(self.labels_) ** 2, one_hot.input_counts(self.features_).sum()))
        nearest = (self.index_.nearest(x[start : start + step], count) for start in range(0, len(x), step))
        marginals = np.concatenate([self._marginals(self.relations_[rows]) for rows in nearest])
        return PairBits.from_matrices(likely_order(marginals, 0.5), marginals)

    def decode(self, predicted: PairBits) -> Preferences:
        self._check_threshold()
        order = likely_order(predicted.pair_confidences(), self.threshold or 0.5)
        return decoders.from_order(order, predicted, self.decoder, self.threshold)

    def _check_threshold(self) -> None:
        if self.threshold is not None and not 0.5 <= self.threshold < 1:
            raise InputError(f"threshold must be at least 0.5 and below 1 for this model, not {self.threshold}")

    def _thresholds(self) -> Sequence[float | None]:
        return [threshold for threshold in super()._thresholds() if threshold != 1]

    def _export_parts(self) -> Parts:
        return {**self.index_.parts, "relations": self.relations_}

    def _restore_parts(self, parts: Parts) -> None:
        labels, inputs = len(self.labels_), one_hot.input_counts(self.features_).sum()
        self.relations_ = checks.array(parts["relations"], None, labels, labels).astype(bool)
        rows = len(self.relations_)
        if "rows" in parts:
            self.index_ = SparseIndex(self.features_, checks.array(parts["rows"], rows, len(self.features_)))
        else:
            centre, span = checks.array(parts["centre"], inputs), checks.array(parts["span"], inputs)
            self.index_ = DenseIndex(self.features_, centre, span, checks.array(parts["points"], rows, inputs))
