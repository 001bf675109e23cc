"""An ordinary multi-label file of Mulan or MEKA as scikit-learn's `X` and `Y`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lrml_weka.data.layouts.declared_labels import declared_labels
from lrml_weka.data.options import DEFAULTS
from lrml_weka.data.reading.features import other_columns
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.opening import open_table
from lrml_weka.data.tables.table import Table
from lrml_weka.data.views import feature_frame
from lrml_weka.errors import InputError


def read_multilabel(path: str | Path, xml: str | Path | None = None) -> tuple[Any, Any]:
    """Read a multi-label ARFF file, dense or sparse, for `MultiLabelClassifier`.

    Parameters
    ----------
    path : str or path
        Mulan's ARFF, or MEKA's with `-C n` in its relation name.
    xml : str or path, optional
        Mulan's file of labels. Beside `NAME.arff`, `NAME-train.arff` or `NAME-test.arff`, `NAME.xml` is found by
        itself. Where it disagrees with `-C n`, it decides.

    Returns
    -------
    X : DataFrame
        The features. Nominal ones are categories, strings are text, and dates are milliseconds since 1970.
    Y : DataFrame
        The labels, in the order of the ARFF file: 0, 1, or NaN for a missing value.
    """
    table = open_table(Path(path))
    if table.relation is None:
        raise InputError.at(path, None, "is no ARFF file. Read other tables with pandas, and split them into X and Y")
    if any(column.kind == "order" for column in table.columns):
        raise InputError.at(
            path, None, "holds rankings: read_dataset reads those, and `lrml transform --to mulan` makes them labels"
        )
    if (declared := declared_labels(table, None if xml is None else Path(xml))) is None:
        raise InputError.at(
            path, None, "declares no labels: name Mulan's label file with xml=, or add MEKA's -C n to the relation name"
        )
    Y = _labels(table, declared.columns)
    strings = {at for at, column in enumerate(table.columns) if column.kind == "text"} - set(declared.columns)
    return feature_frame(*other_columns(table, declared.columns, DEFAULTS, strings)), Y


def _labels(table: Table, columns: Sequence[int]) -> Any:
    """Return the labels by their value, not by its place in the declaration, so that `{1,0}` is right too."""
    found = {}
    for index in columns:
        bits = read_numbers(table, index, "; a label's cell holds 0 or 1")
        is_missing = np.isnan(bits)
        if (is_wrong := ~(np.isin(bits, (0, 1)) | is_missing)).any():
            raise table.cell_error(int(is_wrong.argmax()), index, "is not 0 or 1, as a label must be")
        found[table.columns[index].name] = bits if is_missing.any() else bits.astype(np.int64)
    return pd.DataFrame(found)
