"""Extremely randomised trees for all labels at once, whose leaves name training rows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.regret.examples import Examples, centred
from lrml_weka.rankers.shared.trees import Sample, Trees, grow

_FEWEST_TREES, _MOST_TREES, _ROWS_IN_ALL_TREES = 60, 200, 400_000
_MAX_ROWS_IN_A_TREE = 20_000
_COMPONENTS = 8
_CELLS_AT_ONCE = 10_000_000


@dataclass(frozen=True, eq=False)
class Forest(Trees):
    """Trees, with the weights and the targets of the training rows that they name."""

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

        count = int(np.clip(_ROWS_IN_ALL_TREES // len(x), _FEWEST_TREES, _MOST_TREES))
        count = count if leaf == 1 else _FEWEST_TREES  # Large leaves vary little from tree to tree.
        seeds = random.integers(2**31, size=count)

        def sample_of(tree: int) -> Sample:
            rows = np.flatnonzero(examples.part_of != (tree % parts if parts else -1))
            rows = np.random.default_rng(seeds[tree]).permutation(rows)[:_MAX_ROWS_IN_A_TREE]
            return rows, np.asfortranarray(x[rows]), guide[rows], examples.weights[rows]

        trees = grow(sample_of, seeds, threads, tried, leaf)
        forest = cls(**vars(trees), weights=examples.weights, targets=examples.targets)
        held_out = [
            forest.predictions(x[rows], slice(part, None, parts)) for part, rows in enumerate(examples.held_out)
        ]
        return forest, np.vstack([examples.targets[:0], *held_out])

    def predictions(self, x: NDArray[np.float32], trees: slice = slice(None)) -> Floats:
        """Return the mean over the trees of the mean targets in a row's leaf."""
        count, found = len(self.roots[trees]), np.empty((len(x), self.targets.shape[1]))
        step = max(1, _CELLS_AT_ONCE // (count * found.shape[1]))
        for start in range(0, len(x), step):
            leaves, reached = np.unique(self.leaves(x[start : start + step], trees), return_inverse=True)
            found[start : start + step] = self._means(leaves)[reached.reshape(-1, count)].mean(axis=1)
        return found

    def is_sound(self, columns: int, targets: int) -> bool:
        """Return whether the arrays fit each other, and so many columns and targets."""
        return bool(
            self.weights.ndim == 1
            and self.are_sound(len(self.weights))
            and self.targets.shape == (len(self.weights), targets)
            and self.columns.max() < columns
            and self.weights.min() > 0
        )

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
