"""Arrays and data frames from Python callers, checked and turned into data sets, and back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy import sparse

from lrml_weka.data.columns import NESTED, read_columns
from lrml_weka.data.limits import check_size
from lrml_weka.data.plain_frames import plain_rows
from lrml_weka.data.schema import Feature, Numeric, Rows, Schema, feature_of
from lrml_weka.data.tables.frame import table_as_it_stands
from lrml_weka.data.tables.series import as_narwhals, as_pandas, columns_of, kind_of, numbers_of, texts_of
from lrml_weka.data.tables.typed import text_of
from lrml_weka.data.truth import Truth, Values
from lrml_weka.data.views import EQUAL_POSITIONS, PARTIAL_ORDERS, VALUES_LEFT_OUT, NamedRelations
from lrml_weka.errors import InputError
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import drop_conflicts, has_cycle
from lrml_weka.orders.types import Floats, Ints

#: scikit-lr's code for a missing label in an array of integers.
_MISSING_LABEL = float(np.iinfo(np.int64).max)


def column_names(table: Any) -> tuple[str, ...] | None:
    """Return a frame's names; None for an array, and for a frame whose columns are only numbered."""
    if isinstance(table, NamedRelations):
        return table.labels
    frame = table if isinstance(table, pd.DataFrame) else as_narwhals(table)
    if not isinstance(frame, pd.DataFrame | nw.DataFrame | nw.LazyFrame):
        return None
    names = frame.columns if isinstance(frame, pd.DataFrame) else frame.collect_schema().names()
    return None if all(isinstance(name, Integral) for name in names) else tuple(map(str, names))


def read_features(X: Any) -> tuple[Schema, Rows]:
    """Return a caller's `X` as a schema that has no labels yet, and its rows."""
    frame, is_named = checked_frame(X), column_names(X) is not None
    if plain := plain_rows(frame):
        return Schema(plain[0], (), is_named, from_frame=is_named), plain[1]
    series = dict(zip(map(str, frame.columns), columns_of(frame), strict=True))
    features = tuple(_feature(name, column) for name, column in series.items())
    x = read_columns(features, table_as_it_stands(frame, "X"), range(len(features)))
    dates = tuple(name for name, column in series.items() if kind_of(column) == "date")
    return Schema(features, (), is_named, from_frame=is_named, dates=dates), x


def dataset_fields(X: Any, y: Any, read_truth: Callable[[Any], Truth]) -> dict[str, Any]:
    X = as_pandas(X)
    (schema, x), truth, labels = read_features(X), read_truth(y), column_names(y)
    if len(truth) != len(x):
        raise InputError(f"X has {len(x)} rows, but y has {len(truth)}")
    _refuse_repeats("y", labels or ())
    schema = replace(
        schema,
        labels=labels or tuple(f"L{at + 1}" for at in range(truth.labels)),
        named_labels=labels is not None,
        values_are_durations=bool(truth.values and truth.values.are_durations),
    )
    return {"schema": schema, "x": x, "truth": truth, "ids": _ids(X) if isinstance(X, pd.DataFrame) else None}


def _ids(frame: Any) -> dict[str, Any] | None:
    """Return the IDs in a named index, as `load_dataset` makes one."""
    index = frame.index
    if None in index.names:
        return None
    levels = {str(name): index.get_level_values(at).to_series() for at, name in enumerate(index.names)}
    return {name: np.array(texts_of(cells), object) for name, cells in levels.items()}


def in_label_order(y: Any, labels: Sequence[str], labels_are_named: bool = True) -> Any:
    """Return `y` in the order of `labels`. Beside labels that were only numbered, other names are taken in turn."""
    names = column_names(y)
    if names is None or not (labels_are_named or set(labels) & set(names)):
        return y
    if sorted(labels) != sorted(names):
        raise InputError(f"y has the columns {list(names)}, but the model's labels are {list(labels)}")
    if isinstance(y, NamedRelations):
        order = [names.index(label) for label in labels]
        return y[:, order][:, :, order]
    return as_pandas(y).iloc[:, [names.index(label) for label in labels]]


def to_preferences(y: Any, predicted: bool = False) -> Preferences:
    """Return the preferences in positions of shape (rows, m), or in relations of shape (rows, m, m).

    Only a prediction may hold a cycle, or positions that are any numbers.
    """
    values = _target_numbers(y, "position")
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


def to_truth(y: Any, values: str | None = None) -> Truth:
    truth = Truth(to_preferences(y)) if values in (None, "positions") else to_values(y, str(values))
    numbers = _target_numbers(y, "number")
    if numbers.ndim == 3 or getattr(y, "attrs", {}).get(PARTIAL_ORDERS):
        truth = truth.as_partial_orders()
    # A label that stands alone in its row is in no pair, and yet listed.
    if numbers.ndim == 3 or not ((~np.isnan(numbers)).sum(axis=1) == 1).any():
        return truth
    return replace(truth, mentioned=~np.isnan(numbers) & (numbers != _MISSING_LABEL))


def to_values(y: Any, kind: str = "costs") -> Truth:
    """Return the truth in costs or scores of shape (rows, m), or in a data set that has them."""
    if kind not in ("costs", "scores"):
        raise InputError(f"values must be one of costs, scores, not {kind!r}")
    if isinstance(truth := getattr(y, "truth", None), Truth):
        if truth.values is None:
            raise InputError(f"{y.name} has no costs or scores: read it with values='costs' or values='scores'")
        return truth
    if getattr(y, "attrs", {}).get(VALUES_LEFT_OUT):
        raise InputError(
            "y holds only the positions of its costs or scores: give the Dataset from read_dataset instead"
        )
    values = Values(
        _target_numbers(y, kind[:-1]), kind == "scores", are_durations="duration" in _kinds_in(as_pandas(y))
    )
    if values.numbers.ndim != 2 or np.isinf(values.numbers).any():
        raise InputError(f"y must hold finite {kind} in shape (rows, labels), with NaN where there is none")
    rows = Preferences.from_positions(values.sign * values.numbers)
    return Truth(Preferences.of(rows.relations) if values.mark_one_choice else rows, values)


