"""Which rows belong together."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.types import Ints


def units_of(groups: Ints | None, ids: Sequence[NDArray[np.object_]]) -> Ints | None:
    """Rows are one unit if a chain of equal groups or equal IDs joins them. An empty ID equals no other."""
    numbers: dict[Hashable, int] = {}
    keys = (key if any(key) else row for row, key in enumerate(zip(*ids, strict=True)))
    cases = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
    if len(numbers) == len(cases):
        return groups
    if groups is None:
        return cases

    from scipy import sparse  # Slow to import, and seldom needed.

    nodes = len(numbers) + int(groups.max()) + 1
    links = sparse.coo_array((np.ones(len(cases)), (cases, len(numbers) + groups)), shape=(nodes, nodes))
    return np.asarray(sparse.csgraph.connected_components(links, directed=False)[1][cases], np.int64)
