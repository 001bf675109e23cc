"""What the rankers written in numpy share: plain numeric inputs, and Borda scores."""

from collections.abc import Sequence

import numpy as np

from lrml_weka.data.dataset import Feature
from lrml_weka.orders.relations import rank_by_score, ranked_labels
from lrml_weka.orders.types import Floats, Relations


def one_hot(features: Sequence[Feature], x: Floats) -> Floats:
    """One column for each numeric feature and each nominal value. Missing stays NaN."""
    blocks = [
        column[:, None]
        if feature.values is None
        else np.where(np.isnan(column[:, None]), np.nan, column[:, None] == np.arange(len(feature.values)))
        for feature, column in zip(features, x.T, strict=True)
    ]
    return np.hstack(blocks)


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
