"""The nearest training rows, by Euclidean distance over one-hot features scaled to [0, 1]."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.neighbors import KDTree, NearestNeighbors

from lrml_weka.data.schema import Feature, Numeric
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers import design


class DenseIndex:
    def __init__(self, features: Sequence[Feature], centre: Floats, span: Floats, points: Floats) -> None:
        self.features, self.tree = features, KDTree(points)
        self.parts = {"centre": centre, "span": span, "points": points}

    @classmethod
    def of(cls, features: Sequence[Feature], x: Floats) -> "DenseIndex":
        inputs = np.ma.masked_invalid(design.one_hot(features, x))
        with np.errstate(over="ignore", invalid="ignore"):
            centre, span = inputs.mean(axis=0).filled(0), _spans(inputs)
        return cls(features, centre, span, _scaled(inputs.filled(np.nan), centre, span))

    def nearest(self, x: Floats, count: int) -> Ints:
        points = _scaled(design.one_hot(self.features, x), self.parts["centre"], self.parts["span"])
        return np.asarray(self.tree.query(points, count)[1])


class SparseIndex:
    """For nominal features with thousands of values between them."""

    def __init__(self, features: Sequence[Feature], x: Floats) -> None:
        numeric = [isinstance(feature, Numeric) for feature in features]
        self.features, self.parts = features, {"rows": x}
        self.centre = np.where(numeric, design.feature_means(x), 0)
        self.span = np.where(numeric, _spans(np.ma.masked_invalid(x)), 1)
        self.search = NearestNeighbors(algorithm="brute").fit(self._points(x))

    def _points(self, x: Floats) -> Any:
        return design.sparse_one_hot(self.features, (x - self.centre) / self.span, np.zeros(x.shape[1]))

    def nearest(self, x: Floats, count: int) -> Ints:
        return np.asarray(self.search.kneighbors(self._points(x), count, return_distance=False))


def _spans(inputs: Any) -> Floats:
    """Infinite for a constant column, which then counts for nothing."""
    span = (inputs.max(axis=0) - inputs.min(axis=0)).filled(0)
    return np.where(span > 0, span, np.inf)


def _scaled(inputs: Floats, centre: Floats, span: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.nan_to_num((inputs - centre) / span))
