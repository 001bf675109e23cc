"""The text of a CSV file. A heading declares what the cells alone would not tell."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Nominal, Numeric, Rows, Text
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.data.tables.grid import FORMULA_ERRORS
from lrml_weka.data.tables.headings import format_heading, names_rankings, parse_heading
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.table import MISSING, TOTALS, Column, folded, shown, tidy
from lrml_weka.data.tables.times import iso_date
from lrml_weka.errors import InputError


def _feature_column(feature: Feature, x: Rows) -> Column:
    name = tidy(feature.name)
    is_plain = parse_heading(name.removesuffix("}")) == Column(name) and not names_rankings(Column(name))
    if isinstance(feature, Text):
        return Column(name, "unknown" if is_plain else "nominal")
    if not isinstance(feature, Nominal):
        return Column(name, "unknown" if is_plain else "numeric")
    x = x.astype(np.float64)
    trimmed = [tidy(value) for value in feature.values]
    if not _stay_apart(feature.values):
        raise _names_lost(f"the values of {shown(name)}")
    cells_tell_values = (
        list(feature.values) == sorted(trimmed)
        and len(np.unique(x[~np.isnan(x)])) == len(trimmed) <= limits.MAX_UNDECLARED_VALUES
        and not limits.is_nearly_unique(len(trimmed), int((~np.isnan(x)).sum()))
        and len({folded(value) for value in trimmed} - TOTALS) == len(trimmed)
        and not any(
            value in MISSING | FORMULA_ERRORS or looks_numeric(value) or iso_date(value) is not None
            for value in trimmed
        )
    )
    return Column(name) if is_plain and cells_tell_values else Column(name, "nominal", feature.values)


def table_text(data: Dataset, label_columns: Sequence[Column], label_rows: Iterable[Sequence[object]]) -> str:
    columns = [_feature_column(Numeric(name), data.x) for name in data.ids or ()]
    columns += [_feature_column(feature, x) for feature, x in zip(data.features, data.x.T, strict=True)]
    columns += label_columns
    if not _stay_apart([feature.name for feature in data.features]):
        raise _names_lost("the feature names")
    if not _stay_apart(data.labels):
        raise _names_lost("the labels")
    for column in columns:
        if not _reads_back(column):
            raise InputError(f"a CSV heading cannot keep the name {shown(column.name)}; use --to xarff")
    rows = (_not_blank([*cells, *rest]) for cells, rest in zip(_feature_rows(data), label_rows, strict=True))
    return csv_text(itertools.chain([[format_heading(column) for column in columns]], rows))


def _stay_apart(names: Sequence[str]) -> bool:
    tidied = {tidy(name) for name in names if "\r" not in name and "\0" not in name}
    return len(tidied - {""}) == len(names)


def _names_lost(what: str) -> InputError:
    return InputError(
        f"CSV cannot keep {what}: one is blank, holds a carriage return or NUL, "
        "or looks the same as another. Write it with --to xarff"
    )


def _reads_back(column: Column) -> bool:
    try:
        return parse_heading(format_heading(column)) == column
    except InputError:
        return False


def _feature_rows(data: Dataset) -> Iterator[list[object]]:
    for at, row in enumerate(data.x):
        yield [cells[at] for cells in (data.ids or {}).values()] + [
            feature.values[int(value)] if isinstance(feature, Nominal) and not math.isnan(value) else value
            for feature, value in zip(data.features, row.tolist(), strict=True)
        ]


def _not_blank(cells: list[object]) -> list[object]:
    """Return cells that are not all empty, since readers skip such a row."""
    if all(cell in (None, "") or (isinstance(cell, float) and math.isnan(cell)) for cell in cells):
        cells[-1] = "?"
    return cells
