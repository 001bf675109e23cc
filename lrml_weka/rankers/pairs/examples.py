"""Rankings as a multi-label problem: each ordered pair of labels is one label that is 0 or 1."""

import math
from collections.abc import Collection

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.examples import UNKNOWN, CoupledBits, Examples
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.listed import ListedPairs

#: None of their models reads a second pair, so a log of comparisons need not be written out for them.
_PAIR_BY_PAIR = {"br", "rpc"}


def pair_examples(data: Dataset, unranked: str | None, learners: Collection[str]) -> Examples:
    """Return the rows with their bits.

    An unknown pair has neither bit under "abstain", and is marked as unknown under "skip". Under None it is marked
    unless a partial order states it as incomparable.
    """
    truth = data.truth
    skips = unranked != "abstain" and (truth.ordered + truth.tied < math.comb(truth.labels, 2)).any()
    if skips and truth.is_log and _PAIR_BY_PAIR.issuperset(learners):
        return Examples(data.features, data.x, _coupled(truth.pairs), data.weights)
    bits = encode(data.relations).view(np.int8)
    if skips:
        known, incomparable = data.preferences.known, None if unranked else truth.incomparable
        bits = np.where(encode(known if incomparable is None else known | incomparable), bits, UNKNOWN)
    return Examples(data.features, data.x, bits, data.weights)


def _coupled(pairs: ListedPairs) -> CoupledBits:
    low, high = np.triu_indices(pairs.labels, k=1)
    numbers = np.zeros((pairs.labels, pairs.labels), np.int64)
    numbers[low, high] = numbers[high, low] = np.arange(len(low))
    bits = np.column_stack([pairs.ahead < pairs.behind, pairs.ahead > pairs.behind]) & ~pairs.tied[:, None]
    return CoupledBits(2 * len(low), pairs.starts, numbers[pairs.ahead, pairs.behind], bits)