def _target_numbers(y: Any, meaning: str) -> Floats:
    if y is None:
        raise InputError("a ranker requires y to be passed, but the target y is None")
    y = _with_times_as_numbers(as_pandas(y))
    try:
        values = y.to_numpy(float, na_value=np.nan) if isinstance(y, pd.DataFrame) else np.asarray(y, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"y must hold each label's {meaning} as a number: {error}") from error
    if values.ndim not in (2, 3) or values.shape[1] < 2:
        raise InputError(f"y needs a column for each of at least two labels, but has shape {values.shape}")
    check_size(*values.shape[:2])
    return np.array(values)


def _kinds_in(y: Any) -> set[str]:
    """Return the kinds of the filled columns, if any could hold times."""
    try:
        if not isinstance(y, pd.DataFrame) and ((array := np.asarray(y)).ndim != 2 or array.dtype.kind not in "mMO"):
            return set()
    except ValueError:
        return set()  # It is ragged, which the caller reports.
    return {kind_of(column) for column in columns_of(pd.DataFrame(y)) if column.notna().any()}


def _with_times_as_numbers(y: Any) -> Any:
    """Return durations and dates in milliseconds, whatever unit each column has."""
    if not (kinds := _kinds_in(y)) & {"date", "duration"}:
        return y
    if len(kinds) > 1:
        raise InputError("y has times beside other cells, whose unit is unknown: give every label the same type")
    return np.column_stack([np.asarray(numbers_of(column)) for column in columns_of(pd.DataFrame(y))])


def checked_frame(X: Any) -> Any:
    """Return any `X` as a pandas frame. The columns of an array are A1, A2, …"""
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
    _refuse_repeats("X", column_names(X) or X.columns)
    return X


def _refuse_repeats(table: str, names: Sequence[Any]) -> None:
    index = pd.Index(names)
    if index.has_duplicates:
        raise InputError(f"{table} has two columns named {index[index.duplicated()][0]!r}")


def _feature(name: str, column: Any) -> Feature:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return feature_of(name, tuple(map(str, column.cat.categories)))
    if column.dtype.kind == "c":
        raise InputError(f"X, column {name!r}: Complex data not supported")
    kind = kind_of(column)
    if kind == "other" and any(map(pd.api.types.is_list_like, column.dropna().iloc[:1].tolist())):
        raise InputError(f"X, column {name!r}: {NESTED}")
    return feature_of(name, sorted(column.dropna().unique())) if kind == "string" else Numeric(name)


def checked_facts(rows: int, **facts: Any) -> dict[str, Any]:
    """Return a caller's groups, weights, folds and counts as a data set holds them, without those that are None."""
    checks = {"groups": group_codes, "weights": checked_weights, "folds": _fold_numbers, "counts": _checked_counts}
    found = {name: checks[name](cells, rows) for name, cells in facts.items() if cells is not None}  # type: ignore[operator]
    if "groups" in found:
        found["group_names"] = tuple(map(text_of, pd.unique(np.asarray(facts["groups"], dtype=object))))
    return found


def _fold_numbers(folds: Any, rows: int) -> Ints:
    group_codes(folds, rows, "folds")
    return np.unique(folds, return_inverse=True)[1]


def _checked_counts(counts: Any, rows: int) -> Ints:
    values = checked_weights(counts, rows, "counts")
    if (wrong := np.flatnonzero(values % 1)).size:
        raise InputError(f"counts, row {wrong[0]}: a count is a whole number, not {values[wrong[0]]}")
    return values.astype(np.int64)


def checked_ids(ids: Any, rows: int) -> dict[str, Any]:
    """Return a caller's IDs as texts. They come as one column, or as several in a dict or a data frame."""
    ids = as_pandas(ids)
    columns = ids if isinstance(ids, Mapping | pd.DataFrame) else {getattr(ids, "name", None) or "id": ids}
    for name in columns:
        if (shape := np.shape(columns[name])) != (rows,):
            raise InputError(f"ids needs one value for each of the {rows:,} rows, but {name!r} has shape {shape}")
    return {str(name): np.array(texts_of(pd.Series(columns[name])), object) for name in columns}


def group_codes(groups: Any, rows: int, name: str = "groups") -> Ints:
    """Return each row's group as a number from 0. Equal values in `groups` mark a group."""
    values = np.asarray(groups, dtype=object)
    if values.shape != (rows,):
        raise InputError(f"{name} needs one value for each of the {rows:,} rows, but has shape {values.shape}")
    codes = pd.factorize(values)[0]
    if (codes < 0).any():
        raise InputError(f"{name}, row {np.flatnonzero(codes < 0)[0]}: the {name[:-1]} is missing")
    return np.asarray(codes, np.int64)


def checked_weights(weights: Any, rows: int, name: str = "sample_weight") -> Floats:
    try:
        values = np.array(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from error
    if values.shape != (rows,):
        raise InputError(f"{name} needs one value for each of the {rows:,} rows, but has shape {values.shape}")
    if (wrong := np.flatnonzero(~np.isfinite(values) | (values < 0))).size:
        raise InputError(f"{name}, row {wrong[0]}: a weight is a number of at least 0, not {values[wrong[0]]}")
    if not values.any():
        raise InputError(f"every weight in {name} is zero")
    return values
