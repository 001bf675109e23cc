"""A local Mallows model: a ranking's probability falls by a factor with each pair that it swaps."""

import numpy as np

from lrml_weka.orders.relations import from_positions, transposed
from lrml_weka.orders.types import Bools, Floats, Positions
from lrml_weka.rankers.baselines.local import LocalRanker
from lrml_weka.rankers.shared.design import borda_scores, rank_by_borda

_BISECTIONS = 40


def pair_marginals(centres: Positions, dispersions: Floats) -> Floats:
    """The probability of a > b, which depends only on how far apart the centre has them.

    A dispersion is the factor for each swap: 0 allows only the centre, 1 is uniform.
    """
    labels = centres.shape[1]
    powers = dispersions[:, None] ** np.arange(labels)
    sums = powers.cumsum(axis=1)
    kept = (powers * np.arange(1, labels + 1)).cumsum(axis=1)[:, :-1] / (sums[:, :-1] * sums[:, 1:])
    by_gap = np.column_stack([1 - kept[:, ::-1], np.full(len(centres), 0.5), kept])
    gaps = (centres[:, None, :] - centres[:, :, None]).astype(int)
    return np.asarray(by_gap[np.arange(len(centres))[:, None, None], gaps + labels - 1].clip(0, 1))


def fit_model(neighbourhoods: Bools) -> tuple[Positions, Floats]:
    """The Borda centre, and the dispersion that expects as many swaps among the observed pairs as they hold.

    On complete rankings that dispersion has the greatest likelihood.
    """
    queries, neighbours, labels, _ = neighbourhoods.shape
    scores = borda_scores(neighbourhoods.reshape(-1, labels, labels)).reshape(queries, neighbours, labels)
    centres = rank_by_borda(scores.sum(axis=1))
    against_centre = transposed(from_positions(centres))
    counts = neighbourhoods.sum(axis=1)
    swaps = (counts * against_centre).sum(axis=(1, 2))
    observed = (counts + transposed(counts)) * against_centre
    low, high = np.zeros(queries), np.ones(queries)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        too_few = (observed * pair_marginals(centres, middle)).sum(axis=(1, 2)) <= swaps
        low, high = np.where(too_few, middle, low), np.where(too_few, high, middle)
    return centres, np.where(high == 1, 1.0, low)


class MallowsRanker(LocalRanker):
    """Fits a Mallows model to each row's nearest neighbours. Predicts strict partial orders.

    Parameters
    ----------
    neighbours : int, default=10
    threshold : float, default=None
        Keep pairs whose probability is over this, which lies in [0.5, 1). None is 0.5.
    decoder, protocol
        As in `Ranker`.

    References
    ----------
    W. Cheng, E. Hüllermeier, W. Waegeman and V. Welker, Label Ranking with Partial Abstention based on
    Thresholded Probabilistic Models, 2012.

    Examples
    --------
    >>> MallowsRanker(neighbours=2).fit([[0], [1], [8], [9]], [[1, 2], [1, 2], [2, 1], [2, 1]]).predict([[7]])
    array([[2., 1.]])
    """

    def _marginals(self, neighbourhoods: Bools) -> Floats:
        return pair_marginals(*fit_model(neighbourhoods))
