"""Features as plain numbers, for learners that know no nominal values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.orders.types import Floats, Ints

#: Past this many cells, one-hot inputs are kept sparse.
MAX_DENSE_CELLS = 50_000_000


def input_counts(features: Sequence[Feature]) -> Ints:
    return np.array([len(feature.values) if isinstance(feature, Nominal) else 1 for feature in features], np.int64)


def is_wide(features: Sequence[Feature], rows: int) -> bool:
    return bool(rows * input_counts(features).sum() > MAX_DENSE_CELLS)


def dense(features: Sequence[Feature], x: Floats) -> Floats:
    """Return one column for each numeric feature and each nominal value. Missing stays NaN."""
    blocks = [
        np.where(np.isnan(column[:, None]), np.nan, column[:, None] == np.arange(len(feature.values)))
        if isinstance(feature, Nominal)
        else column[:, None]
        for feature, column in zip(features, x.T, strict=True)
    ]
    return np.hstack(blocks)


def sparse_rows(features: Sequence[Feature], x: Floats, means: Floats) -> Any:
    """Return the columns of `dense`. A missing number is its feature's mean, and a missing nominal value sets none."""
    counts, missing = input_counts(features), np.isnan(x)
    nominal = np.array([isinstance(feature, Nominal) for feature in features])
    values = np.where(nominal, ~missing, np.where(missing, means, x))
    columns = (counts.cumsum() - counts + np.where(nominal & ~missing, x, 0)).astype(np.int32)
    starts = np.arange(len(x) + 1, dtype=np.int32) * np.int32(len(features))
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(len(x), counts.sum()))


def feature_means(x: Floats) -> Floats:
    """Return each column's mean, which is 0 for a column without a value."""
    return np.asarray(np.nansum(x / np.maximum((~np.isnan(x)).sum(axis=0), 1), axis=0))
