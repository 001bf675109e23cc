"""Split conformal prediction for rankings: what is cut, and where.

A held-out row's score is the least cut at which its answer is right. A new unit is as likely as any held-out one to
have the highest scores, so a cut that is right for enough of them is right for it with the wanted probability.
"""

import math

import numpy as np

from lrml_weka.orders.relations import closure, transposed
from lrml_weka.orders.types import Bools, Floats, Relations

#: No ranker is believed to be surer than this. It is also the most that the labels' standing adds to a pair.
_TINY = 1e-6
_ROUNDING = 1e-9


def units_needed(coverage: float) -> int:
    return max(1, math.ceil((coverage - _ROUNDING) / (1 - coverage)))


def cut_for(scores: Floats, shares: Floats, coverage: float) -> float:
    """Return the least cut that covers enough units. The `shares` of each unit's scores add up to 1.

    The new unit is counted as if all its rows were wrong. There are `units_needed` at least.
    """
    order = np.argsort(scores)
    reached = shares[order].cumsum()
    enough = int(np.searchsorted(reached, coverage * (round(reached[-1]) + 1) - _ROUNDING))
    return float(scores[order[min(enough, len(order) - 1)]])


def doubts(confidences: Floats, offered: Bools | None = None) -> Floats:
    """Return minus the logarithm of each label's chance to be best, by Luce's rule; 0 for a row's likeliest labels."""
    odds = 1 / confidences.clip(_TINY) - 1
    against = odds.sum(axis=2) if offered is None else np.where(offered, (odds * offered[:, None]).sum(axis=2), np.inf)
    doubt = np.log(against * (1 / against).sum(axis=1, keepdims=True)).round(9)
    return np.where(doubt == doubt.min(axis=1, keepdims=True), 0.0, doubt)


def edge_strengths(stated: Relations, confidences: Floats) -> Floats:
    """Return each stated pair's confidence. Of equally sure pairs, the one whose labels stand further apart wins."""
    standing = confidences.mean(axis=2)
    apart = (1 + standing[:, :, None] - standing[:, None, :]) / 2
    return np.where(stated, (confidences + _TINY * apart).round(12), 0.0)


def order_strengths(edges: Floats) -> Floats:
    """Return the weakest edge of each pair's best chain, or 0 unless it beats the reverse (Schulze's method).

    Above any cut these pairs form a partial order, and a higher cut only takes pairs away.
    """
    chains = closure(edges)
    return np.where(chains > transposed(chains), chains, 0.0)


def order_above(edges: Floats, cut: float) -> Relations:
    """Return `order_strengths(edges) > cut`, which only rows with a cycle need to work out."""
    order = closure(edges > cut)
    cyclic = order.diagonal(axis1=1, axis2=2).any(axis=1)
    order[cyclic] = order_strengths(edges[cyclic]) > cut
    return order
