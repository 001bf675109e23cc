"""Walk rows down trees that are kept as plain arrays."""

from collections.abc import Callable, Iterator

import numpy as np

from lrml_weka.errors import InputError
from lrml_weka.orders.types import Bools, Ints


def descend(
    roots: Ints, rows: int, is_inner: Bools, child: Callable[[Ints, Ints], Ints]
) -> Iterator[tuple[Ints, Ints]]:
    """Yield, depth by depth, the walks that are still going and the node that each has reached.

    Walk i takes row i // trees down tree i % trees. `child` returns the next node for some rows and their nodes.
    """
    walks, nodes = np.arange(rows * len(roots)), np.tile(roots, rows)
    for _ in is_inner:
        yield walks, nodes
        if not (inner := np.flatnonzero(is_inner[nodes])).size:
            return
        walks = walks[inner]
        nodes = child(walks // len(roots), nodes[inner])
    raise InputError("the model is damaged: a tree loops back on itself")


def leaves_reached(roots: Ints, rows: int, is_inner: Bools, child: Callable[[Ints, Ints], Ints]) -> Ints:
    """Return the leaf at the end of each walk."""
    reached = np.zeros(rows * len(roots), np.int64)
    for walks, nodes in descend(roots, rows, is_inner, child):
        reached[walks] = nodes
    return reached
