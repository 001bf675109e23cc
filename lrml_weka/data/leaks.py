"""Features that would give a score which new rows cannot reach: IDs, and copies of the ranking."""

import re
from collections.abc import Iterator

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.tables.table import folded
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats

#: With fewer rows, chance explains too much.
_LEAST_ROWS = 8
_MOST_ROWS = 200
_AGREEMENT = 0.95
_ID_NAME = re.compile(
    r"(?i:(?:\A|[\W_])(?:id|uid|idx|rowid|rownames?)(?:\Z|[\W_]))"
    r"|(?i:\A(?:index|row|no\.?|nr\.?|#|unnamed: 0)\Z)|[a-z](?:Id|ID)\Z"
)


def likely_ids(data: Dataset) -> list[str]:
    """Whole numbers that count the rows, or that are named as an ID."""
    if len(data) < _LEAST_ROWS:
        return []
    return [
        feature.name
        for feature, column in zip(data.features, data.x.T, strict=True)
        if feature.values is None and (column == column.round()).all() and _is_id(feature.name, column)
    ]


def _is_id(name: str, column: Floats) -> bool:
    distinct = len(np.unique(column))
    if _ID_NAME.search(name):
        return distinct >= _LEAST_ROWS
    is_sorted = bool((column[1:] > column[:-1]).all())
    return distinct == len(column) and column.max() - column.min() < len(column) * (1.25 if is_sorted else 1)


def copies_of_ranking(data: Dataset) -> list[str]:
    ranked = np.flatnonzero(data.relations.any(axis=(1, 2)))
    sample = data.take(ranked[:: max(len(ranked) // _MOST_ROWS, 1)][: max(10**6 // len(data.labels) ** 2, 25)])
    positions = sample.preferences.positions()
    if len(sample) < _LEAST_ROWS or _commonest_share(positions) > 0.8:
        return []
    found = {*_ordered_alike(sample, positions), *_naming_labels(sample, positions)}
    found.update(
        at
        for at, column in enumerate(sample.x.T)
        if sample.features[at].values is None and _is_position(column, positions)
    )
    return [data.features[at].name for at in sorted(found)]


def _commonest_share(rows: Floats) -> float:
    return int(np.unique(np.nan_to_num(rows), axis=0, return_counts=True)[1].max()) / len(rows)


def _is_position(column: Floats, positions: Floats) -> bool:
    """Whether this is one label's position, counted from 0 or 1, or from the other end."""
    labels = positions.shape[1]
    if not np.isin(column[~np.isnan(column)], np.arange(labels + 1)).all() or _commonest_share(column) > 0.8:
        return False
    # With two labels, this is any flag that decides the ranking, and that is a fair feature.
    readings = (column, column + 1, labels - column, labels + 1 - column) if labels > 2 else ()
    return any(((reading[:, None] == positions).mean(axis=0) >= _AGREEMENT).any() for reading in readings)


def _ordered_alike(sample: Dataset, positions: Floats) -> Iterator[int]:
    """As many numeric columns as labels, side by side or named after them, whose sizes rank as the labels do."""
    labels = len(sample.labels)
    numeric = {folded(feature.name): at for at, feature in enumerate(sample.features) if feature.values is None}
    places = list(numeric.values())
    candidates = [places[start : start + labels] for start in range(len(places) - labels + 1)]
    named = [
        [at for name, at in numeric.items() if folded(label) in re.split(r"[\W_]+", name)] for label in sample.labels
    ]
    candidates += [list(columns) for columns in zip(*named, strict=False)]
    choices = np.argsort(positions, axis=1).astype(np.float64) + 1
    for columns in candidates:
        x = sample.x[:, columns]
        for numbers, truth in ((x, positions), (-x, positions), (x, choices)):
            # The first rows alone rule most candidates out.
            if _agree(numbers[:4], truth[:4], 0.75) and _agree(numbers, truth, _AGREEMENT):
                yield from columns


def _agree(numbers: Floats, positions: Floats, share: float) -> bool:
    """Whether each label has a column that takes its position, in whichever order the columns stand."""
    found = np.nan_to_num(Preferences.from_positions(numbers).positions())
    return bool(((found[:, :, None] == np.nan_to_num(positions)[:, None, :]).mean(axis=0).max(axis=0) >= share).all())


def _naming_labels(sample: Dataset, positions: Floats) -> Iterator[int]:
    """Text columns that name the labels of some positions, such as the first choice or the whole order again."""
    numbers = {label: at for at, label in enumerate(sample.labels)}
    for at, (feature, column) in enumerate(zip(sample.features, sample.x.T, strict=True)):
        if feature.values is None or _commonest_share(column) > 0.8:
            continue
        texts = ["" if np.isnan(code) else feature.values[int(code)] for code in column]
        parts = [[text] if text in numbers else [part.strip() for part in re.split("[>≻=;,]", text)] for text in texts]
        places = [
            [row[numbers[name]] for name in names if name in numbers]
            for row, names in zip(positions, parts, strict=True)
        ]
        fitting = [row[0] for row in places if row and row == sorted(row)]
        if fitting and max(map(fitting.count, fitting)) >= _AGREEMENT * len(sample):
            yield at
