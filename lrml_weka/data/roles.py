"""The columns that the user gives a part: IDs, groups, weights, counts, folds, free text, and those to ignore."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lrml_weka.data.dataset import Ids
from lrml_weka.data.limits import MAX_COUNT
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats, Ints


@dataclass(frozen=True)
class Roles:
    """The columns of the flags of these names."""

    id: Sequence[int]
    #: These four have one column, or none.
    group: Sequence[int]
    weight: Sequence[int]
    folds: Sequence[int]
    count: Sequence[int]
    text: Sequence[int]

    @property
    def columns(self) -> set[int]:
        return {index for columns in vars(self).values() for index in columns}


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    """Return each role's columns, and set them aside in the table, so that no layout takes them for rankings.

    Without `id`, a data frame's named index gives the IDs.
    """
    ids = select(table, options.id or ())
    group, weight, folds = (_one_column(table, flag, getattr(options, flag)) for flag in ("group", "weight", "folds"))
    count = _one_column(table, "count", options.count) or [*table.count_columns]
    ignored = select(table, options.ignore or ())
    bookkeeping = [at for at, column in enumerate(table.columns) if column.is_bookkeeping and column.kind == "unknown"]
    table.aside |= {*ignored, *ids, *group, *weight, *folds, *count, *bookkeeping}
    text = select(table, options.text or ())  # Last, so that a wildcard passes over the others.
    if table.index_columns and not ids:
        named = {*ignored, *group, *weight, *folds, *count, *text}
        named.update(present(table, options.labels or options.pairs or ()))
        ids = [at for at in table.index_columns if at not in named]
    table.aside |= {*text, *ids}
    return Roles(ids, group, weight, folds, count, text)


def carried_columns(table: Table, options: ReadOptions) -> set[int]:
    """Return the columns set aside that are still needed once a long table has one row for each ID."""
    single = [name for name in (options.group, options.weight, options.folds, options.count) if name]
    return {index for patterns in (options.id, single, options.text) for index in select(table, patterns or ())}


def _one_column(table: Table, flag: str, pattern: str | None) -> list[int]:
    found = select(table, [pattern] if pattern else [])
    if len(found) > 1:
        raise table.header_error(f"--{flag} takes one column, but {pattern!r} matches {len(found)}")
    return found


def present(table: Table, patterns: Sequence[str]) -> list[int]:
    """Return the columns of those patterns that the table has."""
    found = []
    for pattern in patterns:
        with suppress(InputError):
            found += select(table, [pattern])
    return found


def names_of(table: Table, columns: Sequence[int]) -> list[str]:
    return [table.columns[index].name for index in columns]


def read_ids(table: Table, columns: Sequence[int]) -> Ids | None:
    """Return the IDs as text, so that `007` stays `007`."""
    texts = {table.columns[at].name: [text or "" for text in table.texts(at)] for at in columns}
    return {name: np.array(cells, dtype=object) for name, cells in texts.items()} or None


def row_codes(table: Table, columns: Sequence[int], if_missing: str) -> list[int]:
    """Return numbers from 0, in order of appearance, that are equal where the rows are equal in these columns."""
    texts = [table.texts(index) for index in columns]
    for index, cells in zip(columns, texts, strict=True):
        # `NA` can be a group: North America, or Namibia.
        if absent := [cells.index(mark) for mark in (None, "?") if mark in cells]:
            raise table.cell_error(min(absent), index, f"is missing; {if_missing}")
    codes: dict[tuple[str | None, ...], int] = {}
    return [codes.setdefault(key, len(codes)) for key in zip(*texts, strict=True)]


def _groups(table: Table, index: int) -> Ints:
    return np.array(row_codes(table, [index], "--group needs one in every row"))


def _weights(table: Table, index: int) -> Floats:
    weights = read_numbers(table, index, "; --weight needs a number in every row")
    for is_wrong, fault in ((np.isnan(weights), "missing"), (weights < 0, "negative")):
        if is_wrong.any():
            cause = f"is {fault}; --weight needs 0 or more in every row, and a row of weight 0 does not count"
            raise table.cell_error(int(is_wrong.argmax()), index, cause)
    if not weights.any():
        cause = f"every weight in column {shown(table.columns[index].name)} is 0, so no row would count"
        raise table.header_error(cause, index)
    return weights


def _counts(table: Table, index: int) -> Ints:
    counts = read_numbers(table, index, "; --count needs a whole number in every row")
    if (is_wrong := ~((counts >= 0) & (counts <= MAX_COUNT) & (counts % 1 == 0))).any():
        cause = f"is no count; --count needs a whole number from 0 to {MAX_COUNT:,} in every row"
        raise table.cell_error(int(is_wrong.argmax()), index, f"{cause}. --weight takes other numbers")
    return counts.astype(np.int64)


def _folds(table: Table, index: int) -> Ints:
    """Return folds numbered in the order of the column's values, which for numbers puts 10 after 9."""
    row_codes(table, [index], "--folds needs one in every row")
    values = np.array(table.texts(index), dtype=object)
    with suppress(InputError):
        values = read_numbers(table, index)
    if values.dtype != object and np.isnan(values).any():
        raise table.cell_error(int(np.isnan(values).argmax()), index, "is missing; --folds needs one in every row")
    return np.unique(values, return_inverse=True)[1]


#: By the name of the flag: the field of `Dataset`, and how its column is read.
FACTS: dict[str, tuple[str, Callable[[Table, int], Floats | Ints]]] = {
    "group": ("groups", _groups),
    "weight": ("weights", _weights),
    "folds": ("folds", _folds),
    "count": ("counts", _counts),
}
