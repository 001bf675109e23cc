"""Columns of text cells that remember their lines: what the readers of all files and of data frames produce."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.tables.blocks import Blocks, Record, Storage
from lrml_weka.data.tables.spelling import folded, quoted, shown, tidy
from lrml_weka.data.tables.text import located
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats, Ints

__all__ = ["MISSING", "TOTALS", "Column", "Kind", "Record", "Table", "folded", "quoted", "ragged", "shown", "tidy"]

#: "unknown" is a CSV column, whose cells decide, and "text" is ARFF's string.
#: "position" is one label's column, "order" a whole ranking.
Kind = Literal["unknown", "numeric", "nominal", "text", "date", "position", "order"]

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"})
TOTALS = frozenset({"total", "total:", "totals", "grand total", "sum", "summe", "gesamt"})
TOTALS |= {"average", "average:", "averages", "avg", "mean", "median", "mittelwert", "durchschnitt", "moyenne"}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = "unknown"
    #: The declared values of a nominal column, or the declared labels of an order column.
    values: tuple[str, ...] | None = None
    date_format: str = ""
    #: The question that a survey asked.
    caption: str = ""
    #: Whether a survey tool filled the column, rather than the respondents.
    is_bookkeeping: bool = False


@dataclass(eq=False)
class Table:
    """Named columns of cells. Rows are parsed on first use, so that a file past a limit is refused on its header."""

    path: Path
    columns: Sequence[Column]
    #: The line that names each column, or 0 where none does.
    column_lines: Sequence[int]
    records: Iterator[Record]
    #: Lines of data. It is more than the rows only where a cell spans lines.
    expected_rows: int
    #: Takes quotes and spaces off a cell; None where the format's own syntax says that it is missing.
    clean: Callable[[str], str | None]
    #: ARFF's relation name; None in a CSV file.
    relation: str | None = None
    #: The separator of a file whose numbers could have decimal commas, until `settle_decimal_mark` has looked.
    separator: str | None = None
    decimal_mark: str = "."
    #: How the file was understood, for the user to check.
    notes: dict[str, str] = field(default_factory=dict)
    #: Whether the columns were given names, because the file has no header.
    is_headerless: bool = False
    #: In such a file, how many columns at the end were dropped because they start empty.
    empty_columns: int = 0
    #: The columns that are neither features nor, unless named so, rankings.
    aside: set[int] = field(default_factory=set)
    #: Further files that were read with this one.
    companions: list[Path] = field(default_factory=list)
    #: The columns that were a data frame's named index.
    index_columns: tuple[int, ...] = ()
    #: The column that the format itself makes a count of rows.
    count_columns: tuple[int, ...] = ()
    #: Why the headings may stand above the wrong columns, with the way out.
    doubt: str = ""
    #: Whether this is a Python caller's `X`, which is in memory already.
    is_callers_own: bool = False
    #: What a message calls a line.
    where: Callable[[int], str] = "line {}".format

    def __post_init__(self) -> None:
        # A label may share its name with a feature: their headings differ.
        counts: Counter[tuple[str, bool]] = Counter()
        for index, column in enumerate(self.columns):
            key = (column.name, column.kind == "position")
            counts[key] += 1
            if counts[key] > 1:
                raise self.header_error(f"duplicate column name {column.name!r}", index)
        if not self.expected_rows:
            raise self.header_error("there are no rows below the header", -1)
        if not self.is_callers_own:
            with located(self.path):
                limits.check_table_size(self.expected_rows, len(self.columns))

    @cached_property
    def _storage(self) -> Storage:
        blocks = Blocks.of(self.records)
        if not blocks.lines:
            raise self.header_error("there are no rows below the header", -1)
        return blocks

    @property
    def rows(self) -> int:
        return len(self._storage.lines)

    def cells(self, index: int) -> list[str]:
        """Return a column as it stands in the file."""
        return list(self._storage.column(index))

    def texts(self, index: int) -> list[str | None]:
        """Return a column's cleaned cells, in which `NA` and the like are still text."""
        texts, codes = self.coded(index)
        return list(np.array(texts, dtype=object)[codes])

    def coded(self, index: int) -> tuple[list[str | None], Ints]:
        """Return a column's distinct `texts` in order of appearance, and each row's place among them."""
        cells, codes = self._storage.coded(index)
        texts: dict[str | None, int] = {}
        cleaned = (None if cell is None else self.clean(cell) for cell in cells)
        places = np.array([texts.setdefault(text, len(texts)) for text in cleaned], np.int64)
        return list(texts), places[codes]

    def typed_numbers(self, index: int) -> Floats | None:
        """Return a data frame's column of numbers, truth values or times, without the way through text."""
        return self._storage.numbers(index)

    def as_stored(self, index: int, number: float) -> float:
        """Return a number as this column would hold it. A data frame's float32 holds -9.9 as -9.8999996."""
        return self._storage.as_stored(index, number)

    def first_text(self, index: int) -> str:
        """Return the first of a column's `texts` that is not missing, or an empty one."""
        return next((text for text in map(self.clean, self._storage.column(index)) if text and text not in MISSING), "")

    def rewrite(self, index: int, changes: Mapping[str, str]) -> None:
        """Replace some of a column's `cells`."""
        self._storage.rewrite(index, changes)

    def merged(self, codes: Sequence[int], columns: Collection[int], on_conflict: str | None) -> "Table":
        """Return a table with one row for each code, which holds the first filled cell of each given column.

        Codes count from 0 in order of appearance. With `on_conflict`, cells that differ within a code are refused, and
        it ends the message.
        """
        firsts = np.unique(codes, return_index=True)[1]
        cells = np.full((len(firsts), len(self.columns)), "", dtype=np.dtypes.StringDType())
        for index in columns:
            texts, chosen = self.texts(index), firsts.tolist()
            for row, (code, text) in enumerate(zip(codes, texts, strict=True)):
                if text is not None and text != (first := texts[chosen[code]]):
                    if first is None or first in MISSING:
                        chosen[code] = row
                    elif on_conflict and text not in MISSING:
                        raise self.cell_error(row, index, f"differs from {self.place(chosen[code])}{on_conflict}")
            column = self.cells(index)
            cells[:, index] = [column[row] for row in chosen]
        return self.holding(Blocks([self.line(row) for row in firsts], [cells]))

    def take(self, rows: Sequence[int] | Ints) -> "Table":
        return self.holding(self._storage.take(rows))

    def holding(self, storage: Storage) -> "Table":
        table = replace(self, expected_rows=len(storage.lines))
        table._storage = storage
        return table

    def line(self, row: int) -> int:
        return self._storage.lines[row]

    def place(self, row: int) -> str:
        """Return what a message calls a row: `line 5` in a file, `row 3` in a data frame."""
        return self.where(self.line(row))

    def find(self, names: Sequence[str], reserved: Collection[str] = (), label: bool = False) -> list[int]:
        """Return the column of each name: the exact one, else the only one that differs in case or spaces."""
        exact: dict[str, int] = {}
        loose: dict[str, list[int]] = {}
        taken = {*names, *reserved}
        for index, column in enumerate(self.columns):
            if column.name not in exact or (column.kind == "position") == label:
                exact[column.name] = index
            if column.name not in taken:
                loose.setdefault(folded(column.name), []).append(index)
        for name in names:
            if name not in exact and len(loose.get(folded(name), ())) == 1:
                exact[name] = loose.pop(folded(name))[0]
        if absent := [name for name in names if name not in exact]:
            present = quoted([column.name for column in self.columns])
            raise self.header_error(f"no column is named {quoted(absent)}; the columns are {present}")
        return [exact[name] for name in names]

    def refuse_totals_row(self) -> None:
        """Refuse a spreadsheet's closing row of sums, which would pass for one more instance."""
        for index in sorted({0, *self.aside}):
            if self.columns[index].kind == "unknown" and folded(self._storage.last(index)) in TOTALS:
                *others, last = self.texts(index)
                if last not in others:
                    way_out = f"remove the row, or head the column '{self.columns[index].name}:nominal'"
                    raise self.cell_error(self.rows - 1, index, f"starts a row of totals; {way_out}")

    def check_size(self, labels: int, rows: int | None = None) -> None:
        with located(self.path):
            limits.check_size(rows or self.expected_rows, labels)

    def header_error(self, cause: str, index: int = 0) -> InputError:
        return InputError.at(self.path, self.column_lines[index] or None, cause)

    def row_error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.place(row)}: {cause}")

    def cell_error(self, row: int, index: int, cause: str) -> InputError:
        """Return an error whose `cause` continues the sentence "'cell' in column 'name' ..."."""
        cell = shown(self.clean(self.cells(index)[row]) or "")
        return self.row_error(row, f"{cell} in column {shown(self.columns[index].name)} {cause}")


def ragged(found: int, expected: int) -> str:
    return f"the row has {found} {'cell' if found == 1 else 'cells'}, but the header names {expected} columns"
