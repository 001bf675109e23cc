"""How often the guarantees held. Only rows that order a pair count, and each unit counts alike."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Values
from lrml_weka.measures.judged import Judged, Tally
from lrml_weka.orders.answers import Answers, Shortlists
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import ranked_labels
from lrml_weka.orders.types import Bools, Floats, Ints

#: 0.8 is within 0.1 of 0.7, however their difference is rounded.
_ROUNDING = 1e-9


def best_labels(truth: Preferences, values: Values | None, within: float | None) -> Bools:
    """Return the labels that a row ranks and that are beaten least often, and those whose value is near the best."""
    ranked = ranked_labels(truth.relations | truth.ties)
    defeats = np.where(ranked, truth.relations.sum(axis=1), np.inf)
    best: Bools = ranked & (defeats == defeats.min(axis=1, keepdims=True))
    if within is not None and values:
        costs = values.sign * values.numbers
        best |= costs <= np.fmin.reduce(costs, axis=1, keepdims=True) + within * (1 + _ROUNDING)
    return best


def unit_shares(ordered: Ints, units: Ints | None) -> Floats:
    """Return a weight for each row. A unit's rows that order a pair share a weight of 1, and other rows get none."""
    counted = (ordered > 0).astype(np.float64)
    return counted if units is None else counted / np.bincount(units, counted).clip(1)[units]


def of_shortlists(rows: Judged) -> Tally:
    shortlists = _shortlists(rows)
    return _by_units(rows, (shortlists.members & best_labels(rows.truth, rows.values, shortlists.within)).any(axis=1))


def of_orders(rows: Judged) -> Tally:
    return _by_units(rows, rows.discordant == 0)


def of_intervals(rows: Judged) -> Tally:
    """Tally the rows whose intervals hold. A tied or partly known label may stand at any place that is left to it."""
    said, true = rows.answers.intervals, Answers(rows.truth, rows.answers.predicted).intervals
    return _by_units(rows, ((said[..., 0] <= true[..., 1]) & (true[..., 0] <= said[..., 1])).all(axis=1))


def of_values(rows: Judged) -> Tally:
    """Tally the share of each row's measured cells that lie in their intervals."""
    ends = rows.answers.value_intervals
    assert ends is not None and rows.values is not None, "the table says that this measure needs both"  # noqa: PT018
    known = np.where(np.isnan(ends[..., 0]), np.nan, rows.values.known)
    inside, cells = ((ends[..., 0] <= known) & (known <= ends[..., 1])).sum(axis=1), (~np.isnan(known)).sum(axis=1)
    return _by_units(rows, np.where(cells, inside / cells.clip(1), 1))


def shortlist_length(rows: Judged) -> Tally:
    return _by_units(rows, _shortlists(rows).members.sum(axis=1))


def fixed_list_length(data: Dataset, coverage: float, within: float | None = None) -> int:
    """Return how long one list for all rows must be to have a best label for this share of them."""
    return 1 + int(np.searchsorted(fixed_list_coverages(data, within)[:-1], coverage - _ROUNDING))


def fixed_list_coverages(data: Dataset, within: float | None = None) -> list[float]:
    """Return the share of rows with a best label in one list of 1, 2, ... labels, chosen in hindsight.

    The label that covers most further rows is added each time. That gives the best lists where each row has one
    best label; where rows have several, better ones may exist.
    """
    values = data.truth.values
    best = np.concatenate(
        [best_labels(truth, values and values.take(rows), within) for rows, truth in data.truth.batches()]
    )
    missed, (rows, labels), gains = _weights(data), np.nonzero(best), []
    for _ in data.labels:
        by_label = np.bincount(labels, missed[rows], len(data.labels))
        gains.append(by_label.max())
        missed[best[:, by_label.argmax()]] = 0
    return list(map(float, np.cumsum(gains) / (sum(gains) or 1)))


def error_by_units(data: Dataset, errors: Iterable[tuple[Ints, Tally]]) -> float | None:
    """Return the error as a promise counts it, from some rows of the data with their tallies of `error`."""
    rows, tallies = zip(*errors, strict=True)
    return Tally.joined(tallies).mean((_weights(data) / data.truth.ordered.clip(1))[np.concatenate(rows)])


def _weights(data: Dataset) -> Floats:
    return unit_shares(data.truth.ordered, data.units) * (1 if data.weights is None else data.weights)


def _by_units(rows: Judged, by_row: ArrayLike) -> Tally:
    return Tally.of(by_row, rows.scored if rows.unit_shares is None else rows.scored * rows.unit_shares)


def _shortlists(rows: Judged) -> Shortlists:
    assert rows.answers.shortlists is not None, "the table says that these measures need shortlists"
    return rows.answers.shortlists
