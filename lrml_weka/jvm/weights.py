"""Put row weights into the form in which Weka's classifiers treat them as repeated rows."""

from dataclasses import replace

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.examples import Examples
from lrml_weka.orders.types import Floats, Ints

#: Copies may make the data this many times as long.
MAX_GROWTH = 10


def copies_and_weights(data: Examples, bootstraps: bool) -> tuple[Ints, Floats | None]:
    """How often each row goes to Weka, and each copy's instance weight. Small whole weights need only copies."""
    once = np.ones(len(data), np.int64)
    if data.weights is None:
        return once, None
    # Weights that average below 1 are shares, not counts.
    weights = data.weights / min(1.0, data.weights.mean())
    room = _most_rows(data)
    if weights.sum() <= room and (weights == weights.round()).all():
        return weights.astype(np.int64), None
    if not bootstraps:
        return once, weights
    # A bag has as many draws as there are rows, and heavy rows left whole would crowd the others out of it.
    copies = (weights / max(1.0, weights.min(), weights.sum() / room)).round().clip(min=1).astype(np.int64)
    return copies, weights / copies


def as_weka_counts(data: Examples, bootstraps: bool) -> Examples:
    if data.weights is None:
        return data
    copies, weights = copies_and_weights(data, bootstraps)
    return replace(data, weights=weights).take(np.repeat(np.arange(len(data)), copies))


def _most_rows(data: Examples) -> int:
    by_cells = min(limits.MAX_PAIR_CELLS // data.labels, limits.MAX_TABLE_CELLS // max(1, len(data.features)))
    return max(len(data), min(MAX_GROWTH * len(data), by_cells))
