"""Ways to read predicted bits as preferences."""

import numpy as np

from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.relations import (
    closure,
    drop_conflicts,
    from_positions,
    has_cycle,
    rank_by_score,
    transposed,
)
from lrml_weka.orders.types import Floats, Relations

DECODERS = ("pairwise", "transitive", "acyclic", "total")
#: A confidence of 7 votes in 10 must pass a threshold of 0.7, however the sum was rounded.
ROUNDING_SLACK = 1e-12


def decode(
    predicted: PairBits,
    decoder: str = "pairwise",
    threshold: float | None = None,
    close_raw_bits: bool = False,
) -> Relations:
    """Read bits as relations. `close_raw_bits` is the thesis's order: closure first, conflicts second."""
    claimed = predicted.relations()
    decided = drop_conflicts(claimed)
    if threshold is not None:
        confident = predicted.pair_confidences() >= threshold - ROUNDING_SLACK
        claimed, decided = claimed & confident, decided & confident
    match decoder:
        case "pairwise":
            return decided
        case "transitive":
            return drop_conflicts(closure(claimed if close_raw_bits else decided))
        case "acyclic":
            return closure(cut_cycles(decided, predicted.pair_confidences()))
        case "total":
            confidences = predicted.pair_confidences()
            return complete(closure(cut_cycles(decided, confidences)), confidences)
    raise ValueError(f"unknown decoder {decoder!r}")


def cut_cycles(relations: Relations, confidences: Floats) -> Relations:
    """Remove each cycle's least confident edge; an edge stays if stronger cuts already broke its cycles.

    Among equally confident edges, the one whose labels come later is cut.
    """
    cyclic = np.flatnonzero(has_cycle(relations))
    labels = relations.shape[1]
    kept = relations.copy()
    strength = np.where(relations[cyclic], confidences[cyclic], -1.0).reshape(len(cyclic), labels * labels)
    reaches = np.tile(np.eye(labels, dtype=bool), (len(cyclic), 1, 1))
    rows = np.arange(len(cyclic))
    for edge in np.argsort(-strength, axis=1, kind="stable").T:
        above, below = np.divmod(edge, labels)
        accepted = relations[cyclic, above, below] & ~reaches[rows, below, above]
        kept[cyclic, above, below] = accepted
        into, out_of = reaches[rows, :, above] & accepted[:, None], reaches[rows, below, :]
        reaches |= into[:, :, None] & out_of[:, None, :]
    return kept


def complete(order: Relations, confidences: Floats) -> Relations:
    """Extend a partial order to a ranking: of the labels free to come next, take the most confident."""
    labels = order.shape[1]
    rows = np.arange(len(order))
    merit = (confidences - transposed(confidences)).sum(axis=2)
    waiting = np.ones((len(order), labels), dtype=bool)
    scores = np.zeros((len(order), labels))
    for step in range(labels):
        blocked = (order & waiting[:, :, None]).any(axis=1)
        chosen = np.where(waiting & ~blocked, merit, -np.inf).argmax(axis=1)
        scores[rows, chosen] = labels - step
        waiting[rows, chosen] = False
    return from_positions(rank_by_score(scores))
