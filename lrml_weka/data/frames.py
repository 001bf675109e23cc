"""Arrays and data frames from Python callers, checked and turned into data sets, and back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy import sparse

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Feature, Nominal, Numeric, Schema, feature_of
from lrml_weka.data.truth import Truth
from lrml_weka.data.views import EQUAL_POSITIONS, NamedRelations
from lrml_weka.errors import InputError
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import drop_conflicts, has_cycle
from lrml_weka.orders.types import Floats, Ints

#: scikit-lr's code for a missing label in an array of integers.
_MISSING_LABEL = float(np.iinfo(np.int64).max)


def as_pandas(table: Any) -> Any:
    """Any library's data frame as pandas's. Everything else is left as it is."""
    if isinstance(table, pd.DataFrame):
        return table
    frame = nw.from_native(table, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return table
    return pd.DataFrame({column.name: _pandas_column(column) for column in frame.iter_columns()})


def _pandas_column(column: Any) -> Any:
    if column.dtype == nw.Enum:
        return pd.Categorical(column.to_list(), column.dtype.categories)
    return column.to_numpy() if column.dtype.is_numeric() or column.dtype.is_temporal() else column.to_list()


def column_names(table: Any) -> tuple[str, ...] | None:
    """None for an array, and for a frame whose columns are only numbered."""
    if isinstance(table, NamedRelations):
        return table.labels
    frame = table if isinstance(table, pd.DataFrame) else nw.from_native(table, pass_through=True)
    if not isinstance(frame, pd.DataFrame | nw.DataFrame | nw.LazyFrame):
        return None
    names = tuple(frame.columns if isinstance(frame, pd.DataFrame) else frame.collect_schema().names())
    return names if all(isinstance(name, str) for name in names) else None


def to_dataset(X: Any, y: Any) -> Dataset:
    frame = _frame(X)
    features = tuple(_feature(str(name), frame[name]) for name in frame.columns)
    x, rows = _values(frame, features), to_preferences(y)
    if len(rows.relations) != len(frame):
        raise InputError(f"X has {len(frame)} rows, but y has {len(rows.relations)}")
    labels = column_names(y) or tuple(f"L{at + 1}" for at in range(rows.relations.shape[1]))
    _refuse_repeats("y", labels)
    is_named = column_names(X) is not None
    return Dataset(Schema(features, labels, is_named, column_names(y) is not None, from_frame=is_named), x, Truth(rows))


def in_label_order(y: Any, labels: Sequence[str], labels_are_named: bool = True) -> Any:
    """Named columns follow `labels`. Beside labels that were only numbered, other names are taken in order."""
    names = column_names(y)
    if names is None or not (labels_are_named or set(labels) & set(names)):
        return y
    if sorted(labels) != sorted(names):
        raise InputError(f"y has the columns {list(names)}, but the model's labels are {list(labels)}")
    if isinstance(y, NamedRelations):
        order = [names.index(label) for label in labels]
        return y[:, order][:, :, order]
    return as_pandas(y)[list(labels)]


def to_preferences(y: Any, predicted: bool = False) -> Preferences:
    """From positions of shape (rows, m), or relations of shape (rows, m, m).

    Only a prediction may hold a cycle, or positions that are any numbers.
    """
    if y is None:
        raise InputError("a ranker requires y to be passed, but the target y is None")
    y = as_pandas(y)
    try:
        values = y.to_numpy(float, na_value=np.nan) if isinstance(y, pd.DataFrame) else np.asarray(y, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold each label's position as a number: {error}") from error
    if values.ndim not in (2, 3) or values.shape[1] < 2:
        raise InputError(f"y needs a column for each of at least two labels, but has shape {values.shape}")
    check_size(*values.shape[:2])
    if values.ndim == 2:
        if not predicted and (wrong := np.flatnonzero((values < 1).any(axis=1))).size:
            raise InputError(f"y, row {wrong[0]}: positions start at 1; use NaN for an unranked label")
        rows = Preferences.from_positions(np.where(values == _MISSING_LABEL, np.nan, values))
        return Preferences.of(rows.relations) if getattr(y, "attrs", {}).get(EQUAL_POSITIONS) == "unknown" else rows
    if values.shape[1] != values.shape[2] or not np.isin(values, (0, 1)).all():
        raise InputError("y with three dimensions must be boolean, of shape (rows, labels, labels)")
    if predicted:
        return Preferences.of(drop_conflicts(values == 1))
    if (cyclic := has_cycle(values == 1)).any():
        raise InputError(f"y, row {np.flatnonzero(cyclic)[0]}: the preferences form a cycle")
    return Preferences.of(values == 1)


def to_values(X: Any, features: Sequence[Feature], by_name: bool, model: str = "the model") -> Floats:
    """Rows to predict on, in the model's column order and nominal codes."""
    frame = _frame(X)
    if by_name and column_names(X):
        if absent := [feature.name for feature in features if feature.name not in frame.columns]:
            raise InputError(f"X lacks the columns {', '.join(map(repr, absent))}, which the model needs")
        frame = frame[[feature.name for feature in features]]
    elif frame.shape[1] != len(features):
        raise InputError(f"X has {frame.shape[1]} features, but {model} is expecting {len(features)} features as input")
    return _values(frame, features)


