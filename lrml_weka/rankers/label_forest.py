"""LR-RF (Zhou and Qiu): a random forest whose leaves, and then whose trees, vote by Borda count."""

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers import checks, scikit
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.design import borda_scores, one_hot, rank_by_borda
from lrml_weka.rankers.weka_ranker import MAX_TREES

# The columns of a tree's array, which has one row for each node. A leaf's ranking follows them.
_LEFT, _RIGHT, _INPUT, _THRESHOLD, _MISSING_GOES_LEFT, _RANKING = range(6)


class LabelRankingForest(Ranker):
    """Bootstrapped entropy trees that try log2(d) + 1 features a split. The result is a complete ranking.

    Args:
        trees: The number of trees.
        depth: Their greatest depth.
        target: The class that splits are chosen for: each row's "top" label, or its whole "ranking".
        seed: Seeds samples and splits.
    """

    def __init__(
        self,
        *,
        trees: int = 50,
        depth: int = 8,
        target: str = "top",
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        self.trees = trees
        self.depth = depth
        self.target = target
        self.seed = seed
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol

    def _check_settings(self, labels: int) -> None:
        checks.whole_number("trees", self.trees, high=MAX_TREES)
        checks.whole_number("depth", self.depth)
        checks.whole_number("seed", self.seed, low=0)
        checks.one_of("target", self.target, ("top", "ranking"))

    def _model_count(self, labels: int) -> int:
        return 1

    def _fit(self, data: Dataset) -> None:
        data = data.take(np.flatnonzero(data.relations.any(axis=(1, 2))))
        inputs, scores = _single_precision(one_hot(data.features, data.x)), borda_scores(data.relations)
        rankings = np.unique(scores, axis=0, return_inverse=True)[1].ravel()
        classes = scores.argmax(axis=1) if self.target == "top" else rankings
        random = np.random.default_rng(self.seed)
        self.trees_ = [self._grow(inputs, classes, scores, random) for _ in range(self.trees)]

    def _grow(self, inputs: Floats, classes: Ints, scores: Floats, random: np.random.Generator) -> Floats:
        sample = random.integers(len(inputs), size=len(inputs))
        weights = np.bincount(sample, minlength=len(inputs))
        grown = scikit.module("tree").DecisionTreeClassifier(
            criterion="entropy",
            max_depth=self.depth,
            max_features=inputs.shape[1].bit_length(),
            random_state=random.integers(2**31),
        )
        # scikit-learn warns if over half the rows have a class of their own. Rows without weight stop that and
        # change no split; a warning filter would not be safe among threads.
        padding = max(0, 2 * (classes.max() + 1) - len(inputs))
        rows = np.pad(np.arange(len(inputs)), (0, padding))
        grown.fit(inputs[rows], classes[rows], sample_weight=np.pad(weights, (0, padding)))
        tree = grown.tree_
        totals = np.zeros((tree.node_count, scores.shape[1]))
        np.add.at(totals, grown.apply(inputs), scores * weights[:, None])
        links = tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.missing_go_to_left
        return np.column_stack([*links, rank_by_borda(totals)])

    def _predict_bits(self, x: Floats) -> PairBits:
        inputs, labels = _single_precision(one_hot(self.features_, x)), len(self.labels_)
        votes = np.zeros((len(x), labels, labels))
        for tree in self.trees_:
            votes += from_positions(tree[_leaves(tree, inputs), _RANKING:])
        return PairBits.from_matrices(from_positions(rank_by_score(votes.sum(axis=2))), votes / len(self.trees_))

    def _export(self) -> Parts:
        return {str(at): tree for at, tree in enumerate(self.trees_)}

    def _restore(self, parts: Parts) -> None:
        self.trees_ = [parts[str(at)] for at in range(len(parts))]


def _single_precision(inputs: Floats) -> Floats:
    """scikit-learn's trees see float32, so rows must be rounded alike when we route them ourselves."""
    largest = np.finfo(np.float32).max
    return inputs.clip(-largest, largest).astype(np.float32).astype(np.float64)


def _leaves(tree: Floats, inputs: Floats) -> Ints:
    nodes = np.zeros(len(inputs), dtype=np.int64)
    for _ in range(len(tree)):
        rows = np.flatnonzero(tree[nodes, _LEFT] >= 0)
        if not rows.size:
            return nodes
        at = tree[nodes[rows], :_RANKING]
        values = inputs[rows, at[:, _INPUT].astype(int)]
        goes_left = np.where(np.isnan(values), at[:, _MISSING_GOES_LEFT], values <= at[:, _THRESHOLD])
        nodes[rows] = np.where(goes_left, at[:, _LEFT], at[:, _RIGHT])
    raise InputError("the model is damaged: a tree loops back on itself")
