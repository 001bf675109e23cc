"""Find each row's partner, by its ID, in a second table of features."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from lrml_weka.data.catalogue.sources import table_file
from lrml_weka.data.options import DEFAULTS, Frame, ReadOptions, is_named
from lrml_weka.data.roles import names_of, present
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted, shown
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.types import Ints

#: The name given to a first column that has none, where it holds the IDs.
ROW_NAME = "row name"
_NAMED_IDS = 5


def open_source(
    source: str | Path | Frame, expected: Collection[str], options: ReadOptions = DEFAULTS, row_names: bool = False
) -> Table:
    first = ROW_NAME if row_names else ""
    if is_named(source):
        return open_table(table_file(Path(source)), expected, options.no_header, options.sheet, row_names=first)
    if options.sheet is not None:
        raise InputError("a data frame is no workbook, so it takes no sheet")
    from lrml_weka.data.tables.frame import open_frame  # Commands that read text files do without pandas.

    return open_frame(source, options.no_header, row_names=first)


def key_of(table: Table, ids: Sequence[str] | None) -> list[int]:
    if table.is_headerless:
        raise table.header_error("--features tells the columns of two files apart by name, so it takes no --no-header")
    return select(table, ids) if ids else [*table.index_columns] or [0]


def open_features(source: Path | Frame, main: Table, ids: Sequence[int]) -> tuple[Table, list[int]]:
    """Return the table and its ID columns: those named as the main table's, or else its first."""
    names = names_of(main, ids)
    table = open_source(source, names, row_names=True)
    key = table.find(names) if len(names) > 1 else present(table, names) or [0]
    if table.columns[0].name == ROW_NAME:
        table.aside.add(0)
    if (own := table.columns[key[0]].name) != names[0] and ROW_NAME not in (own, names[0]):
        warn(f"{table.path}: has no column {shown(names[0])}, so its IDs are taken from {shown(own)}")
    if (partners(main, ids, table, key) < 0).all():
        cause = (
            f"none of its IDs in {quoted(names_of(table, key))} ({_some(_keys(table, key))}) is among those in "
            f"{quoted(names)} of {main.path} ({_some(_keys(main, ids))}); --id names the columns that both have"
        )
        raise table.header_error(cause, key[0])
    return table, key


def partners(main: Table, ids: Sequence[int], features: Table, key: Sequence[int]) -> Ints:
    """Return for each row of `main` its row in `features`, or -1."""
    rows: dict[tuple[str, ...], int] = {}
    for row, texts in enumerate(_keys(features, key)):
        if not any(texts):
            raise features.cell_error(row, key[0], "is missing; --features needs an ID in every row")
        if (first := rows.setdefault(texts, row)) != row:
            cause = f"is also the ID on {features.place(first)}; --features needs one row for each ID"
            raise features.cell_error(row, key[0], f"{cause}, and --id can name several columns")
    return np.array([rows.get(texts, -1) for texts in _keys(main, ids)], np.int64)


def name_the_unpaired(main: Table, ids: Sequence[int], features: Table, key: Sequence[int], rows: Ints) -> None:
    if (lacking := np.flatnonzero(rows < 0)).size:
        which = _some(_keys(main.take(lacking), ids))
        warn(f"{main.path}: left out {_count(lacking)} whose ID is not in {features.path}: {which}")
    if (unused := np.setdiff1d(np.arange(features.rows), rows)).size:
        which = _some(_keys(features.take(unused), key))
        warn(f"{features.path}: left out {_count(unused)} whose ID is not in {main.path}: {which}")


def _keys(table: Table, columns: Sequence[int]) -> list[tuple[str, ...]]:
    return list(zip(*([text or "" for text in table.texts(index)] for index in columns), strict=True))


def _some(keys: Sequence[tuple[str, ...]]) -> str:
    return quoted([", ".join(key) for key in dict.fromkeys(keys)], _NAMED_IDS)


def _count(rows: Ints) -> str:
    return f"{len(rows):,} {'row' if len(rows) == 1 else 'rows'}"
