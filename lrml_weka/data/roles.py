"""The columns that are neither features nor rankings: IDs, groups, and those to ignore."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrml_weka.data.dataset import Ids
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table


@dataclass(frozen=True)
class Roles:
    ids: Sequence[int]
    #: One column, or none.
    group: Sequence[int]


def assign_roles(table: Table, options: ReadOptions) -> Roles:
    """Also sets these columns aside in the table."""
    ids, group = select(table, options.id or ()), select(table, [options.group] if options.group else [])
    if len(group) > 1:
        raise table.header_error(f"--group takes one column, but {options.group!r} matches {len(group)}")
    bookkeeping = [at for at, column in enumerate(table.columns) if column.is_bookkeeping and column.kind == "unknown"]
    table.aside |= {*select(table, options.ignore or ()), *ids, *group, *bookkeeping}
    return Roles(ids, group)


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
