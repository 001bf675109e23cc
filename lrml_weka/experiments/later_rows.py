"""Folds for rows with a date: each is tested on rows that are later than all it trains on."""

import re

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.experiments.folds import fold_rows
from lrml_weka.experiments.splits import Splits
from lrml_weka.orders.types import Bools, Floats, Ints

#: With more, the tested rows follow so closely on the training rows that they flatter again.
DEFAULT_PERIODS = 4
#: The earliest rows, which are only trained on.
_NEVER_TESTED = 1 / 3
#: The same where groups outlast a period.
_NEVER_TESTED_WITH_GROUPS = 2 / 3
_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.IGNORECASE)


def date_of_rows(data: Dataset) -> int | None:
    """Return the feature that says when each row happened. Of several dates, that is the latest."""
    if data.is_published:
        return None
    typical = {}
    for at, feature in enumerate(data.features):
        if feature.name in data.schema.dates and not _BIRTH.search(feature.name):
            dates = _dates(data, at)
            if len(known := dates[~np.isnan(dates)]) > len(data) / 2 and np.ptp(known):
                typical[at] = float(np.median(known))
    return max(typical, key=typical.__getitem__, default=None)


def by_date(data: Dataset, feature: int, folds: int) -> Splits | None:
    """Return at most so many folds, or None if no period can be learnt and tested. Undated rows are only trained on."""
    dates = _dates(data, feature)
    starts = _starts(dates, np.linspace(_NEVER_TESTED, 1, folds, endpoint=False))
    periods = zip(starts, [*starts[1:], np.inf], strict=True)
    parts = [(~(dates >= start), (dates >= start) & (dates < end)) for start, end in periods]
    if (units := data.units) is not None and any(np.isin(units[test], units[train]).any() for train, test in parts):
        parts = _of_other_groups(dates >= _starts(dates, np.array([_NEVER_TESTED_WITH_GROUPS]))[0], units, folds)
    is_usable = data.truth.ordered > 0 if data.weights is None else data.truth.ordered * data.weights > 0
    rows = tuple((np.flatnonzero(train), np.flatnonzero(test)) for train, test in parts if is_usable[train].any())
    return Splits(rows, date=data.features[feature].name) if rows else None


def _dates(data: Dataset, feature: int) -> Floats:
    return data.x[:, feature].astype(np.float64)


def _starts(dates: Floats, shares: Floats) -> Floats:
    """Return the distinct dates at which about these shares of the rows have passed. Equal dates stay together."""
    distinct, counts = np.unique(dates[~np.isnan(dates)], return_counts=True)
    passed = counts.cumsum()[:-1] / counts.sum()
    return np.unique(distinct[1:][[np.abs(passed - share).argmin() for share in shares]])


def _of_other_groups(is_late: Bools, units: Ints, folds: int) -> list[tuple[Bools, Bools]]:
    """Return folds that each test the late rows of some groups, and train on the early rows of all the others."""
    late = units[is_late]
    folds = min(folds, len(np.unique(late)))
    are_tested = (np.isin(units, late[fold_rows(len(late), folds, 1, fold, late)[1]]) for fold in range(folds))
    return [(~is_late & ~is_tested, is_late & is_tested) for is_tested in are_tested]
