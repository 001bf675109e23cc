"""LR-RF (Zhou and Qiu): a random forest whose leaves, and then whose trees, vote by Borda count."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from lrml_weka import checks
from lrml_weka.data import one_hot
from lrml_weka.data.dataset import Dataset, ordering_rows
from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.registry import MAX_TREES
from lrml_weka.rankers.shared import design, preparation
from lrml_weka.rankers.shared.trees import leaves_reached
from lrml_weka.rankers.shared.workload import Workload

# The columns of a tree's array, which has one row for each node. A leaf's ranking follows them.
_LEFT, _RIGHT, _INPUT, _THRESHOLD, _MISSING_GOES_LEFT, _RANKING = range(6)


class LabelRankingForest(Ranker):
    """Bootstrapped entropy trees that try log2(d) + 1 features a split. The result is a complete ranking.

    Parameters
    ----------
    trees : int, default=50
    depth : int, default=8
        The trees' greatest depth.
    target : {"ranking", "top"}, default="ranking"
        The class that splits are chosen for. A row's whole ranking gives the published scores; its top label is
        what the paper describes.
    seed : int, default=1
        Seeds samples and splits.
    decoder, threshold, protocol
        As in `Ranker`.

    References
    ----------
    Y. Zhou and G. Qiu, Random Forest for Label Ranking, 2018.

    Examples
    --------
    >>> LabelRankingForest().fit([[0], [1], [8], [9]], [[1, 2], [1, 2], [2, 1], [2, 1]]).predict([[7]])
    array([[2., 1.]])
    """

    uses = (preparation.WEIGHTS,)

    def __init__(
        self,
        *,
        trees: int = 50,
        depth: int = 8,
        target: str = "ranking",
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.trees = trees
        self.depth = depth
        self.target = target
        self.seed = seed

    def check_settings(self, labels: int) -> None:
        checks.whole_number("trees", self.trees, high=MAX_TREES)
        checks.whole_number("depth", self.depth)
        checks.whole_number("seed", self.seed, low=0)
        checks.one_of("target", self.target, ("top", "ranking"))

    def learn(self, data: Dataset) -> None:
        data = ordering_rows(data)
        x, scores = _single_precision(data.x), design.borda_scores(data.relations)
        if one_hot.is_wide(data.features, len(data)):
            inputs = one_hot.sparse_rows(data.features, x, one_hot.feature_means(x)).astype(np.float32)
        else:
            inputs = one_hot.dense(data.features, x).astype(np.float32)
        rankings = np.unique(scores, axis=0, return_inverse=True)[1].ravel()
        classes = scores.argmax(axis=1) if self.target == "top" else rankings
        random = np.random.default_rng(self.seed)
        self.trees_ = [self._grow(inputs, classes, scores, data.weights, random) for _ in range(self.trees)]

    def _grow(
        self, inputs: Any, classes: Ints, scores: Floats, row_weights: Floats | None, random: np.random.Generator
    ) -> Floats:
        sample = design.bootstrap(random, classes.shape, row_weights)
        weights = np.bincount(sample, minlength=len(classes))
        grown = DecisionTreeClassifier(
            criterion="entropy",
            max_depth=self.depth,
            max_features=inputs.shape[1].bit_length(),
            random_state=random.integers(2**31),
        )
        # Each cut costs a pass over all classes, and those outside the sample change no split.
        classes = np.unique(np.where(weights > 0, classes, classes[sample[0]]), return_inverse=True)[1]
        # scikit-learn warns if over half the rows have a class of their own. Rows without weight stop that and
        # change no split; a warning filter would not be safe among threads.
        if (padding := 2 * (classes.max() + 1) - len(classes)) > 0:
            rows = np.pad(np.arange(len(classes)), (0, padding))
            grown.fit(inputs[rows], classes[rows], sample_weight=np.pad(weights, (0, padding)))
        else:
            grown.fit(inputs, classes, sample_weight=weights)
        tree = grown.tree_
        totals = np.zeros((tree.node_count, scores.shape[1]))
        np.add.at(totals, grown.apply(inputs), scores * weights[:, None])
        links = tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.missing_go_to_left
        return np.column_stack([*links, design.rank_by_borda(totals)])

    def predict_bits(self, x: Floats) -> PairBits:
        x, labels, sources = _single_precision(x), len(self.labels_), _sources(self.features_)
        votes = np.zeros((len(x), labels, labels))
        for tree in self.trees_:
            votes += from_positions(tree[_leaves(tree, x, *sources), _RANKING:])
        return PairBits.from_matrices(from_positions(rank_by_score(votes.sum(axis=2))), votes / len(self.trees_))

    def _workload(self, data: Dataset) -> Workload:
        rankings = 1 if self.target == "top" else len(np.unique(data.take(slice(2000)).relations.sum(axis=2), axis=0))
        return Workload(seconds=self.trees * (2e-3 + len(data) * (2e-6 + 4e-7 * math.sqrt(rankings))))

    def _export_parts(self) -> Parts:
        return {str(at): tree for at, tree in enumerate(self.trees_)}

    def _restore_parts(self, parts: Parts) -> None:
        columns, inputs = _RANKING + len(self.labels_), one_hot.input_counts(self.features_).sum()
        self.trees_ = [checks.array(parts[str(at)], None, columns) for at in range(max(1, len(parts)))]
        for tree in self.trees_:
            inner = np.flatnonzero(tree[:, _LEFT] >= 0)
            children, asked = tree[inner][:, [_LEFT, _RIGHT]].T, tree[inner, _INPUT]
            if not ((inner < children) & (children < len(tree)) & (asked >= 0) & (asked < inputs)).all():
                raise ValueError("a tree loops, or leads nowhere")


def _single_precision(x: Floats) -> Floats:
    """scikit-learn's trees see float32, so rows must be rounded alike when we route them ourselves."""
    largest = np.finfo(np.float32).max
    return x.clip(-largest, largest).astype(np.float32).astype(np.float64)


def _sources(features: Sequence[Feature]) -> tuple[Ints, Ints]:
    """For each one-hot input, its feature, and the nominal value that it stands for or else -1."""
    levels = [range(len(feature.values)) if isinstance(feature, Nominal) else [-1] for feature in features]
    return np.repeat(np.arange(len(features)), one_hot.input_counts(features)), np.concatenate(levels)


def _leaves(tree: Floats, x: Floats, feature_of: Ints, level_of: Ints) -> Ints:
    def child(rows: Ints, nodes: Ints) -> Ints:
        at = tree[nodes, :_RANKING]
        asked = at[:, _INPUT].astype(int)
        raw = x[rows, feature_of[asked]]
        values = np.where(level_of[asked] < 0, raw, raw == level_of[asked])
        goes_left = np.where(np.isnan(raw), at[:, _MISSING_GOES_LEFT], values <= at[:, _THRESHOLD])
        return np.where(goes_left, at[:, _LEFT], at[:, _RIGHT]).astype(np.int64)

    return leaves_reached(np.zeros(1, np.int64), len(x), tree[:, _LEFT] >= 0, child)
