"""A local Plackett-Luce model: labels are drawn one by one, in proportion to their strengths."""

import numpy as np

from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.local import LocalRanker

_ITERATIONS = 100
#: A faint Gamma prior; without one, a label that never wins would have no finite estimate.
_PRIOR = 0.01


def fit_strengths(neighbourhoods: Bools) -> Floats:
    """Hunter's minorise-maximise steps, for all queries at once.

    Each label that beats others counts as chosen from itself and them. For complete, incomplete
    and top-k rankings that is the exact likelihood.
    """
    queries, _, labels, _ = neighbourhoods.shape
    chosen = np.asarray(neighbourhoods.any(axis=3))
    offered = (neighbourhoods | np.eye(labels, dtype=bool)) & chosen[..., None]
    choice_sets = offered.reshape(queries, -1, labels).astype(np.float64)
    wins = chosen.sum(axis=1)
    strengths = np.ones((queries, labels))
    for _ in range(_ITERATIONS):
        totals = np.einsum("qsl,ql->qs", choice_sets, strengths)
        exposure = np.einsum("qsl,qs->ql", choice_sets, 1 / np.where(totals > 0, totals, 1))
        strengths = (wins + _PRIOR) / (exposure + _PRIOR)
        # The likelihood ignores the scale, and the prior's best one is a mean of 1.
        strengths /= strengths.mean(axis=1, keepdims=True)
    return strengths


def pair_marginals(strengths: Floats) -> Floats:
    return strengths[:, :, None] / (strengths[:, :, None] + strengths[:, None, :])


class PlackettLuceRanker(LocalRanker):
    """Fits a Plackett-Luce model to the `neighbours` nearest rows, and keeps pairs over `threshold`."""

    def _marginals(self, neighbourhoods: Bools) -> Floats:
        return pair_marginals(fit_strengths(neighbourhoods))
