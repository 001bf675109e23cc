"""The `ties` decoder: search for the ranking with ties that has the highest expected tau-x."""

import numpy as np

from lrml_weka.orders.decoders import Evidence
from lrml_weka.orders.encoding import to_matrices
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Floats, Ints, Relations

#: Gains under this are rounding noise. Half of it, spread over the pairs, makes a tie win where all else is equal.
_NOISE = 1e-9
_MAX_ROUNDS = 10


def with_ties(evidence: Evidence) -> Relations:
    """Reads c(a>b) and c(b>a) as probabilities, and what they leave of 1 as that of a tie."""
    ahead = to_matrices(evidence.predicted.confidences)
    labels = ahead.shape[1]
    sure = evidence.reaches_threshold | transposed(evidence.reaches_threshold)
    margins = (ahead - transposed(ahead)) * sure
    tying = ((1 - ahead - transposed(ahead)).clip(min=0) + _NOISE / 2 / labels**2) * ~np.eye(labels, dtype=bool)
    levels = best_levels(margins, tying)
    return levels[:, :, None] < levels[:, None, :]


def best_levels(margins: Floats, tying: Floats) -> Ints:
    """Each label's group, lowest first. Putting a before b gains `margins[a, b]`, and tying them `tying[a, b]`.

    The problem is NP-hard. This alternates the best cuts of one order with the best moves of single labels.
    """
    levels = _cut(np.argsort(-margins.sum(axis=2), axis=1, kind="stable"), margins, tying)
    active = np.arange(len(levels))
    for _ in range(_MAX_ROUNDS):
        moved = _move_labels(levels[active], margins[active], tying[active])
        changed = (moved != levels[active]).any(axis=1)
        if not (active := active[changed]).size:
            break
        levels[active] = _cut(np.argsort(moved[changed], axis=1, kind="stable"), margins[active], tying[active])
    return levels


def _cut(order: Ints, margins: Floats, tying: Floats) -> Ints:
    """The best groups of neighbours in an order, by dynamic programming. A level is its group's first place."""
    count, labels = order.shape
    rows = np.arange(count)
    best = np.zeros((count, labels + 1))
    starts = np.zeros((count, labels + 1), np.int64)
    # [i]: what one group from place i to the current place gains over leaving its labels in order.
    grouped = np.zeros((count, labels))
    for end in range(1, labels + 1):
        pairs = rows[:, None], order[:, :end], order[:, end - 1 : end]
        grouped[:, :end] += (tying[pairs] - margins[pairs])[:, ::-1].cumsum(axis=1)[:, ::-1]
        totals = best[:, :end] + grouped[:, :end]
        starts[:, end], best[:, end] = totals.argmax(axis=1), totals.max(axis=1)
    levels, start = np.empty_like(order), np.full(count, labels)
    for place in reversed(range(labels)):
        start = np.where(place < start, starts[:, place + 1], start)
        levels[rows, order[:, place]] = start
    return levels


def _move_labels(levels: Ints, margins: Floats, tying: Floats) -> Ints:
    """Move each label in turn into the group, or the gap between two, where it gains most."""
    count, labels = levels.shape
    rows, slots = np.arange(count), 2 * labels + 1

    def by_slot(slot_of: Ints, gains: Floats) -> Floats:
        sums = np.bincount((rows[:, None] * slots + slot_of).ravel(), gains.ravel(), count * slots)
        return sums.reshape(count, slots).astype(np.float64)

    for label in range(labels):
        slot_of = 2 * levels + 1
        over = by_slot(slot_of, margins[:, label])
        up_to = over.cumsum(axis=1)
        gains = (up_to[:, -1:] - up_to) - (up_to - over) + by_slot(slot_of, tying[:, label])
        improves = gains.max(axis=1) > gains[rows, slot_of[:, label]] + _NOISE
        slot_of[:, label] = np.where(improves, gains.argmax(axis=1), slot_of[:, label])
        sizes = by_slot(slot_of, np.ones(slot_of.shape)).astype(np.int64)
        levels = np.take_along_axis(sizes.cumsum(axis=1) - sizes, slot_of, axis=1)
    return levels
