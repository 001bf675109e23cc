"""Extremely randomised trees for all labels at once, whose leaves name training rows."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.regret.examples import Examples, centred
from lrml_weka.rankers.shared.threads import side_by_side
from lrml_weka.rankers.shared.trees import leaves_reached

_FEWEST_TREES, _MOST_TREES, _ROWS_IN_ALL_TREES = 60, 200, 400_000
_MAX_ROWS_IN_A_TREE = 20_000
_COMPONENTS = 8
_CELLS_AT_ONCE = 10_000_000


@dataclass(frozen=True, eq=False)
class Forest:
    """Nodes are numbered depth first through all trees, so a left child follows its parent."""

    roots: Ints
    #: The column that a node tests; negative in a leaf.
    columns: NDArray[np.int32]
    thresholds: Floats
    rights: NDArray[np.int32]
    #: Node i holds the training rows `members[starts[i]:starts[i + 1]]`.
    starts: Ints
    members: NDArray[np.int32]
    weights: Floats
    targets: Floats

    @classmethod
    def fit(
        cls,
        examples: Examples,
        guide: Floats,
        random: np.random.Generator,
        threads: int,
        tried: int | None = None,
        leaf: int = 1,
    ) -> tuple[Self, Floats]:
        """Return a forest whose splits suit `guide`, and its predictions on the held-out rows.

        Each tree leaves one part out, in turn. A split tries `tried` columns, and a leaf has `leaf` rows at least.
        """
        x, parts = examples.x, len(examples.held_out)
        tried = tried or min(math.ceil(x.shape[1] / 3), 20 + math.isqrt(x.shape[1]))
        # Sums of these are exact, so a node of equal rows is seen to be pure.
        guide = np.ascontiguousarray(np.round(guide * 1024))

        def grow(task: tuple[int, int]) -> tuple[Any, ...]:
            at, seed = task
            rows = np.flatnonzero(examples.part_of != (at % parts if parts else -1))
            rows = np.random.default_rng(seed).permutation(rows)[:_MAX_ROWS_IN_A_TREE]
            own, weights = np.asfortranarray(x[rows]), examples.weights[rows]
            # A row of little weight gets no leaf of its own, in which it would have all the say.
            learner = ExtraTreeRegressor(
                max_features=tried, min_samples_leaf=leaf, min_weight_fraction_leaf=0.5 / len(rows), random_state=seed
            )
            tree = learner.fit(own, guide[rows], sample_weight=weights, check_input=False).tree_
            leaves = tree.apply(own)
            sizes, members = np.bincount(leaves, minlength=tree.node_count), rows[np.argsort(leaves, kind="stable")]
            return tree.feature.astype(np.int32), tree.threshold.copy(), tree.children_right.copy(), sizes, members

        count = int(np.clip(_ROWS_IN_ALL_TREES // len(x), _FEWEST_TREES, _MOST_TREES))
        count = count if leaf == 1 else _FEWEST_TREES  # Large leaves vary little from tree to tree.
        trees = side_by_side(grow, enumerate(random.integers(2**31, size=count).tolist()), threads)
        columns, thresholds, rights, sizes, members = map(np.concatenate, zip(*trees, strict=True))
        nodes = [len(tree[0]) for tree in trees]
        roots = np.cumsum([0, *nodes[:-1]])
        rights, starts = (rights + np.repeat(roots, nodes)).astype(np.int32), np.r_[0, np.cumsum(sizes)]
        members = members.astype(np.int32)
        forest = cls(roots, columns, thresholds, rights, starts, members, examples.weights, examples.targets)
        held_out = [
            forest.predictions(x[rows], slice(part, None, parts)) for part, rows in enumerate(examples.held_out)
        ]
        return forest, np.vstack([examples.targets[:0], *held_out])

    def predictions(self, x: NDArray[np.float32], trees: slice = slice(None)) -> Floats:
        """The mean over the trees of the mean targets in a row's leaf."""
        roots, found = self.roots[trees], np.empty((len(x), self.targets.shape[1]))
        step = max(1, _CELLS_AT_ONCE // (len(roots) * found.shape[1]))
        for start in range(0, len(x), step):
            leaves, reached = np.unique(self._descend(x[start : start + step], roots), return_inverse=True)
            found[start : start + step] = self._means(leaves)[reached.reshape(-1, len(roots))].mean(axis=1)
        return found

    def is_sound(self, columns: int, targets: int) -> bool:
        """Whether every walk ends in a leaf that holds known rows."""
        nodes, inner = len(self.columns), np.flatnonzero(self.columns >= 0)
        indices = self.roots, self.columns, self.rights, self.starts, self.members
        return bool(
            all(part.ndim == 1 and part.size and part.dtype.kind == "i" for part in indices)
            and self.thresholds.shape == self.rights.shape == self.starts[1:].shape == (nodes,)
            and self.weights.ndim == 1
            and self.targets.shape == (len(self.weights), targets)
            and self.columns.max() < columns
            and 0 <= self.roots.min() <= self.roots.max() < nodes
            and ((inner < self.rights[inner]) & (self.rights[inner] < nodes)).all()
            and (self.starts[0], self.starts[-1]) == (0, len(self.members))
            and (np.diff(self.starts) >= (self.columns < 0)).all()
            and 0 <= self.members.min() <= self.members.max() < len(self.weights)
            and self.weights.min() > 0
        )

    def _descend(self, x: NDArray[np.float32], roots: Ints) -> Ints:
        def child(rows: Ints, nodes: Ints) -> Ints:
            return np.where(x[rows, self.columns[nodes]] > self.thresholds[nodes], self.rights[nodes], nodes + 1)

        return leaves_reached(roots, len(x), self.columns >= 0, child)

    def _means(self, leaves: Ints) -> Floats:
        sizes = self.starts[leaves + 1] - self.starts[leaves]
        bounds = np.r_[0, np.cumsum(sizes)]
        rows = self.members[np.arange(bounds[-1]) + np.repeat(self.starts[leaves] - bounds[:-1], sizes)]
        held = sparse.csr_array((self.weights[rows], rows, bounds), shape=(len(leaves), len(self.weights)))
        return np.asarray(held @ self.targets / held.sum(axis=1)[:, None])


def main_differences(examples: Examples, labels: int) -> Floats:
    """Return a guide for splits: the leading principal components of how a row's labels differ."""
    rows = len(examples.targets)
    differences = centred(examples.targets.reshape(rows, -1, labels)).reshape(rows, -1)
    differences -= np.average(differences, axis=0, weights=examples.weights)
    axes = np.linalg.eigh((differences.T * examples.weights) @ differences)[1][:, -_COMPONENTS:]
    return np.asarray(differences @ axes)
