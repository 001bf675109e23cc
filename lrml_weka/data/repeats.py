"""Rows that have the same features, where nothing says whether they are one case or several."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.data.schema import Feature, Numeric, Rows, Text
from lrml_weka.orders.types import Ints

#: Real tables have a few equal rows by chance. It takes more than this share, and this number, to be a pattern.
_CHANCE_SHARE, _CHANCE_ROWS = 0.1, 5
#: A feature with fewer values is coarse, however far apart they lie.
_FINE_VALUES = 20
_COUNT_NAME = re.compile(r"n|counts?|freq(?:uency)?|voters|votes|ballots|wins", re.IGNORECASE)
_MOST_COUNTED_ROWS = 20_000


def unnamed_cases(data: Dataset) -> Ints | None:
    """Return a number for each row that is equal where the features are.

    None says that no rows repeat beyond chance, or that IDs, groups or counts tell what they are.
    """
    if data.ids or data.groups is not None or data.counts is not None or not data.features:
        return None
    cases = row_kinds(data.x)
    copies = len(cases) - int(cases.max()) - 1
    return cases if copies and (data.is_published or copies > 3 * _copies_by_chance(data)) else None


def row_kinds(x: Rows) -> Ints:
    """Return a number for each row, from 0 in order of appearance, that is equal where the rows are."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in _keys(x)], np.int64)


def _copies_by_chance(data: Dataset) -> int:
    """Return how many rows repeat once each feature is shuffled. Coarse features make such copies of any rows."""
    random, plain = np.random.default_rng(0), data.schema.row_columns()
    # The labels' features go together, since a survey shows the same offers to many.
    cases = row_kinds(np.delete(data.x, plain, axis=1))
    for at in plain:
        if cases.max() == len(data) - 1:
            return 0
        kinds = _kinds_by_chance(data.features[at], data.x[:, [at]])
        cases = np.unique(cases * len(data) + random.permutation(kinds), return_inverse=True)[1]
    return len(data) - int(cases.max()) - 1


def _kinds_by_chance(feature: Feature, column: Rows) -> Ints:
    """Return numbers that are equal as often as this feature's cells would be in rows that each stand alone."""
    kinds, rows = row_kinds(column), np.arange(len(column))
    if kinds.max() < _FINE_VALUES or not isinstance(feature, Numeric | Text):
        return kinds
    if isinstance(feature, Text):
        return rows
    gaps = np.diff(np.unique(column[column == column].astype(np.float64) / 4))
    if np.median(gaps) / 3 <= gaps.min():
        return kinds
    # Among rounded numbers with room between them, two are equal half as often as they are one step apart.
    return rows % (len(rows) - np.count_nonzero(gaps / 1.5 < gaps.min()) // 2)


def repeats_warning(data: Dataset) -> str | None:
    """Return what to tell someone whose rows repeat so often that scores and guarantees would flatter."""
    if data.is_published or (cases := unnamed_cases(data)) is None:
        return None
    if (copies := len(data) - int(cases.max()) - 1) <= max(_CHANCE_ROWS, _CHANCE_SHARE * len(data)):
        return None
    return (
        f"{copies:,} of the {len(data):,} rows of {data.name} have the same features as an earlier row, far more than "
        "chance explains, and no column says whose rows they are. If they repeat a person or case, a model is tested "
        "on cases that it has seen: name each row's case with groups (--group COLUMN). If each row stands alone, say "
        "so with a column that numbers the rows (--id COLUMN, or groups=range(len(X)))"
    )


def likely_count(data: Dataset) -> str | None:
    """Return the column of weights or the feature that seems to say how many rows each row stands for."""
    if data.counts is not None or data.ids or not 1 < len(data) <= _MOST_COUNTED_ROWS:
        return None
    named = [at for at, one in enumerate(data.features) if isinstance(one, Numeric) and _COUNT_NAME.fullmatch(one.name)]
    if data.weights is not None:
        name, numbers = data.schema.roles.get("weights"), data.weights
    elif len(named) == len(data.features) == 1:
        name, numbers, data = data.features[0].name, data.x[:, 0], only_features(data, [])
    else:
        return None
    if (numbers % 1).any() or numbers.min() < 0 or numbers.max() <= 1:
        return None
    rankings = (row.tobytes() for _, rows in data.truth.batches() for row in rows.relations)
    return name if len(set(zip(_keys(data.x), rankings, strict=True))) == len(data) else None


def _keys(x: Rows) -> Iterable[Hashable]:
    if x.dtype == object:
        return (tuple(cell if cell == cell else None for cell in row) for row in x)
    # Every kind of NaN, and of zero, gets the same bytes.
    return (row.tobytes() for row in np.where(np.isnan(x), np.nan, x + 0.0))
