"""The number that a row gives a label: a position, a cost or a score. `--values` decides which, the numbers never."""

import re

import numpy as np

from lrml_weka.data.layouts.rankings import dense_truth
from lrml_weka.data.notes import warn
from lrml_weka.data.tables.numbers import plain_numbers, read_numbers
from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.data.truth import Truth, Values
from lrml_weka.orders.notation import format_order
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats

_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINAL = re.compile(
    r"(?P<leading>[0-9]{1,3})(?:st|nd|rd|th|[ºª]|e|er|ème|\.(?=\s))(?:\s[^0-9]*+)?"
    r"|(?:rank|choice|place|position|preference|priority|no\.?|#)\s*+#?(?P<trailing>[0-9]{1,3})(?:\s[^0-9]*+)?"
    rf"|(?P<word>{_WORDS.replace(' ', '|')})(?:\s[^0-9]*+)?",
    re.IGNORECASE | re.ASCII,
)
#: `5 - agree` and `1 (best)`, which only `--values` can tell apart.
_EXPLAINED = re.compile(r"([0-9]{1,3})\s*+[-–=:(]\s*+[^\W\d][^0-9]*+")
_OTHER_VALUES = "--values costs if the smallest number is best, or --values scores if the largest is"


def ordinal(text: str) -> int | None:
    """2 for `2nd choice`, `Second` or `Rank 2`."""
    if not (match := _ORDINAL.fullmatch(text)):
        return None
    if match["word"]:
        return _WORDS.split().index(match["word"].lower()) + 1
    return int(match["leading"] or match["trailing"])


def read_values(table: Table, index: int, values: str | None) -> Floats:
    if (plain := plain_numbers(table, index)) is not None:
        return plain
    numbers: dict[str, float] = {}
    for text in set(table.texts(index)):
        if text and values in (None, "positions") and (place := ordinal(text)) is not None:
            numbers[text] = place
        elif text and values and (match := _EXPLAINED.fullmatch(text)):
            numbers[text] = int(match[1])
    advice = f"; a label's cell holds its {(values or 'positions').removesuffix('s')}, or nothing"
    if values is None:
        advice += ". If the cells name labels, give --values choices"
    return read_numbers(table, index, advice, numbers)


def has_words(table: Table, index: int) -> bool:
    """Whether the column spells its positions out, which leaves no doubt about what they are."""
    return any(text and text not in MISSING and ordinal(text) for text in set(table.texts(index)))


def check_positions(table: Table, numbers: Floats, columns: list[int], most: int | None) -> None:
    """`numbers` has a column for each of `columns`. With `most`, no position may be larger."""
    faults = {
        f"is not a position: 1 is best, and an unranked label's cell is empty. Give {_OTHER_VALUES}": numbers < 1,
        # Halves are the average ranks of tied labels. Anything finer is a score, whose direction is unknown.
        f"is not a position. Give {_OTHER_VALUES}": numbers % 0.5 > 0,
        f"is past the last of {most} labels. If no label column is lost, give {_OTHER_VALUES}": numbers
        > (most or np.inf),
    }
    for cause, is_faulty in faults.items():
        if is_faulty.any():
            row, label = np.argwhere(is_faulty)[0]
            raise table.cell_error(row, columns[label], cause)


def preferences_of(numbers: Floats, values: str | None) -> Preferences:
    return Preferences.from_positions(-numbers if values == "scores" else numbers)


def truth_of(numbers: Floats, values: str | None) -> Truth:
    """Costs and scores are kept beside the order that they give."""
    rows = preferences_of(numbers, values)
    kept = Values(numbers, are_scores=values == "scores") if values in ("costs", "scores") else None
    return dense_truth(rows.relations, rows.ties, kept)


def look_like_positions(numbers: Floats, rows: Preferences) -> bool:
    """Whether no number is past the last label, and each tie is numbered in one of the usual ways."""
    if (numbers > numbers.shape[1]).any():
        return False
    tied = np.flatnonzero(rows.ties.any(axis=(1, 2)))
    ordered = np.sort(numbers[tied], axis=1)
    is_new = np.diff(ordered, axis=1, prepend=0) != 0
    lowest = np.maximum.accumulate(np.where(is_new, np.arange(1, numbers.shape[1] + 1), 0), axis=1)
    sharing = np.take_along_axis(rows.ties[tied].sum(axis=2), np.argsort(numbers[tied], axis=1), axis=1)
    ways = (is_new.cumsum(axis=1), lowest, lowest + sharing / 2)
    return bool(np.any([((ordered == way) | np.isnan(ordered)).all(axis=1) for way in ways], axis=0).all())


def say_how_read(table: Table, rows: Preferences, labels: tuple[str, ...], others: str = "") -> None:
    first = int(rows.known.any(axis=(1, 2)).argmax())
    order = format_order(rows.relations[first], labels, ties=rows.ties[first])
    warn(
        f"{table.path}: the numbers were read as positions, 1 being best, so line {table.line(first)} is {order}. "
        f"Give --values positions if that is right, {others}{_OTHER_VALUES}"
    )
