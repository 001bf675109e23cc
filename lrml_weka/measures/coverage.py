"""How often the guarantees for single rows held. Each unit counts alike."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lrml_weka.measures.judged import Judged, Tally, count
from lrml_weka.orders.answers import Answers, Shortlists
from lrml_weka.orders.relations import ranked_labels


def of_shortlists(rows: Judged) -> Tally:
    shortlists, truth = _shortlists(rows), rows.truth
    if shortlists.within is not None and rows.values:
        costs = rows.values.sign * rows.values.numbers
        best = costs <= np.fmin.reduce(costs, axis=1, keepdims=True) + shortlists.within
    else:
        best = ranked_labels(truth.relations | truth.ties) & ~truth.relations.any(axis=1)
    return _by_units(rows, (shortlists.members & best).any(axis=1), best.any(axis=1))


def of_orders(rows: Judged) -> Tally:
    return _by_units(rows, rows.discordant == 0, rows.scored)


def of_intervals(rows: Judged) -> Tally:
    """Only complete rankings can check them. A tied label may stand at any of the places that it shares."""
    said, true, labels = rows.answers.intervals, Answers(rows.truth).intervals, rows.truth.relations.shape[1]
    hold = (said[..., 0] <= true[..., 1]) & (true[..., 0] <= said[..., 1])
    return _by_units(rows, hold.all(axis=1), count(rows.truth.known) == labels * (labels - 1))


def shortlist_length(rows: Judged) -> Tally:
    members = _shortlists(rows).members
    return _by_units(rows, members.sum(axis=1), np.ones(len(members), bool))


def _by_units(rows: Judged, by_row: ArrayLike, counted: Any) -> Tally:
    return Tally.of(by_row, counted if rows.unit_shares is None else counted * rows.unit_shares)


def _shortlists(rows: Judged) -> Shortlists:
    assert rows.answers.shortlists is not None, "the table says that these measures need shortlists"
    return rows.answers.shortlists
