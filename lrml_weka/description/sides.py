"""Whether a log of comparisons has sides, and whether the same two labels fare differently when they swap them."""

import numpy as np

from lrml_weka.description.inference import ratio
from lrml_weka.description.placings import Placings

#: A log has sides if this share of the pairs that meet, or this many, meet both ways round.
_BOTH_WAYS_SHARE, _BOTH_WAYS_PAIRS = 0.5, 20


def has_sides(placings: Placings) -> bool:
    """Return whether enough pairs meet both ways round to tell a side's advantage from a circle of wins."""
    if (first := placings.data.truth.first_side) is None:
        return False
    pairs = placings.data.truth.pairs
    first_won = (pairs.ahead == first)[~pairs.tied]
    if first_won.all() or not first_won.any():
        return False  # The columns are winner and loser.
    met = np.zeros((placings.labels,) * 2, bool)
    met[first, pairs.ahead + pairs.behind - first] = True
    return bool((met & met.T).sum() / 2 >= min(_BOTH_WAYS_SHARE * (met | met.T).sum() / 2, _BOTH_WAYS_PAIRS))


def side_within_pairs(placings: Placings) -> float:
    """Return the z of the first side's advantage by Mantel and Haenszel's test, with each pair of labels as a stratum.

    The logit model gives the side whatever the worths leave unexplained, which misleads where the stronger label is
    mostly listed first. This test assumes nothing about strength.
    """
    truth = placings.data.truth
    first_won = truth.pairs.ahead == truth.first_side
    # [a, b]: a's wins over b from the first side, and from the second.
    as_first, as_second = (truth.totals(placings.row_weight * rows)[0] for rows in (first_won, ~first_won))
    wins, firsts = as_first + as_second, as_first + as_second.T
    games = wins + wins.T
    surplus = np.triu(as_first - ratio(wins * firsts, games)).sum()
    variance = np.triu(ratio(wins * wins.T * firsts * firsts.T, games**2 * (games - 1).clip(min=1))).sum()
    return float(ratio(surplus, np.sqrt(variance)))
