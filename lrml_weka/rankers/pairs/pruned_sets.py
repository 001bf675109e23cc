"""Keep Mulan's PrunedSets finite: it lists all 2^k subsets of each rare ranking's k preferences."""

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import encode

#: Mulan's p: a ranking that occurs no more often is rare.
RARE = 3
#: Subsets times pair columns. Mulan lists that many in some ten seconds.
MAX_LISTED = 200_000_000


def rows_to_prune(data: Dataset) -> Dataset:
    """All rows if Mulan can list their subsets; otherwise without the rows that it would discard afterwards."""
    rankings, ranking_of_row, counts = np.unique(
        encode(data.relations), axis=0, return_inverse=True, return_counts=True
    )
    frequent = counts > RARE
    if not frequent.any():
        raise InputError(
            f"ps learns only rankings that occur over {RARE} times, and these {len(data):,} rows have none: use lp"
        )
    listed = 2.0 ** rankings.sum(axis=1).clip(max=64) * rankings.shape[1] * ~frequent
    if listed.sum() <= MAX_LISTED:
        return data
    # A rare ranking survives only as the frequent ones that it contains.
    kept = frequent.copy()
    for ranking in rankings[frequent & rankings.any(axis=1)]:
        kept |= rankings[:, ranking].all(axis=1)
    if listed[kept].sum() > MAX_LISTED:
        raise InputError(
            f"ps would list every subset of up to {rankings[kept & ~frequent].sum(axis=1).max()} preferences for "
            f"{(kept & ~frequent).sum():,} rare rankings: use lp, or meka.classifiers.multilabel.PS"
        )
    return data.take(np.flatnonzero(kept[ranking_of_row.ravel()]))
