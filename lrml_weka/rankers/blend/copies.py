"""Row weights as repeated rows, so that no member needs to know of them."""

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.types import Ints

#: Copies may add this many rows for each row, but always the fewest, and never more than the most.
_GROWTH, _FEWEST_COPIES, _MOST_COPIES = 4, 2000, 200_000


def rows_and_units(data: Dataset, rows: Ints, seed: int) -> tuple[Ints, Ints]:
    """These rows, each as often as it weighs, and their units. A row's copies are held out together."""
    if data.weights is not None:
        weights = data.weights[rows] / min(1.0, data.weights[rows].min())
        weights *= min(1.0, _room(data, len(rows)) / weights.sum())
        # Each is rounded up or down at random, so that on average it counts as it should.
        ends = np.floor(weights.cumsum() + np.random.default_rng(seed).random()).astype(np.int64)
        rows = np.repeat(rows, np.diff(ends, prepend=0))
    return rows, rows if data.units is None else data.units[rows]


def _room(data: Dataset, rows: int) -> int:
    by_cells = limits.MAX_TABLE_CELLS // len(data.features)
    if not data.truth.is_listed:
        by_cells = min(by_cells, limits.MAX_PAIR_CELLS // len(data.labels) ** 2)
    return max(rows, min(by_cells, rows + min(max(_GROWTH * rows, _FEWEST_COPIES), _MOST_COPIES)))
