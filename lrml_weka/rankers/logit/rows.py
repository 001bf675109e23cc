"""What is done to the rows before a fit: relative weights, and equal rows as one."""

from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.types import Ints


def with_relative_weights(data: Dataset) -> Dataset:
    """Return the data with weights whose mean is 1, so that their scale changes nothing. Equal weights are dropped."""
    if data.weights is None or not np.ptp(data.weights):
        return replace(data, weights=None)
    weights = data.weights / data.weights.max()
    return replace(data, weights=weights / np.average(weights, weights=data.counts))


def kinds_of(data: Dataset) -> Ints:
    """Return numbers that are equal for rows with the same features and preferences, in whatever order rows stand."""
    if data.truth.is_log:
        pairs, rankings = data.truth.pairs, np.full(len(data), -1)
        rankings[pairs.row] = (pairs.ahead * pairs.labels + pairs.behind) * 2 + pairs.tied
    else:
        rankings = np.packbits(data.relations.reshape(len(data), -1), axis=1)
    parts = np.nan_to_num(data.x, nan=np.inf) + 0.0, rankings.reshape(len(data), -1)
    contents = np.hstack([np.ascontiguousarray(part).view(np.uint8) for part in parts if part.size])
    return np.asarray(np.unique(contents.view(f"V{contents.shape[1]}").ravel(), return_inverse=True)[1])


def merged(data: Dataset) -> Dataset:
    """Return ballots or a plain log with equal rows as one counted row, which is much quicker to fit.

    Other data come back as they are: features seldom repeat, and errors need each group's and each weight's own rows.
    """
    if data.features or data.units is not None or data.weights is not None:
        return data
    kinds = kinds_of(data)
    firsts, counts = np.unique(kinds, return_index=True)[1], np.bincount(kinds, data.counts).astype(np.int64)
    return replace(data.take(firsts), counts=counts)
