"""What the rankers written in numpy share: Borda scores, and bootstrap samples."""

import numpy as np

from lrml_weka.orders.relations import rank_by_score, ranked_labels
from lrml_weka.orders.types import Floats, Ints, Relations


def borda_scores(relations: Relations) -> Floats:
    """With m' of m labels ranked, position r scores (m'+1-r)(m+1)/(m'+1), and an unranked label (m+1)/2.

    Written through wins minus losses, which is m'+1-2r, it also covers ties and partial orders.
    """
    labels = relations.shape[1]
    balance = relations.sum(axis=2) - relations.sum(axis=1)
    ranked = ranked_labels(relations).sum(axis=1, keepdims=True)
    return np.asarray((labels + 1) / 2 * (1 + balance / (ranked + 1)))


def rank_by_borda(totals: Floats) -> Floats:
    """Rounded first, so that totals that are equal as fractions tie, and go to the lower index."""
    return rank_by_score(totals.round(7))


def bootstrap(random: np.random.Generator, shape: tuple[int, ...], weights: Floats | None) -> Ints:
    """Samples of rows, each as long as the data, in which a row is drawn as often as it weighs."""
    return np.asarray(random.choice(shape[-1], shape, p=None if weights is None else weights / weights.sum()))
