"""Split conformal intervals for expected values, with a cut for each place in a row's choices.

The first choice is no random label: it is picked for an extreme prediction, and errs in its own way. So each place is
judged by the held-out cells that stood there.
"""

from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.guarantees.conformal_cuts import cut_for, units_needed
from lrml_weka.rankers.guarantees.held_out import Sample, Units
from lrml_weka.rankers.guarantees.statements import RowGuarantee

_LEAST_VARIANCE = 1e-3


def calibrate(
    expected: Floats, choices: Ints, sample: Sample, train: Dataset, units: Units, coverage: float
) -> tuple[dict[str, Any], bool]:
    """Return the guarantee's fields on values, and whether enough held-out units measured their first choice.

    There are no fields where too few units have a value.
    """
    measured = sample.data.truth.values
    if not (measured and train.truth.values):
        return {}, False
    (least, greatest), needed = _range_of(train), units_needed(coverage)
    scores = np.abs(measured.known - expected) / _usual_errors(expected, least, greatest)
    scores = np.take_along_axis(scores, choices, axis=1)
    has_value = ~np.isnan(scores).all(axis=1)
    scores, unit = scores[has_value], sample.unit[has_value]
    if len(np.unique(unit)) < needed:
        return {}, False
    # Intervals end with the training values. The new unit is as likely as any other to hold the least or the greatest.
    level = coverage + 2 / (len(units) + 1)
    is_known, places = ~np.isnan(scores), np.arange(scores.shape[1])
    is_checked = [len(np.unique(unit[rows])) >= needed for rows in is_known.T]

    def cut_at(place: int) -> float:
        if is_checked[place]:
            return _cut(scores[is_known[:, place], place], unit[is_known[:, place]], level)
        # A row's nearest cell alone errs a little less than its first choice does, so the worse of two stands in.
        nearest = np.where(is_known, np.abs(places - place), np.inf).argsort(axis=1, kind="stable")[:, :2]
        return _cut(np.nanmax(np.take_along_axis(scores, nearest, axis=1), axis=1), unit, level)

    ends = {"least_value": least, "greatest_value": greatest, "value_range": _range_of(units.data)}
    return {"value_cuts": [cut_at(place) for place in places.tolist()], **ends}, is_checked[0]


def intervals_of(answers: Answers, made: RowGuarantee) -> Floats | None:
    """Return both ends of each label's interval, in shape (rows, m, 2), or None if no values were judged."""
    if (expected := answers.values) is None:
        return None
    if made.value_cuts and made.value_range:
        cuts, (lowest, highest) = np.take(made.value_cuts, answers.choices.argsort(axis=1)), made.value_range
    elif made.value_cut is not None:
        cuts, lowest, highest = np.array(made.value_cut), 0 if made.least_value >= 0 else -np.inf, np.inf
    else:
        return None
    half = cuts * _usual_errors(expected, made.least_value, made.greatest_value)
    return np.stack([expected - half, expected + half], axis=2).clip(lowest, highest)


def are_sound(made: RowGuarantee, labels: int) -> bool:
    """Return whether a model file's fields on values are such as `calibrate` gives."""
    lowest, highest = made.value_range or (0, 0)
    sizes = [*(made.value_cuts or ()), made.value_cut or 0, made.greatest_value - made.least_value, highest - lowest]
    return all(0 <= size < np.inf for size in sizes) and (made.value_cuts is None or len(made.value_cuts) == labels)


def _cut(scores: Floats, unit: Ints, level: float) -> float:
    return cut_for(scores, 1 / np.bincount(unit)[unit], level)


def _range_of(data: Dataset) -> list[float]:
    assert data.truth.values, "its held-out rows have values"
    return [float(np.nanmin(data.truth.values.numbers)), float(np.nanmax(data.truth.values.numbers))]


def _usual_errors(expected: Floats, least: float, greatest: float) -> Floats:
    """Return a scale for each expected value's error. A value between two bounds varies least near them."""
    span = greatest - least or 1.0
    share = ((expected - least) / span).clip(0, 1)
    return np.asarray(span * np.sqrt(share * (1 - share) + _LEAST_VARIANCE))
