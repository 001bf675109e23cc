"""The typed columns of any library's data frame, as pandas's, and their cells as texts and as numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd

from lrml_weka.data.tables.text import well_formed
from lrml_weka.data.tables.typed import text_of
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats, Ints

#: These are kinds that `pandas.api.types.infer_dtype` names.
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
_MOMENTS = ("datetime64", "datetime", "date", "period")
_EPOCH = pd.Timestamp(0, unit="ms", tz="UTC")
_MILLISECOND = np.timedelta64(1, "ms")


def as_narwhals(table: Any) -> Any:
    """Return any library's data frame as narwhals's, and everything else as it is."""
    try:
        return nw.from_native(table, pass_through=True)
    except nw.exceptions.DuplicateError:
        repeated = Counter(getattr(table, "column_names", table.columns)).most_common(1)[0][0]
        raise InputError(f"the data frame has two columns named {repeated!r}") from None


def as_pandas(table: Any) -> Any:
    """Return any library's data frame as pandas's, and everything else as it is."""
    if isinstance(table, pd.DataFrame):
        return table
    frame = as_narwhals(table)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return table
    return pd.DataFrame({column.name: _pandas_column(column) for column in frame.iter_columns()})


def _pandas_column(column: Any) -> Any:
    kind = column.dtype
    if kind in (nw.Enum, nw.Categorical):
        return pd.Categorical(column.to_list(), kind.categories if kind == nw.Enum else None)
    # As floats, which is how numpy holds whole numbers with gaps, long IDs would run together.
    fits_numpy = kind.is_integer() and kind not in (nw.Int128, nw.UInt128) and not column.null_count()
    if fits_numpy or kind.is_float() or kind.is_temporal():
        return column.to_numpy()
    return pd.Series(column.to_list(), dtype=object)


def columns_of(frame: Any) -> list[Any]:
    """Return a frame's columns, each in a type that pandas can work with."""
    return [workable(column) for _, column in frame.items()]


def workable(column: Any) -> Any:
    """Return a column without those of Arrow's types that pandas can hold, but cannot work with."""
    if not isinstance(column.dtype, pd.ArrowDtype) or column.dtype.kind in "biufm":
        return column
    kind, cells = column.dtype.pyarrow_dtype, column.array.__arrow_array__()
    if hasattr(kind, "index_type") or hasattr(kind, "tz"):  # Categories and timestamps.
        return cells.to_pandas().rename(column.name)
    return column if kind in ("string", "large_string") else pd.Series(cells.to_pylist(), None, object, column.name)


def kind_of(column: Any) -> str:
    """Return "number", "date", "duration", "string" or "other"."""
    if column.dtype.kind in "mM":
        return "date" if column.dtype.kind == "M" else "duration"
    kind = pd.api.types.infer_dtype(column.dropna() if column.dtype == object else column)
    if kind in _NUMBERS or kind in _MOMENTS:
        return "number" if kind in _NUMBERS else "date"
    return "duration" if kind.startswith("timedelta") else "string" if kind == "string" else "other"


def numbers_of(column: Any) -> Floats | None:
    """Return a column whose type holds numbers. Dates become milliseconds since 1970, and durations milliseconds."""
    if (kind := kind_of(column)) not in ("number", "date", "duration"):
        return None
    if column.dtype.kind in "biuf":
        return np.asarray(column.to_numpy(np.float64, na_value=np.nan))
    is_known, numbers = column.notna().to_numpy(), np.full(len(column), np.nan)
    known = column[is_known]
    if pd.api.types.infer_dtype(known) == "period":
        known = pd.PeriodIndex(known).to_timestamp()
    if kind == "number":
        numbers[is_known] = known.to_numpy(np.float64)
    elif known.dtype == object:
        # Together they would get the finest unit among them, and in nanoseconds the calendar ends with 2262.
        codes, distinct = pd.factorize(known)
        numbers[is_known] = np.array([_milliseconds(value, kind, column.name) for value in distinct])[codes]
    else:
        lengths = pd.to_datetime(known, utc=True) - _EPOCH if kind == "date" else pd.to_timedelta(known)
        numbers[is_known] = lengths.to_numpy() / _MILLISECOND
    return numbers


def _milliseconds(value: Any, kind: str, name: object) -> float:
    try:
        length = pd.Timestamp(value).to_datetime64() - _EPOCH.to_datetime64() if kind == "date" else pd.Timedelta(value)
    except (OverflowError, ValueError):
        raise InputError(f"the {kind} {value} in column {name!r} is out of range") from None
    return float(length / _MILLISECOND)


def texts_of(column: Any) -> list[str]:
    """Return the cells that a CSV file would hold."""
    if column.dtype.name.startswith("period"):
        column = column.dt.to_timestamp()
    try:
        values = column.tolist()
    except OverflowError:
        # Databases write "never" as the end of 9999, which east of Greenwich lies in a year that Python lacks.
        values = column.dt.tz_convert("UTC").tolist()
    texts = ["" if is_gap else text_of(value) for value, is_gap in zip(values, column.isna().tolist(), strict=True)]
    return texts if column.dtype.kind in "biuf" else list(map(well_formed, texts))


@dataclass(frozen=True, eq=False)
class SeriesStorage:
    """A table's `Storage` that leaves the cells in their frame, and makes text of them only when asked."""

    lines: Sequence[int]
    series: list[Any]

    def column(self, index: int) -> Iterator[str]:
        cells, step = self.series[index], 200
        for start in range(0, len(cells), step):
            yield from texts_of(cells.iloc[start : start + step])

    def coded(self, index: int) -> tuple[Sequence[str | None], Ints]:
        cells = self.series[index]
        if kind_of(cells) == "other" and not isinstance(cells.dtype, pd.CategoricalDtype):
            cells = pd.Series(texts_of(cells), dtype=object).mask(cells.isna().to_numpy())
        elif cells.dtype == np.float16:
            cells = cells.astype(np.float32)  # pandas cannot factorize half floats.
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        distinct = pd.Series(distinct, dtype=cells.dtype)
        texts = texts_of(distinct) if kind_of(cells) in ("number", "date", "duration") else map(str, distinct)
        return [None if is_gap else text for text, is_gap in zip(texts, distinct.isna(), strict=True)], codes

    def numbers(self, index: int) -> Floats | None:
        return numbers_of(self.series[index])

    def as_stored(self, index: int, number: float) -> float:
        cells = self.series[index]
        if cells.dtype.kind != "f":
            return number
        with np.errstate(over="ignore"):
            return float(cells.dropna().to_numpy().dtype.type(number))

    def last(self, index: int) -> str:
        return texts_of(self.series[index].iloc[-1:])[0]

    def take(self, rows: Sequence[int] | Ints) -> "SeriesStorage":
        return SeriesStorage(np.asarray(self.lines)[rows].tolist(), [cells.iloc[rows] for cells in self.series])

    def rewrite(self, index: int, changes: Mapping[str, str]) -> None:
        self.series[index] = pd.Series([changes.get(cell, cell) or None for cell in self.column(index)], dtype=object)
