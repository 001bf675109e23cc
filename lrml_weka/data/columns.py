"""A table's column, read as a feature asks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.surveys import UNTICKED
from lrml_weka.data.tables.table import MISSING, Column, Table, listed, shown, tidy
from lrml_weka.data.tables.times import iso_date
from lrml_weka.errors import warn
from lrml_weka.orders.types import Floats


@dataclass(frozen=True)
class TableCells:
    """The `Cells` of a column."""

    table: Table
    index: int
    #: What becomes of a nominal value that a model does not know: "refuse" or "missing".
    unseen: str = "refuse"

    def numbers(self) -> Floats:
        advice = "; the model has this column as numeric. --na names texts that mean a missing value"
        return read_numbers(self.table, self.index, advice)

    def codes(self, values: Sequence[str]) -> Floats:
        table, index = self.table, self.index
        codes = value_indices(table, index, values)
        if (rows := np.flatnonzero(codes < 0)).size and self.unseen != "missing":
            cause = f"is not among the values that the model knows: {listed(values)}"
            raise table.cell_error(rows[0], index, f"{cause}. --unseen missing lets it pass as a missing value")
        if rows.size:
            texts = table.texts(index)
            unknown = listed(list(dict.fromkeys(texts[row] or "" for row in rows)), most=5)
            name = shown(table.columns[index].name)
            count = f"{rows.size:,} {'cell' if rows.size == 1 else 'cells'} in column {name}"
            warn(f"{table.path}: {count} passed as missing, since the model does not know {unknown}")
            codes[rows] = np.nan
        return codes

    def texts(self) -> list[str]:
        missing = missing_marks(self.table.columns[self.index])
        return ["" if text is None or text in missing else text for text in self.table.texts(self.index)]


def holds_dates(table: Table, index: int) -> bool:
    return table.columns[index].kind == "date" or iso_date(table.first_text(index)) is not None


def missing_marks(column: Column) -> frozenset[str]:
    """In an ARFF string only a bare `?` is missing, as in Weka."""
    return frozenset({""}) if column.kind == "text" else MISSING.difference(column.values or ())


def value_indices(table: Table, index: int, values: Sequence[str]) -> Floats:
    """NaN for a missing cell, and -1 for one that is not among the values."""
    codes: dict[str | None, float] = dict.fromkeys([None, *missing_marks(table.columns[index])], np.nan)
    if UNTICKED in values:
        codes[None] = values.index(UNTICKED)
    # CSV cells arrive tidied, while values from ARFF are kept to the letter.
    codes |= {tidy(value): code for code, value in enumerate(values)}
    codes |= {value: code for code, value in enumerate(values)}
    return np.array([codes.get(text, -1) for text in table.texts(index)], dtype=np.float64)
