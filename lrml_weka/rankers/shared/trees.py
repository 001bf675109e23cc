"""Grow extremely randomised trees, keep them as plain arrays, and walk rows down them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from lrml_weka.errors import InputError
from lrml_weka.orders.types import Bools, Floats, Ints, Singles
from lrml_weka.rankers.shared.threads import side_by_side

#: What one tree learns from: the rows' numbers, their features in Fortran order, their targets and any weights.
Sample = tuple[Ints, Singles, Floats, Floats | None]


@dataclass(frozen=True, eq=False)
class Trees:
    """Trees whose nodes name their training rows. Nodes go depth first, so a left child follows its parent."""

    roots: Ints
    #: The column that a node tests; negative in a leaf.
    columns: NDArray[np.int32]
    thresholds: Floats
    rights: NDArray[np.int32]
    #: A node's training rows begin at `members[starts[node]]`. A leaf's end where the next node's begin.
    starts: Ints
    members: NDArray[np.int32]

    def leaves(self, x: Singles, trees: slice = slice(None)) -> Ints:
        """Return the leaf that each row reaches in each tree, row by row."""
        return leaves_reached(self.roots[trees], len(x), self.columns >= 0, self._child(x))

    def paths(self, x: Singles) -> Iterator[tuple[Ints, Ints]]:
        """Yield the walks of these rows down all trees, as `descend` does."""
        return descend(self.roots, len(x), self.columns >= 0, self._child(x))

    def sizes(self) -> Ints:
        """Return the number of training rows at or below each node."""
        last = np.where(self.columns >= 0, self.rights, np.arange(len(self.columns)))
        while (self.columns[last] >= 0).any():
            last = last[last]
        return np.asarray(self.starts[last + 1] - self.starts[:-1])

    def are_sound(self, rows: int) -> bool:
        """Return whether every walk ends in a leaf that holds some of so many training rows."""
        nodes, inner = len(self.columns), np.flatnonzero(self.columns >= 0)
        indices = self.roots, self.columns, self.rights, self.starts, self.members
        return bool(
            all(part.ndim == 1 and part.size and part.dtype.kind == "i" for part in indices)
            and self.thresholds.shape == self.rights.shape == self.starts[1:].shape == (nodes,)
            and 0 <= self.roots.min() <= self.roots.max() < nodes
            and ((inner < self.rights[inner]) & (self.rights[inner] < nodes)).all()
            and (self.starts[0], self.starts[-1]) == (0, len(self.members))
            and (np.diff(self.starts) >= (self.columns < 0)).all()
            and 0 <= self.members.min() <= self.members.max() < rows
        )

    def _child(self, x: Singles) -> Callable[[Ints, Ints], Ints]:
        def child(rows: Ints, nodes: Ints) -> Ints:
            return np.where(x[rows, self.columns[nodes]] > self.thresholds[nodes], self.rights[nodes], nodes + 1)

        return child


def grow(sample_of: Callable[[int], Sample], seeds: Ints, threads: int, tried: int, leaf: int = 1) -> Trees:
    """Return a tree for each seed. A split tries `tried` columns, and a leaf has `leaf` rows at least."""

    def grow_some(numbers: Ints) -> list[tuple[Any, ...]]:
        # A new generator, or a check of the settings, takes longer than a small tree does.
        random, grown = np.random.RandomState(), []
        with config_context(skip_parameter_validation=True):
            for at in numbers.tolist():
                random.seed(seeds[at])
                learner = ExtraTreeRegressor(max_features=tried, min_samples_leaf=leaf, random_state=random)
                grown.append(_grow_one(learner, *sample_of(at)))
        return grown

    shares = np.array_split(np.arange(len(seeds)), threads)
    trees = [tree for share in side_by_side(grow_some, shares, threads) for tree in share]
    columns, thresholds, rights, held, members = map(np.concatenate, zip(*trees, strict=True))
    nodes = [len(tree[0]) for tree in trees]
    roots = np.cumsum([0, *nodes[:-1]])
    rights = (rights + np.repeat(roots, nodes)).astype(np.int32)
    return Trees(roots, columns, thresholds, rights, np.r_[0, np.cumsum(held)], members)


def _grow_one(learner: Any, rows: Ints, x: Singles, targets: Floats, weights: Floats | None) -> tuple[Any, ...]:
    if weights is not None:
        # A row of little weight gets no leaf of its own, in which it would have all the say.
        learner.min_weight_fraction_leaf = 0.5 / len(rows)
    tree = learner.fit(x, targets, sample_weight=weights, check_input=False).tree_
    leaves = tree.apply(x)
    held, members = np.bincount(leaves, minlength=tree.node_count), rows[np.argsort(leaves, kind="stable")]
    columns, rights = tree.feature.astype(np.int32), tree.children_right.astype(np.int32)
    return columns, tree.threshold.copy(), rights, held, members.astype(np.int32)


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
