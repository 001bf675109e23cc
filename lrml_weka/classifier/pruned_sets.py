"""Keep Mulan's PrunedSets finite: it lists all 2^k subsets of each rare set of k labels."""

import numpy as np

from lrml_weka.data.examples import Examples
from lrml_weka.errors import InputError

#: Mulan's p: a label set that occurs no more often is rare.
RARE = 3
#: Subsets times labels. Mulan lists that many in some ten seconds.
MAX_LISTED = 200_000_000


def rows_to_prune(train: Examples) -> Examples:
    """Return all rows if Mulan can list their subsets, and otherwise leave out those that it would discard."""
    sets, set_of_row, counts = np.unique(train.matrix == 1, axis=0, return_inverse=True, return_counts=True)
    frequent = counts > RARE
    if not frequent.any():
        raise InputError(
            f"ps learns only label sets, such as rankings, that occur over {RARE} times, "
            f"and these {len(train):,} rows have none: use lp"
        )
    listed = np.where(frequent, 0, 2.0 ** sets.sum(axis=1).clip(max=64) * sets.shape[1])
    if listed.sum() <= MAX_LISTED:
        return train
    # A rare set survives only as the frequent ones that it contains.
    kept = frequent.copy()
    for members in sets[frequent & sets.any(axis=1)]:
        kept |= sets[:, members].all(axis=1)
    if listed[kept].sum() > MAX_LISTED:
        raise InputError(
            f"ps would list every subset of up to {sets[kept & ~frequent].sum(axis=1).max()} set bits for "
            f"{(kept & ~frequent).sum():,} rare label sets: use lp, or meka.classifiers.multilabel.PS"
        )
    return train.take(np.flatnonzero(kept[set_of_row.ravel()]))
