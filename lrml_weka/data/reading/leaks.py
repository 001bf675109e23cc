"""Features that would give a score which new rows cannot reach: IDs, and copies of the ranking."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lrml_weka.data.dataset import Dataset, without_text
from lrml_weka.data.schema import Nominal
from lrml_weka.data.tables.advice import words_of
from lrml_weka.data.tables.table import folded
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats

#: With fewer rows, chance explains too much.
_LEAST_ROWS = 8
_LEAST_TIES = 3
_MOST_ROWS = 200
_AGREEMENT = 0.95
_ID_NAME = re.compile(
    r"(?i:(?:\A|[\W_])(?:id|uid|idx|rowid|rownames?)(?:\Z|[\W_]))"
    r"|(?i:\A(?:index|row|no\.?|nr\.?|#|unnamed: 0)\Z)|[a-z](?:Id|ID)\Z"
)


def likely_ids(data: Dataset) -> list[str]:
    """Return the features whose whole numbers count the rows, or are named as an ID."""
    if len(data) < _LEAST_ROWS:
        return []
    data = without_text(data)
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
    data = without_text(data)
    found = {*_repeating_order(data), *_telling_ties(data)}
    return [feature.name for feature in data.features if feature.name in found]


def _repeating_order(data: Dataset) -> list[str]:
    ranked = np.flatnonzero(data.truth.ordered)
    if len(ranked) < _LEAST_ROWS:
        return []
    sample = data.take(ranked[:: max(len(ranked) // _MOST_ROWS, 1)][: max(10**6 // len(data.labels) ** 2, 25)])
    positions = sample.preferences.positions()
    if _commonest_share(positions) > 0.8:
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
    """Return whether this is one label's position, counted from 0 or 1, or from the other end."""
    labels = positions.shape[1]
    if not np.isin(column[~np.isnan(column)], np.arange(labels + 1)).all() or _commonest_share(column) > 0.8:
        return False
    # With two labels, this is any flag that decides the ranking, and that is a fair feature.
    readings = (column, column + 1, labels - column, labels + 1 - column) if labels > 2 else ()
    return any(((reading[:, None] == positions).mean(axis=0) >= _AGREEMENT).any() for reading in readings)


def _ordered_alike(sample: Dataset, positions: Floats) -> Iterator[int]:
    """Yield numeric columns, side by side or named after the labels, whose sizes rank as the labels do."""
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
    """Return whether each label has a column that takes its position, in whichever order the columns stand."""
    found = np.nan_to_num(Preferences.from_positions(numbers).positions())
    return bool(((found[:, :, None] == np.nan_to_num(positions)[:, None, :]).mean(axis=0).max(axis=0) >= share).all())


def _naming_labels(sample: Dataset, positions: Floats) -> Iterator[int]:
    """Yield text columns that name the labels of some positions, such as the first choice or the whole order."""
    numbers = _names_of_labels(sample.labels)
    for at, (feature, column) in enumerate(zip(sample.features, sample.x.T, strict=True)):
        if not isinstance(feature, Nominal) or _commonest_share(column) > 0.8:
            continue
        named = [[] if np.isnan(code) else _labels_in(feature.values[int(code)], numbers) for code in column]
        places = [row[labels].tolist() for row, labels in zip(positions, named, strict=True) if labels]
        fitting = [row[0] for row in places if row == sorted(row)]
        # A winner from outside the labels, such as a small party, says nothing against the other rows.
        if 2 * len(fitting) > len(sample) and max(map(fitting.count, fitting)) >= _AGREEMENT * len(places):
            yield at


def _names_of_labels(labels: Sequence[str]) -> dict[str, int]:
    """Return each label's place by its names: in any case, and without what all share, as `Red` for `red_votes`."""
    words = [words_of(label) for label in labels]
    shared = set(words[0]).intersection(*words)
    short = {" ".join(word for word in own if word not in shared): at for at, own in enumerate(words)}
    return {name: at for name, at in short.items() if not name.isdigit()} | {
        folded(label): at for at, label in enumerate(labels)
    }


def _labels_in(text: str, numbers: Mapping[str, int]) -> list[int]:
    """Return the labels named by a whole text, the members of a list, or a phrase such as `Red gain from Blue`."""
    for parts in ([text], re.split("[>≻=;,]", text), re.split(r"[\W_]+", text)):
        if found := [numbers[name] for name in map(folded, parts) if name and name in numbers]:
            return found
    return []


def _telling_ties(data: Dataset) -> list[str]:
    """Return columns that say which comparisons of a log were tied, such as `winner_tie`."""
    is_tied = data.truth.tied > 0
    if not data.truth.is_log or min(is_tied.sum(), (~is_tied).sum()) < _LEAST_TIES:
        return []
    return [
        feature.name
        for feature, column in zip(data.features, data.x.T, strict=True)
        if np.array_equal(column == column[is_tied.argmax()], is_tied) and np.ptp(column[~is_tied]) == 0
    ]
