"""Ways to read predicted bits as preferences. `tables.DECODERS` names them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure, drop_conflicts, from_positions, rank_by_score, transposed
from lrml_weka.orders.tables import DECODERS as DECODERS
from lrml_weka.orders.types import Bools, Floats, Relations

#: A confidence of 7 votes in 10 must pass a threshold of 0.7, however the sum was rounded.
ROUNDING_SLACK = 1e-12


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a decoder works from."""

    predicted: PairBits
    threshold: float | None = None
    #: The thesis's order: closure first, conflicts second.
    close_raw_bits: bool = False

    @cached_property
    def confidences(self) -> Floats:
        return self.predicted.pair_confidences()

    def confident(self, relations: Relations) -> Relations:
        return relations if self.threshold is None else relations & self.reaches_threshold

    @cached_property
    def reaches_threshold(self) -> Relations:
        return self.confidences >= (self.threshold or 0) - ROUNDING_SLACK


def decode(
    predicted: PairBits, decoder: str = "pairwise", threshold: float | None = None, close_raw_bits: bool = False
) -> Relations:
    relations: Relations = DECODERS[decoder].function(Evidence(predicted, threshold, close_raw_bits))
    return relations


def stated(relations: Relations, with_ties: bool) -> Preferences:
    """What a decoder's relations say. Under a decoder that states ties, every unordered pair is one."""
    if not with_ties:
        return Preferences.of(relations)
    return Preferences(relations, ~(relations | transposed(relations) | np.eye(relations.shape[1], dtype=bool)))


def from_order(order: Relations, predicted: PairBits, decoder: str, threshold: float | None) -> Preferences:
    """For a ranker that has applied the threshold in its own way. A decoder of ties reads only confidences."""
    with_ties = DECODERS[decoder].states_ties
    bits = PairBits(encode(order), predicted.confidences)
    return stated(decode(bits, decoder, threshold if with_ties else None), with_ties)


def pairwise(evidence: Evidence) -> Relations:
    return evidence.confident(drop_conflicts(evidence.predicted.relations()))


def transitive(evidence: Evidence) -> Relations:
    edges = evidence.confident(evidence.predicted.relations()) if evidence.close_raw_bits else pairwise(evidence)
    return drop_conflicts(closure(edges))


def acyclic(evidence: Evidence) -> Relations:
    """Cut each cycle at its least confident edge, and close. Among equal edges, the later labels' is cut."""
    return order_without_cycles(pairwise(evidence), evidence.confidences)


def order_without_cycles(edges: Relations, confidences: Floats) -> Relations:
    order = closure(edges)
    for row in np.flatnonzero(order.diagonal(axis1=1, axis2=2).any(axis=1)):
        order[row] = _strongest_order(edges[row], confidences[row])
    return order


def total(evidence: Evidence) -> Relations:
    """Extend `acyclic` to a ranking: of the labels free to come next, take the most confident."""
    order = acyclic(evidence)
    labels, rows = order.shape[1], np.arange(len(order))
    merit = (evidence.confidences - transposed(evidence.confidences)).sum(axis=2)
    waits_for = order.sum(axis=1)
    scores = np.zeros((len(order), labels))
    for step in range(labels):
        chosen = np.where((waits_for == 0) & (scores == 0), merit, -np.inf).argmax(axis=1)
        scores[rows, chosen] = labels - step
        waits_for -= order[rows, chosen]
    return from_positions(rank_by_score(scores))


def _strongest_order(edges: Bools, confidences: Floats) -> Bools:
    """Accept edges from the most confident down, unless they close a cycle.

    Sets of labels are the bits of integers, and only sets that grow are touched: the work is quadratic.
    """
    labels = len(edges)
    winners, losers = np.nonzero(edges)
    by_strength = np.argsort(-confidences[winners, losers], kind="stable")
    below = [1 << label for label in range(labels)]
    above = below.copy()
    for winner, loser in zip(winners[by_strength].tolist(), losers[by_strength].tolist(), strict=True):
        if (below[winner] | above[winner]) >> loser & 1:
            continue
        upper, lower = above[winner], below[loser]
        gaining_below, gaining_above = upper & ~above[loser], lower & ~below[winner]
        _add_to_each(below, gaining_below, lower)
        _add_to_each(above, gaining_above, upper)
    packed = np.frombuffer(b"".join(reached.to_bytes(labels // 8 + 1, "little") for reached in below), np.uint8)
    reaches = np.unpackbits(packed.reshape(labels, -1), axis=1, count=labels, bitorder="little")
    return np.asarray((reaches == 1) & ~np.eye(labels, dtype=bool))


def _add_to_each(sets: list[int], chosen: int, added: int) -> None:
    while chosen:
        label = chosen.bit_length() - 1
        sets[label] |= added
        chosen ^= 1 << label
