"""What the rankers written in numpy share: plain numeric inputs, and Borda scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.orders.relations import rank_by_score, ranked_labels
from lrml_weka.orders.types import Floats, Ints, Relations

#: Past this many cells, one-hot inputs are kept sparse.
MAX_DENSE_CELLS = 50_000_000


def input_counts(features: Sequence[Feature]) -> Ints:
    return np.array([len(feature.values) if isinstance(feature, Nominal) else 1 for feature in features], np.int64)


def is_wide(features: Sequence[Feature], rows: int) -> bool:
    return bool(rows * input_counts(features).sum() > MAX_DENSE_CELLS)


def one_hot(features: Sequence[Feature], x: Floats) -> Floats:
    """One column for each numeric feature and each nominal value. Missing stays NaN."""
    blocks = [
        np.where(np.isnan(column[:, None]), np.nan, column[:, None] == np.arange(len(feature.values)))
        if isinstance(feature, Nominal)
        else column[:, None]
        for feature, column in zip(features, x.T, strict=True)
    ]
    return np.hstack(blocks)


def sparse_one_hot(features: Sequence[Feature], x: Floats, means: Floats) -> Any:
    """The columns of `one_hot`. A missing number is its feature's mean, and a missing nominal value sets none."""
    counts, missing = input_counts(features), np.isnan(x)
    nominal = np.array([isinstance(feature, Nominal) for feature in features])
    values = np.where(nominal, ~missing, np.where(missing, means, x))
    columns = (counts.cumsum() - counts + np.where(nominal & ~missing, x, 0)).astype(np.int32)
    starts = np.arange(len(x) + 1, dtype=np.int32) * np.int32(len(features))
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(len(x), counts.sum()))


def feature_means(x: Floats) -> Floats:
    """0 for a column without a value."""
    return np.asarray(np.nansum(x / np.maximum((~np.isnan(x)).sum(axis=0), 1), axis=0))


def borda_scores(relations: Relations) -> Floats:
    """With m' of m labels ranked, position r scores (m'+1-r)(m+1)/(m'+1), and an unranked label (m+1)/2.

    Written through wins minus losses, which is m'+1-2r, it also covers ties and partial orders.
    """
    labels = relations.shape[1]
    balance = relations.sum(axis=2) - relations.sum(axis=1)
    ranked = ranked_labels(relations).sum(axis=1, keepdims=True)
    return np.asarray((labels + 1) / 2 * (1 + balance / (ranked + 1)))


def rank_by_borda(totals: Floats) -> Floats:
    """Rounded first, so that totals that are equal as fractions tie, and go to the lower index."""
    return rank_by_score(totals.round(7))


def bootstrap(random: np.random.Generator, shape: tuple[int, ...], weights: Floats | None) -> Ints:
    """Samples of rows, each as long as the data, in which a row is drawn as often as it weighs."""
    return np.asarray(random.choice(shape[-1], shape, p=None if weights is None else weights / weights.sum()))
