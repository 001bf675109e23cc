"""Arrays and DataFrames from Python callers, checked and turned into data sets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading import load
from lrml_weka.errors import InputError
from lrml_weka.orders.relations import fits_positions, from_positions, has_cycle, to_positions
from lrml_weka.orders.types import Floats, Relations


def has_column_names(table: Any) -> bool:
    return isinstance(table, pd.DataFrame) and all(isinstance(name, str) for name in table.columns)


def to_dataset(X: Any, y: Any) -> Dataset:
    frame = _frame(X)
    features = tuple(_feature(str(name), frame[name]) for name in frame.columns)
    relations = to_relations(y)
    if len(relations) != len(frame):
        raise InputError(f"X has {len(frame)} rows, but y has {len(relations)}")
    labels = y.columns if has_column_names(y) else [f"L{at + 1}" for at in range(relations.shape[1])]
    _refuse_repeats("y", labels)
    return Dataset("data", features, _values(frame, features), tuple(labels), relations)


def load_dataset(
    source: str | Path, *, labels: Sequence[str] | None = None, xml: str | Path | None = None
) -> tuple[Any, Any]:
    """Read a file or a catalogue name as DataFrames X and y.

    Where positions cannot express every row's order, y is an array of (rows, m, m) relations instead.
    """
    data = load(source, ReadOptions(labels, None if xml is None else Path(xml)))
    columns = {
        feature.name: values
        if feature.values is None
        else pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), feature.values)
        for feature, values in zip(data.features, data.x.T, strict=True)
    }
    if not fits_positions(data.relations).all():
        return pd.DataFrame(columns), data.relations
    return pd.DataFrame(columns), pd.DataFrame(to_positions(data.relations), columns=data.labels)


def to_relations(y: Any, labels: Sequence[str] = ()) -> Relations:
    """Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns follow `labels`."""
    if has_column_names(y) and set(labels) & set(y.columns):
        if set(labels) != set(y.columns):
            raise InputError(f"y has the columns {list(y.columns)}, but the model's labels are {list(labels)}")
        y = y[list(labels)]
    try:
        values = y.to_numpy(float, na_value=np.nan) if isinstance(y, pd.DataFrame) else np.asarray(y, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold each label's position as a number: {error}") from error
    if values.ndim not in (2, 3) or values.shape[1] < 2:
        raise InputError(f"y needs a column for each of at least two labels, but has shape {values.shape}")
    if values.ndim == 2:
        if np.isinf(values).any() or (values < 1).any():
            row = np.flatnonzero((np.isinf(values) | (values < 1)).any(axis=1))[0]
            raise InputError(f"y, row {row}: positions are finite and start at 1; use NaN for an unranked label")
        return from_positions(values)
    if values.shape[1] != values.shape[2] or not np.isin(values, (0, 1)).all():
        raise InputError("y with three dimensions must be boolean, of shape (rows, labels, labels)")
    if (cyclic := has_cycle(values == 1)).any():
        raise InputError(f"y, row {np.flatnonzero(cyclic)[0]}: the preferences form a cycle")
    return np.asarray(values == 1)


def to_values(X: Any, features: Sequence[Feature], by_name: bool) -> Floats:
    """Rows to predict on, in the model's column order and nominal codes."""
    frame = _frame(X)
    if by_name and has_column_names(X):
        if absent := [feature.name for feature in features if feature.name not in frame.columns]:
            raise InputError(f"X lacks the columns {', '.join(map(repr, absent))}, which the model needs")
        frame = frame[[feature.name for feature in features]]
    elif frame.shape[1] != len(features):
        raise InputError(f"X has {frame.shape[1]} features, but the model was trained on {len(features)}")
    return _values(frame, features)


def _frame(X: Any) -> Any:
    if not isinstance(X, pd.DataFrame):
        if sparse.issparse(X):
            X = X.toarray()
        array = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
        if array.ndim != 2:
            raise InputError(f"X must have shape (rows, features), not {array.shape}")
        X = pd.DataFrame(array, columns=[f"A{at + 1}" for at in range(array.shape[1])])
    if 0 in X.shape:
        raise InputError(f"X needs at least one row and one feature, but has shape {X.shape}")
    _refuse_repeats("X", X.columns)
    return X


def _refuse_repeats(table: str, names: Sequence[Any]) -> None:
    index = pd.Index(names)
    if index.has_duplicates:
        raise InputError(f"{table} has two columns named {index[index.duplicated()][0]!r}")


def _feature(name: str, column: Any) -> Feature:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Feature(name, tuple(map(str, column.cat.categories)) or None)
    if pd.api.types.infer_dtype(column, skipna=True) == "string":
        return Feature(name, tuple(sorted(column.dropna().unique())) or None)
    return Feature(name)


def _values(frame: Any, features: Sequence[Feature]) -> Floats:
    columns = [_column(frame.iloc[:, at], feature) for at, feature in enumerate(features)]
    return np.column_stack(columns)


def _column(column: Any, feature: Feature) -> Floats:
    known = column.notna().to_numpy()
    values = np.full(len(column), np.nan)
    if feature.values is not None:
        values[known] = pd.Index(feature.values).get_indexer(column[known].astype(str))
        if (unknown := np.flatnonzero(values < 0)).size:
            raise InputError(
                f"X, row {unknown[0]}: {column.iloc[unknown[0]]!r} is not among the values that "
                f"{feature.name!r} had in training; a category dtype can declare them all"
            )
        return values
    try:
        if column.dtype.kind in "cmM":
            raise TypeError(f"its type is {column.dtype}")
        values[known] = column[known].to_numpy(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X, column {feature.name!r} must hold numbers: {error}") from error
    if (infinite := np.flatnonzero(np.isinf(values))).size:
        raise InputError(f"X, row {infinite[0]}: {feature.name!r} is infinite")
    return values
