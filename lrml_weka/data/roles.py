"""The columns that the user gives a part: IDs, groups, weights, folds, free text, and those to ignore."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from lrml_weka.data.dataset import Ids
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table
from lrml_weka.errors import InputError


@dataclass(frozen=True)
class Roles:
    """The columns of the flags of these names."""

    id: Sequence[int]
    #: These three have one column, or none.
    group: Sequence[int]
    weight: Sequence[int]
    folds: Sequence[int]
    text: Sequence[int]

    @property
    def columns(self) -> set[int]:
        return {index for columns in vars(self).values() for index in columns}


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    """Also sets these columns aside in the table, so that no layout takes them for rankings.

    Without `id`, a data frame's named index gives the IDs.
    """
    ids = select(table, options.id or ())
    group, weight, folds = (_one_column(table, flag, getattr(options, flag)) for flag in ("group", "weight", "folds"))
    ignored = select(table, options.ignore or ())
    bookkeeping = [at for at, column in enumerate(table.columns) if column.is_bookkeeping and column.kind == "unknown"]
    table.aside |= {*ignored, *ids, *group, *weight, *folds, *bookkeeping}
    text = select(table, options.text or ())  # Last, so that a wildcard passes over the others.
    if table.index_columns and not ids:
        named = {*ignored, *group, *weight, *folds, *text, *present(table, options.labels or options.pairs or ())}
        ids = [at for at in table.index_columns if at not in named]
    table.aside |= {*text, *ids}
    return Roles(ids, group, weight, folds, text)


def carried_columns(table: Table, options: ReadOptions) -> set[int]:
    """The columns set aside that are still needed once a long table has one row for each ID."""
    single = [name for name in (options.group, options.weight, options.folds) if name]
    return {index for patterns in (options.id, single, options.text) for index in select(table, patterns or ())}


def _one_column(table: Table, flag: str, pattern: str | None) -> list[int]:
    found = select(table, [pattern] if pattern else [])
    if len(found) > 1:
        raise table.header_error(f"--{flag} takes one column, but {pattern!r} matches {len(found)}")
    return found


def present(table: Table, patterns: Sequence[str]) -> list[int]:
    """The columns of those patterns that the table has."""
    found = []
    for pattern in patterns:
        with suppress(InputError):
            found += select(table, [pattern])
    return found


def names_of(table: Table, columns: Sequence[int]) -> list[str]:
    return [table.columns[index].name for index in columns]


def read_ids(table: Table, columns: Sequence[int]) -> Ids | None:
    """As text, so that `007` stays `007`."""
    texts = {table.columns[at].name: [text or "" for text in table.texts(at)] for at in columns}
    return {name: np.array(cells, dtype=object) for name, cells in texts.items()} or None


def row_codes(table: Table, columns: Sequence[int], if_missing: str) -> list[int]:
    """Numbers from 0, in order of appearance, that are equal where the rows are equal in these columns."""
    texts = [table.texts(index) for index in columns]
    for index, cells in zip(columns, texts, strict=True):
        # `NA` can be a group: North America, or Namibia.
        if absent := [cells.index(mark) for mark in (None, "?") if mark in cells]:
            raise table.cell_error(min(absent), index, f"is missing; {if_missing}")
    codes: dict[tuple[str | None, ...], int] = {}
    return [codes.setdefault(key, len(codes)) for key in zip(*texts, strict=True)]
