"""The one reader of columns. Files, data frames, arrays and data sets all reach it as tables."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal

import numpy as np

from lrml_weka.data.schema import Feature, Nominal, Rows, Text, empty_rows
from lrml_weka.data.tables.numbers import number_of, plain_numbers, read_numbers
from lrml_weka.data.tables.spelling import clean
from lrml_weka.data.tables.surveys import UNTICKED
from lrml_weka.data.tables.table import MISSING, Column, Table, quoted, shown, tidy
from lrml_weka.data.tables.times import duration, iso_date
from lrml_weka.errors import in_python, warn
from lrml_weka.orders.types import Floats

NESTED = "A list or a record is no feature: give each of its parts a column"
_TRUTHS = {"true": 1, "false": 0}
_WHOLE_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.0++)?")


def read_columns(features: Sequence[Feature], table: Table, places: Sequence[int], unseen: str = "refuse") -> Rows:
    x = empty_rows(features, table.rows)
    for at, (feature, index) in enumerate(zip(features, places, strict=True)):
        x[:, at] = read_column(feature, table, index, unseen)
    return x


def read_column(feature: Feature, table: Table, index: int, unseen: str = "refuse") -> Rows:
    """Return a column as it stands in `x`. `unseen` says what becomes of a new nominal value: "refuse" or "missing"."""
    if isinstance(feature, Text):
        return _texts(table, index)
    if isinstance(feature, Nominal):
        return _codes(table, index, feature.values, unseen)
    if (numbers := plain_numbers(table, index)) is not None:
        return numbers
    truths = {text: _TRUTHS[text.lower()] for text in table.coded(index)[0] if text and text.lower() in _TRUTHS}
    advice = "" if table.is_callers_own or in_python() else ". --na names texts that mean a missing value"
    return read_numbers(table, index, f"; the model has this column as numeric{advice}", truths)


def _texts(table: Table, index: int) -> Rows:
    (texts, codes), column = table.coded(index), table.columns[index]
    if table.is_callers_own and column.kind != "text":
        texts = [text and clean(text) for text in texts]
    missing = missing_marks(column)
    return np.array(["" if text is None or text in missing else text for text in texts], object)[codes]


def _codes(table: Table, index: int, values: Sequence[str], unseen: str) -> Floats:
    texts, rows = table.coded(index)
    is_typed = table.typed_numbers(index) is not None
    spelled, meaning = _by_spelling(table.columns[index], values), defaultdict(list)
    for value in values:
        meaning[_meaning(value, is_typed)].append(value)
    meaning.pop(None, None)
    codes = np.full(len(texts), -1.0)
    for at, text in enumerate(texts):
        alike = meaning.get(_meaning(text, is_typed), []) if text else []
        # A typed cell has lost its spelling, which alone could tell `1` from `01`.
        if len(alike) > 1 and (is_typed or text not in spelled):
            way_out = f"read the column as text, or head it '{table.columns[index].name}:nominal'"
            raise table.cell_error(int((rows == at).argmax()), index, f"could be any of {quoted(alike)}; {way_out}")
        ways = [text, text and clean(text), *alike]
        codes[at] = next((spelled[way] for way in ways if way in spelled), -1)
    if unknown := [texts[at] or "" for at in np.flatnonzero(codes < 0)]:
        is_unknown = codes[rows] < 0
        if unseen != "missing" or (is_typed and not meaning):
            way_out = "--unseen missing lets it pass as a missing value"
            if table.is_callers_own or in_python():
                way_out = "Empty the cell to pass it as missing, or declare all values in training by a category dtype"
            cause = f"is not among the values that the model knows: {quoted(values)}. {way_out}"
            raise table.cell_error(int(is_unknown.argmax()), index, cause)
        count = int(is_unknown.sum())
        cells = f"{count:,} {'cell' if count == 1 else 'cells'} in column {shown(table.columns[index].name)}"
        warn(f"{table.path}: {cells} passed as missing, since the model does not know {quoted(unknown, most=5)}")
    return np.where(codes < 0, np.nan, codes)[rows]


def _meaning(text: str, is_typed: bool) -> Decimal | float | None:
    """Return what two spellings of one truth value, time or number have in common.

    In text, only whole numbers count, since `1.10` and `1.1` may be two versions of a program.
    """
    if text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if _WHOLE_NUMBER.fullmatch(text) or (is_typed and number_of(text) is not None):
        return Decimal(text.replace("−", "-"))
    return duration(text) if (date := iso_date(text)) is None else date


def _by_spelling(column: Column, values: Sequence[str]) -> Mapping[str | None, float]:
    codes: dict[str | None, float] = dict.fromkeys([None, *missing_marks(column)], np.nan)
    if UNTICKED in values:
        codes[None] = codes[""] = values.index(UNTICKED)
    # CSV cells arrive tidied, while values from ARFF are kept to the letter.
    codes |= {tidy(value): code for code, value in enumerate(values)}
    return codes | {value: code for code, value in enumerate(values)}


def value_indices(table: Table, index: int, values: Sequence[str]) -> Floats:
    """Return each cell's place among a column's own values: NaN for a missing cell, and -1 for any other."""
    (texts, rows), codes = table.coded(index), _by_spelling(table.columns[index], values)
    return np.array([codes.get(text, -1) for text in texts], dtype=np.float64)[rows]


def holds_dates(table: Table, index: int) -> bool:
    return table.columns[index].kind == "date" or iso_date(table.first_text(index)) is not None


def missing_marks(column: Column) -> frozenset[str]:
    """Return the texts that mean a missing value. In an ARFF string only a bare `?` does, as in Weka."""
    return frozenset({""}) if column.kind == "text" else MISSING.difference(column.values or ())
