"""A data frame as a table. It reads as the CSV file of it would, except that categories stay categories."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import MAXYEAR
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lrml_weka.data.tables import surveys
from lrml_weka.data.tables.grid import grid_table
from lrml_weka.data.tables.header import Header
from lrml_weka.data.tables.headings import names_rankings, parse_heading
from lrml_weka.data.tables.series import SeriesStorage, as_pandas, columns_of, kind_of, texts_of, workable
from lrml_weka.data.tables.spelling import clean
from lrml_weka.data.tables.table import Column, Record, Table
from lrml_weka.data.tables.text import located, well_formed
from lrml_weka.data.tables.typed import text_of
from lrml_weka.errors import InputError

#: What messages call a frame, in the place of a file's name.
FRAME = Path("data frame")
#: pandas's name for a column that had no heading.
_UNNAMED = re.compile(r"Unnamed: [0-9]++(?:_level_[0-9]++)?")
_CELLS_AT_ONCE = 200_000


def open_frame(frame: Any, no_header: bool = False, row_names: str = "", path: Path = FRAME) -> Table:
    """Return a frame as a table.

    A named index gives the first columns. Another index is dropped, unless `row_names` names it.
    """
    frame = as_pandas(frame)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"data must be a path, a catalogue name or a data frame, not {type(frame).__name__}")
    if 0 in frame.shape:
        raise InputError.at(path, None, f"has no {'columns' if len(frame) else 'rows'}")
    is_unnamed = frame.index.names == [None] and not isinstance(frame.index, pd.RangeIndex)
    if row_names and is_unnamed and _heading(frame.columns[0]):
        frame = frame.rename_axis(row_names)
    levels = [at for at, name in enumerate(frame.index.names) if name is not None and name not in list(frame.columns)]
    series = [workable(frame.index.get_level_values(at).to_series()) for at in levels] + columns_of(frame)
    height = frame.columns.nlevels
    names = [(frame.index.names[at], *[""] * (height - 1)) for at in levels]
    names += [name if height > 1 else (name,) for name in frame.columns]
    head = [(0, [_heading(name[level]) for name in names]) for level in range(height)]
    with located(path):
        _refuse_far_dates(series)
        header = _header(head, list(itertools.islice(_records(series, step=3), 3)), series, no_header)
    header = replace(header, durations={at for at, column in enumerate(series) if kind_of(column) == "duration"})
    records = itertools.chain(header.sample[: 0 if no_header else height], _records(series))
    rows = len(frame) + (0 if no_header else height)
    table = grid_table(path, header, records, rows, where=_row_namer(frame.index), row_names=row_names)
    indexes = [_heading(name) for name in frame.index.names if name is not None]
    found = [at for at, column in enumerate(table.columns) if column.name in indexes]
    table.index_columns = tuple(range(len(levels)) if no_header else found)
    if any(column.dtype.kind == "O" for column in series):
        table.separator = ","  # Numbers that are still text can have decimal commas.
    is_numeric = all(column.dtype.kind in "iuf" for column in series) and len(series) == len(table.columns)
    if is_numeric and not np.all([column.isna() for column in series], axis=0).any():
        # Such a frame has no blank row and no header among its rows, so they need not be gone through.
        return table.holding(SeriesStorage(range(1, len(frame) + 1), series))
    return table


def table_as_it_stands(frame: Any, name: str) -> Table:
    """Return a pandas frame as a table in which every row counts, and cells keep their spaces."""
    series, lines = columns_of(frame), range(1, len(frame) + 1)
    columns = [Column(str(heading)) for heading in frame.columns]
    where = _row_namer(frame.index)
    table = Table(Path(name), columns, [0] * len(columns), iter(()), len(frame), str, is_callers_own=True, where=where)
    return table.holding(SeriesStorage(lines, series))


def _refuse_far_dates(series: Sequence[Any]) -> None:
    """Refuse a year of five digits, whose text would pass for a category."""
    for column in series:
        if column.dtype.kind == "M" and (last := pd.to_datetime(column, utc=True).max()).year > MAXYEAR:
            raise InputError(f"the date {last} in column {column.name!r} lies after the year {MAXYEAR}")


def _header(head: list[Record], top: list[Record], series: Sequence[Any], no_header: bool) -> Header:
    rows = [cells for _, cells in head + top]
    if not top:
        raise InputError("every cell is empty")
    if no_header:
        columns = [_typed(Column(f"A{at + 1}"), column) for at, column in enumerate(series)]
        return Header(top, 0, 0, True, columns, "none")
    # `read_csv` leaves the lower rows of a survey's header among the data.
    if (survey := surveys.survey_header(rows[:3])) and survey.height >= len(head):
        return Header(head + top, 0, survey.height, True, survey.columns, survey.name)
    headings = [
        surveys.ITEM_MARK.join(filter(None, map(clean, parts))) for parts in zip(*rows[: len(head)], strict=True)
    ]
    places = [
        _typed(parse_heading(heading or f"Unnamed: {at}"), column) if heading or (at and column.count()) else None
        for at, (heading, column) in enumerate(zip(headings, series, strict=True))
    ]
    if not any(places):
        raise InputError("no column has a name")
    return Header(head + top, 0, len(head), True, places)


def _heading(name: object) -> str:
    text = well_formed(text_of(name))
    return "" if _UNNAMED.fullmatch(text) else text


def _typed(column: Column, cells: Any) -> Column:
    """Return the column as nominal if its cells are categories and its heading declares nothing else."""
    if column.kind != "unknown" or names_rankings(column):
        return column
    if isinstance(cells.dtype, pd.CategoricalDtype):
        values = dict.fromkeys(filter(None, map(clean, texts_of(cells.cat.categories.to_series()))))
        return replace(column, kind="nominal", values=tuple(values)) if values else column
    return column


def _records(series: Sequence[Any], step: int = 0) -> Iterator[Record]:
    """Yield the rows that are not blank."""
    step = step or max(_CELLS_AT_ONCE // len(series), 256)
    for start in range(0, len(series[0]), step):
        columns = [texts_of(column.iloc[start : start + step]) for column in series]
        for line, cells in enumerate(zip(*columns, strict=True), start=start + 1):
            if any(map(str.strip, cells)):
                yield line, list(cells)


def _row_namer(index: Any) -> Callable[[int], str]:
    def where(line: int) -> str:
        label = text_of(index[line - 1])
        return f"row {line - 1}" if label == str(line - 1) else f"row {line - 1} (index {label[:60]!r})"

    return where