def _frame(X: Any) -> Any:
    X = as_pandas(X)
    if not isinstance(X, pd.DataFrame):
        if sparse.issparse(X):
            X = X.toarray()
        array = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if array.ndim != 2:
            raise InputError(f"X must have shape (rows, features), not {array.shape}. Reshape your data")
        X = pd.DataFrame(array, columns=[f"A{at + 1}" for at in range(array.shape[1])])
    if 0 in X.shape:
        lacking = "feature" if len(X) else "row"
        raise InputError(f"X has 0 {lacking}(s) (shape={X.shape}) while a minimum of 1 is required.")
    _refuse_repeats("X", X.columns)
    return X


def _refuse_repeats(table: str, names: Sequence[Any]) -> None:
    index = pd.Index(names)
    if index.has_duplicates:
        raise InputError(f"{table} has two columns named {index[index.duplicated()][0]!r}")


def _feature(name: str, column: Any) -> Feature:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return feature_of(name, tuple(map(str, column.cat.categories)))
    if pd.api.types.infer_dtype(column, skipna=True) == "string":
        return feature_of(name, sorted(column.dropna().unique()))
    return Numeric(name)


def _values(frame: Any, features: Sequence[Feature]) -> Floats:
    columns = [_column(frame.iloc[:, at], feature) for at, feature in enumerate(features)]
    return np.column_stack(columns)


def _column(column: Any, feature: Feature) -> Floats:
    known = column.notna().to_numpy()
    values = np.full(len(column), np.nan)
    if isinstance(feature, Nominal):
        values[known] = pd.Index(feature.values).get_indexer(column[known].astype(str))
        if (unknown := np.flatnonzero(values < 0)).size:
            raise InputError(
                f"X, row {unknown[0]}: {column.iloc[unknown[0]]!r} is not among the values that "
                f"{feature.name!r} had in training; a category dtype can declare them all"
            )
        return values
    if column.dtype.kind == "c":
        raise InputError(f"X, column {feature.name!r}: Complex data not supported")
    try:
        values[known] = _numbers(column[known])
    except (TypeError, ValueError) as error:
        raise InputError(f"X, column {feature.name!r} must hold numbers: {error}") from error
    if (infinite := np.flatnonzero(np.isinf(values))).size:
        raise InputError(f"X, row {infinite[0]}: {feature.name!r} is infinite")
    return values


def _numbers(column: Any) -> Any:
    """A time becomes milliseconds since 1970, as in an ARFF file, and a duration milliseconds."""
    kind = pd.api.types.infer_dtype(column)
    if kind == "period":
        column = pd.PeriodIndex(column).to_timestamp()
    if kind in ("datetime64", "datetime", "date", "period"):
        column = pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="ms", tz="UTC")
    elif not kind.startswith("timedelta"):
        return column.to_numpy(float)
    return pd.to_timedelta(column).to_numpy() / np.timedelta64(1, "ms")


def with_groups(data: Dataset, groups: Any) -> Dataset:
    return data if groups is None else replace(data, groups=group_codes(groups, len(data)))


def group_codes(groups: Any, rows: int) -> Ints:
    """`groups` has one value for each row, and equal values mark a group."""
    values = np.asarray(groups, dtype=object)
    if values.shape != (rows,):
        raise InputError(f"groups needs one value for each of the {rows:,} rows, but has shape {values.shape}")
    codes = pd.factorize(values)[0]
    if (codes < 0).any():
        raise InputError(f"groups, row {np.flatnonzero(codes < 0)[0]}: the group is missing")
    return np.asarray(codes, np.int64)
