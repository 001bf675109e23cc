"""The one fixed order that fits the training rows best: the score that features have to beat."""

import numpy as np

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.orders.buckets import best_levels
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.workload import Workload

#: The exact search visits every subset of the labels.
EXACT_UP_TO = 14


class ConsensusRanker(Ranker):
    """Ignores the features, and predicts the order with the highest mean Kendall's tau on the training rows.

    That order, Kemeny's, is exact up to 14 labels, and found by local search beyond. A pair's confidence
    is the share of the rows that prefer it, among those that know the pair.

    Parameters
    ----------
    decoder, threshold, protocol
        As in `Ranker`.

    Attributes
    ----------
    positions_ : ndarray of shape (m,)
        Each label's position in the order.

    Examples
    --------
    >>> ConsensusRanker().fit([[0], [1], [2]], [[2, 1, 3], [2, 1, 3], [1, 2, 3]]).predict([[9]])
    array([[2., 1., 3.]])
    """

    uses = (preparation.WEIGHTS, preparation.COUNTS, preparation.NO_FEATURES)

    def learn(self, data: Dataset) -> None:
        # The search rounds its sums, so weights must not all be tiny.
        weights = np.ones(len(data)) if (given := row_weights(data)) is None else given / min(1.0, given.max())
        wins, ties = data.truth.totals(weights)
        known = wins + wins.T + ties
        self.shares_ = np.divide(wins, known, out=np.full(wins.shape, 0.5), where=known > 0)
        # Tau weighs every row alike, however few pairs it orders.
        weighted = data.truth.totals(weights / np.maximum(data.truth.ordered, 1))[0]
        self.positions_ = best_order(weighted - weighted.T)

    def predict_bits(self, x: Floats) -> PairBits:
        one_row = PairBits.from_matrices(from_positions(self.positions_[None]), self.shares_[None])
        return one_row.take(np.zeros(len(x), np.int64))

    def _workload(self, data: Dataset) -> Workload:
        return Workload(seconds=0.01 + 1e-8 * len(data) * (10 if data.truth.is_log else len(data.labels) ** 2))

    def _export_parts(self) -> Parts:
        return {"positions": self.positions_, "shares": self.shares_}

    def _restore_parts(self, parts: Parts) -> None:
        labels = len(self.labels_)
        self.positions_ = checks.array(parts["positions"], labels)
        self.shares_ = checks.array(parts["shares"], labels, labels)


def best_order(margins: Floats) -> Floats:
    """The positions with the highest sum of `margins[a, b]` over all a before b."""
    labels = len(margins)
    if labels > EXACT_UP_TO:
        never_tie = (np.eye(labels) - 1) * (np.abs(margins).max() + 1)
        return np.asarray(rank_by_score(-best_levels(margins[None], never_tie[None]).astype(np.float64))[0])
    bits = 1 << np.arange(labels)
    members = np.arange(1 << labels)[:, None] & bits > 0
    leading, sizes = members @ margins.T, members.sum(axis=1)
    best, leader = np.zeros(len(members)), np.zeros(len(members), np.int64)
    for size in range(1, labels + 1):
        subsets = np.flatnonzero(sizes == size)
        totals = np.where(members[subsets], leading[subsets] + best[subsets[:, None] ^ bits], -np.inf).round(9)
        best[subsets], leader[subsets] = totals.max(axis=1), totals.argmax(axis=1)
    positions, left = np.zeros(labels), len(members) - 1
    for position in range(1, labels + 1):
        positions[leader[left]] = position
        left ^= bits[leader[left]]
    return positions
