"""The number that a row gives a label: a position, a cost or a score. `--values` decides which, the numbers never."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from lrml_weka.data.layouts.rankings import dense_truth
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.numbers import plain_numbers, read_numbers, refuse_mixed_percents, value_words
from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.data.tables.times import duration
from lrml_weka.data.truth import Truth, Values
from lrml_weka.errors import warn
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
_MOST_MARKS = 5
_OTHER_VALUES = "--values costs if the smallest number is best, or --values scores if the largest is"


def ordinal(text: str) -> int | None:
    """Return 2 for `2nd choice`, `Second` or `Rank 2`."""
    if not (match := _ORDINAL.fullmatch(text)):
        return None
    if match["word"]:
        return _WORDS.split().index(match["word"].lower()) + 1
    return int(match["leading"] or match["trailing"])


def read_values(table: Table, columns: Sequence[int], values: str | None, na: Sequence[str] | None) -> Floats:
    """Return a column of numbers for each of `columns`. `na` is what `--na` holds already."""
    plain = {index: plain_numbers(table, index) for index in columns}
    words = {index: _spelled_numbers(table, index, values) for index, numbers in plain.items() if numbers is None}
    if words and values in ("costs", "scores"):
        refuse_mixed_percents(table, columns)
    is_timed = {at: duration(text) is not None for at in columns if words and (text := table.first_text(at))}
    if len(set(is_timed.values())) > 1:
        index = min(is_timed, key=is_timed.__getitem__)
        cause = "is no duration, as other labels' cells are, so its unit is unknown; write all alike"
        raise table.cell_error(table.texts(index).index(table.first_text(index)), index, cause)
    advice = f"; a label's cell holds its {(values or 'positions').removesuffix('s')}, or nothing"
    advice += _advice_on_words(table, words, values, na)
    return np.column_stack(
        [read_numbers(table, at, advice, words[at]) if numbers is None else numbers for at, numbers in plain.items()]
    )


def _spelled_numbers(table: Table, index: int, values: str | None) -> dict[str, float]:
    numbers = value_words(table, index) if values in ("costs", "scores") else {}
    for text in table.coded(index)[0]:
        if text and values in (None, "positions") and (place := ordinal(text)) is not None:
            numbers[text] = place
        elif text and values and (match := _EXPLAINED.fullmatch(text)):
            numbers[text] = int(match[1])
    return numbers


def _advice_on_words(
    table: Table, words: Mapping[int, Mapping[str, float]], values: str | None, na: Sequence[str] | None
) -> str:
    """Return advice for the cells that are no numbers, by what else their columns hold."""
    filled = {at: [text for text in table.coded(at)[0] if text and text not in MISSING] for at in words}
    unread = [text for at, texts in filled.items() for text in texts if text not in words[at]]
    if values in (None, "positions") and any(value_words(table, at) or _is_explained(filled[at]) for at in words):
        return f". Give {_OTHER_VALUES}" + (", as yes or true is" if not any(map(_has_digit, unread)) else "")
    odd = Counter(text for text in unread if not _has_digit(text))
    if odd and not any(_has_digit(text) or text in words[at] for at, texts in filled.items() for text in texts):
        if values is None and max(odd.values()) > 1:
            return ". If the cells name labels, the first column's being best, give --values choices"
        return ""
    if not 0 < len(odd) <= _MOST_MARKS:
        return ""
    return f". {flag('na', na, list(odd))} leaves such a label out, and --unlisted says what that means"


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_explained(texts: Sequence[str]) -> bool:
    return any(map(_EXPLAINED.fullmatch, texts))


def has_words(table: Table, index: int) -> bool:
    """Return whether the column spells its positions out, which leaves no doubt about what they are."""
    return any(text and text not in MISSING and ordinal(text) for text in table.coded(index)[0])


def check_positions(
    table: Table, numbers: Floats, columns: Sequence[int], most: int | None, na: Sequence[str] | None
) -> None:
    """Refuse numbers that are no positions, or larger than `most`. They have a column for each of `columns`."""
    faults = {
        "is not a position: 1 is best, and an unranked label's cell is empty": numbers < 1,
        # Halves are the average ranks of tied labels. Anything finer is a score, whose direction is unknown.
        "is not a position": numbers % 0.5 > 0,
        f"is past the last of {most} labels, so a label's column may be lost": numbers > (most or np.inf),
    }
    is_faulty = np.any(list(faults.values()), axis=0)
    for cause, cells in faults.items():
        if cells.any():
            row, label = np.argwhere(cells)[0]
            way_out, number = f"Give {_OTHER_VALUES}", numbers[row, label]
            # Counting from 0 and writing 0 for "not ranked" can give the very same file.
            if number % 1 == 0 and (numbers[is_faulty] == number).all() and (numbers[~is_faulty] > 1).any():
                mark = f"{number:z.0f}"
                way_out = (
                    f"If {mark} marks a label that was not ranked, give {flag('na', na, [mark])}. "
                    f"If it is a number like the others, give {_OTHER_VALUES}"
                )
            raise table.cell_error(row, columns[label], f"{cause}. {way_out}")


def hold_durations(table: Table, columns: Sequence[int]) -> bool:
    return any(duration(table.first_text(index)) is not None for index in columns)


def truth_of(numbers: Floats, values: str | None, are_durations: bool = False) -> Truth:
    """Return the order that the numbers give. Costs and scores are kept beside it."""
    rows = Preferences.from_positions(-numbers if values == "scores" else numbers)
    kept = Values(numbers, values == "scores", are_durations=are_durations) if values in ("costs", "scores") else None
    are_marks = kept is not None and (kept.mark_one_choice or marks_best_and_worst(numbers, (1, 0, -1)))
    # Labels that were not picked are not tied: nobody was asked about their order.
    ties, listed = None if are_marks else rows.ties, ~np.isnan(numbers)
    return dense_truth(rows.relations, ties, kept, listed if are_marks or (listed.sum(axis=1) == 1).any() else None)


def marks_best_and_worst(numbers: Floats, marks: tuple[int, int, int]) -> bool:
    """Return whether every row has the first and the last of `marks` once, and else only the middle one."""
    filled = numbers[~np.isnan(numbers).all(axis=1)]
    are_once = all(((filled == mark).sum(axis=1) == 1).all() for mark in marks[::2])
    return bool(are_once and np.isin(filled[~np.isnan(filled)], marks).all())


def look_like_positions(numbers: Floats, rows: Preferences) -> bool:
    """Return whether no number is past the last label, and each tie is numbered in one of the usual ways."""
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
        f"{table.path}: the numbers were read as positions, 1 being best, so {table.place(first)} is {order}. "
        f"Give --values positions if that is right, {others}{_OTHER_VALUES}"
    )
