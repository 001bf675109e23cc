"""Rows that have the same features, where nothing says whether they are one case or several."""

import re
from collections.abc import Hashable, Iterable

import numpy as np

from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.data.schema import Numeric
from lrml_weka.orders.types import Ints

#: Real tables have a few equal rows by chance. It takes more than this share, and this number, to be a pattern.
_CHANCE_SHARE, _CHANCE_ROWS = 0.1, 5
_COUNT_NAME = re.compile(r"n|counts?|freq(?:uency)?|voters|votes|ballots|wins", re.IGNORECASE)
_MOST_COUNTED_ROWS = 20_000


def unnamed_cases(data: Dataset) -> Ints | None:
    """Equal for rows with the same features. None if no two are, or if IDs, groups or counts say what they are."""
    if data.ids or data.groups is not None or data.counts is not None or not data.features:
        return None
    numbers: dict[Hashable, int] = {}
    cases = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(data)], np.int64)
    return cases if len(numbers) < len(cases) else None


def repeats_warning(data: Dataset) -> str | None:
    """What to tell someone whose rows repeat so often that scores and guarantees would flatter."""
    if data.is_published or (cases := unnamed_cases(data)) is None:
        return None
    if (copies := len(data) - int(cases.max()) - 1) <= max(_CHANCE_ROWS, _CHANCE_SHARE * len(data)):
        return None
    return (
        f"{copies:,} of the {len(data):,} rows of {data.name} have the same features as an earlier row. If they "
        "repeat a case, a model is tested on cases that it has seen, and will do worse on new ones: name each row's "
        "case with groups (--group COLUMN). If each row is a person or case of its own, say so with a column that "
        "numbers the rows (--id COLUMN, or groups=range(len(X)))"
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
    return name if len(set(zip(_keys(data), rankings, strict=True))) == len(data) else None


def _keys(data: Dataset) -> Iterable[Hashable]:
    if data.x.dtype == object:
        return (tuple(cell if cell == cell else None for cell in row) for row in data.x)
    # Every kind of NaN, and of zero, gets the same bytes.
    return (row.tobytes() for row in np.where(np.isnan(data.x), np.nan, data.x + 0.0))
