"""A Python caller's `X` and `Y`, checked and turned into examples."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lrml_weka.data import frames
from lrml_weka.data.examples import UNKNOWN, Examples
from lrml_weka.data.limits import check_table_size
from lrml_weka.data.schema import Schema
from lrml_weka.data.tables.series import as_pandas
from lrml_weka.data.tables.spelling import quoted
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.types import Floats


def training_rows(X: Any, Y: Any, sample_weight: Any) -> tuple[Schema, Examples]:
    """Return what the columns are, and the rows that weigh anything."""
    schema, x = frames.read_features(_dense(X))
    cells = _label_cells(Y)
    if len(cells) != len(x):
        raise InputError(f"X has {len(x):,} rows, but Y has {len(cells):,}")
    names = frames.column_names(Y)
    labels = names or tuple(f"L{at + 1}" for at in range(cells.shape[1]))
    if (repeated := pd.Index(labels).duplicated()).any():
        raise InputError(f"Y has two columns named {labels[repeated.argmax()]!r}")
    examples = Examples(schema.features, x, _bits(cells, labels))
    if sample_weight is not None:
        weights = frames.checked_weights(sample_weight, len(x))
        examples = replace(examples, weights=None if np.isin(weights, (0, 1)).all() else weights)
        examples = examples.take(np.flatnonzero(weights))
    if blank := [labels[at] for at in np.flatnonzero((examples.matrix == UNKNOWN).all(axis=0))]:
        warn(f"no row of Y has a value for {quoted(blank)}, which will be predicted as 0")
    return replace(schema, labels=labels, named_labels=names is not None), examples


def new_rows(X: Any, schema: Schema, model: str) -> Floats:
    return schema.transform(_dense(X), model=model).x


def refuse_gaps(schema: Schema, examples: Examples, learner: str) -> None:
    if examples.has_gaps:
        counts = np.count_nonzero(examples.matrix == UNKNOWN, axis=0)
        at = int(np.flatnonzero(counts)[0])
        raise InputError(
            f"Y lacks the value of {schema.labels[at]!r} in {counts[at]:,} of its rows, and {learner} cannot learn "
            "from a missing label value: use br, cc or clr, or drop such rows"
        )


def _dense(table: Any) -> Any:
    if not sparse.issparse(table):
        return table
    if table.ndim == 2:
        check_table_size(*table.shape)
    return table.toarray()


def _label_cells(Y: Any) -> Any:
    if Y is None:
        raise InputError("MultiLabelClassifier requires y to be passed, but the target y is None")
    Y = as_pandas(_dense(Y))
    try:
        cells = Y if isinstance(Y, pd.DataFrame) else np.asarray(Y)
    except ValueError:
        cells = np.asarray(Y, object)  # Its rows differ in length.
    if cells.ndim != 2 or not cells.shape[1]:
        raise InputError(
            f"Y needs a column of 0 and 1 for each label, but has shape {cells.shape}. "
            "scikit-learn's MultiLabelBinarizer makes those from each row's list of labels"
        )
    return pd.DataFrame(cells)


def _bits(cells: Any, labels: tuple[str, ...]) -> NDArray[np.int8]:
    is_missing, given = cells.isna().to_numpy(), cells.to_numpy()
    filled = np.where(is_missing, 0, given if given.dtype.kind in "biuf" else cells.to_numpy(object))
    numbers = pd.to_numeric(filled.ravel(), errors="coerce").reshape(cells.shape)
    if (wrong := np.argwhere((numbers != 0) & (numbers != 1))).size:
        row, at = wrong[0]
        raise InputError(f"Y, row {row}: {str(cells.iloc[row, at])!r} in column {labels[at]!r} is not 0 or 1")
    return np.where(is_missing, UNKNOWN, numbers == 1)
