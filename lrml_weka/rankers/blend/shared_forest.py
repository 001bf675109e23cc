"""One extremely randomised forest for all pairs, whose nodes name training rows rather than hold their answers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import ExtraTreeRegressor

from lrml_weka.orders.types import Floats, Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import Targets, log_odds, mean_answers
from lrml_weka.rankers.shared.scaling import Inputs
from lrml_weka.rankers.shared.threads import side_by_side
from lrml_weka.rankers.shared.trees import descend

#: Each prediction comes from the last node on a row's path that holds this many training rows.
_NODE_SIZES = (100, 20, 5, 1)
#: Evenly spaced rows stand for a larger node.
_VOTERS = 24
_TARGETS = 12
_MAX_ROWS, _MAX_ANSWERS = 100_000, 30_000_000
# The columns of `nodes`.
_LEFT, _RIGHT, _INPUT, _START, _SIZE = range(5)


@dataclass(frozen=True, eq=False)
class SharedForest(Member):
    name = "shared forest"
    outputs = len(_NODE_SIZES)

    roots: Ints
    nodes: NDArray[np.int32]
    thresholds: Floats
    #: The training rows in the order of each tree's leaves, so that a node is a slice of it.
    order: NDArray[np.int32]
    answers: Targets

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        random = train.random()
        rows = random.permutation(len(train.answers))[: min(_MAX_ROWS, _MAX_ANSWERS // train.answers.shape[1])]
        x, answers = np.asfortranarray(_view(train.inputs)[rows]), train.answers[rows]
        targets = _targets(answers, random)
        count = int(np.clip(400_000 // len(rows), 36, 150)) // (4 if train.small else 1)
        trees = side_by_side(lambda seed: _grow(x, targets, seed), random.integers(2**31, size=count), train.threads)
        nodes, thresholds, orders = zip(*trees, strict=True)
        roots = np.cumsum([0, *map(len, nodes[:-1])])
        for at, (tree, root) in enumerate(zip(nodes, roots, strict=True)):
            tree[tree[:, _LEFT] >= 0, :_INPUT] += root
            tree[:, _START] += at * len(rows)
        return cls(roots, np.vstack(nodes), np.concatenate(thresholds), np.concatenate(orders), answers)

    def logits(self, inputs: Inputs) -> Singles:
        (means, complete), predictions = self._summary, []
        for reached in self._descend(_view(inputs)):
            voters, shares = self._voters(reached)
            answers = self.answers[voters].astype(np.float32)
            known = 1 if complete else shares @ np.abs(answers)
            # Where few of a node's rows answer a question, the larger node does.
            means = (shares @ answers + 0.02 * means) / (known + 0.02)
            predictions.append(log_odds(means, 0.99))
        return np.stack(predictions)

    @cached_property
    def _summary(self) -> tuple[Singles, bool]:
        return mean_answers(self.answers), bool(self.answers.all())

    def _descend(self, x: Singles) -> Ints:
        """Return the last node of each size on each path, in shape (node sizes, rows, trees)."""

        def child(rows: Ints, nodes: Ints) -> Ints:
            goes_right = x[rows, self.nodes[nodes, _INPUT]] > self.thresholds[nodes]
            return np.asarray(self.nodes[nodes, goes_right.view(np.int8)], np.int64)

        reached = np.tile(self.roots, (len(_NODE_SIZES), len(x)))
        for walks, nodes in descend(self.roots, len(x), self.nodes[:, _LEFT] >= 0, child):
            for last, large in zip(reached, self.nodes[nodes, _SIZE] >= np.c_[list(_NODE_SIZES)], strict=True):
                last[walks[large]] = nodes[large]
        return reached.reshape(len(_NODE_SIZES), len(x), len(self.roots))

    def _voters(self, reached: Ints) -> tuple[Ints, sparse.csr_array]:
        """The training rows that have a say, and for each row to predict their shares in it."""
        starts, sizes = self.nodes[reached.ravel(), _START], self.nodes[reached.ravel(), _SIZE]
        counts = np.minimum(sizes, _VOTERS)
        ends = np.cumsum(counts)
        steps = np.arange(ends[-1]) - np.repeat(ends - counts, counts) + 0.5
        rows = self.order[np.repeat(starts, counts) + (steps * np.repeat(sizes / counts, counts)).astype(np.int64)]
        trees = reached.shape[1]
        voting = np.bincount(rows, minlength=len(self.answers)) > 0
        shares = np.repeat((1 / (trees * counts)).astype(np.float32), counts)
        matrix = shares, (np.cumsum(voting) - 1)[rows], np.r_[0, ends[trees - 1 :: trees]]
        return np.flatnonzero(voting), sparse.csr_array(matrix, shape=(len(reached), voting.sum()))


def _view(inputs: Inputs) -> Singles:
    return np.hstack([inputs.scaled, inputs.flags])


def _targets(answers: Targets, random: np.random.Generator) -> Floats:
    """What splits are chosen for: the answers, or their leading principal components."""
    centred = (answers - mean_answers(answers)) * (answers != 0)
    if centred.shape[1] > _TARGETS:
        axes = random.standard_normal((centred.shape[1], _TARGETS), np.float32)
        for _ in range(3):
            axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
        centred = centred @ axes
    # Sums of these are exact, so a node of equal rows is seen to be pure.
    return np.ascontiguousarray(np.round(centred * 256), np.float64)


def _grow(x: Singles, targets: Floats, seed: int) -> tuple[Any, Floats, Any]:
    tried = min(math.ceil(0.7 * x.shape[1]), 12 + math.isqrt(x.shape[1]))
    tree = ExtraTreeRegressor(max_features=tried, random_state=seed).fit(x, targets, check_input=False).tree_
    leaves = tree.apply(x)
    # Nodes are numbered depth first, so the leaves below a node follow it without a gap.
    held = np.bincount(leaves, minlength=tree.node_count)
    columns = tree.children_left, tree.children_right, tree.feature, np.cumsum(held) - held, tree.n_node_samples
    order = np.argsort(leaves, kind="stable")
    return np.column_stack(columns).astype(np.int32), tree.threshold.copy(), order.astype(np.int32)
