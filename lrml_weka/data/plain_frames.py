"""The quick way for a data frame whose cells need no reading. It matters where there are thousands of columns."""

from typing import Any

import numpy as np
import pandas as pd

from lrml_weka.data.schema import Feature, Nominal, Numeric
from lrml_weka.data.tables.surveys import UNTICKED
from lrml_weka.orders.types import Floats


def plain_rows(frame: Any) -> tuple[tuple[Feature, ...], Floats] | None:
    """Return the features and rows of a pandas frame that holds only finite numbers and categories, or else None."""
    features: list[Feature] = []
    columns = np.empty(frame.shape[::-1])
    for cells, (name, column) in zip(columns, frame.items(), strict=True):
        if isinstance(kind := column.dtype, np.dtype) and (kind.kind in "biu" or kind == np.float64):
            features.append(Numeric(str(name)))
            cells[:] = column.to_numpy()
        elif isinstance(kind, pd.CategoricalDtype) and (values := _plain_values(kind)):
            features.append(Nominal(str(name), values))
            cells[:] = column.array.codes
            cells[cells < 0] = np.nan
        else:
            return None
    return None if np.isinf(columns).any() else (tuple(features), np.ascontiguousarray(columns.T))


def _plain_values(kind: Any) -> tuple[str, ...]:
    """Return the categories, if each is a text that stands for nothing but itself."""
    values = tuple(kind.categories.tolist())
    return values if all(isinstance(value, str) and value != UNTICKED for value in values) else ()
