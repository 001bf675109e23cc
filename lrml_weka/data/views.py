"""A data set as scikit-learn's `X` and `y`."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from lrml_weka.data.schema import Feature, Nominal, Numeric, Rows
from lrml_weka.data.truth import Truth
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import fits_positions, from_positions, to_positions
from lrml_weka.orders.types import Relations

#: In a DataFrame's `attrs`, "unknown" says that equal positions are no ties.
EQUAL_POSITIONS = "equal_positions"
#: In a DataFrame's `attrs`, this says that labels of equal position are stated as incomparable.
PARTIAL_ORDERS = "partial_orders"
#: In a DataFrame's `attrs`, this marks positions that stand for costs or scores, so that none takes them for those.
VALUES_LEFT_OUT = "values_left_out"


class NamedRelations(np.ndarray):
    """An array of shape (rows, m, m) that keeps its labels' names when rows are taken from it."""

    labels: tuple[str, ...] | None

    @classmethod
    def of(cls, relations: Relations, labels: Sequence[str] | None) -> Self:
        named = relations.view(cls)
        named.labels = None if labels is None else tuple(labels)
        return named

    def __array_finalize__(self, source: Any) -> None:
        self.labels = getattr(source, "labels", None) if self.shape[1:] == getattr(source, "shape", ())[1:] else None

    def __getitem__(self, index: Any) -> Any:
        taken = super().__getitem__(index)
        further = index[1:] if isinstance(index, tuple) else ()
        takes_rows = all(part is ... or (isinstance(part, slice) and part == slice(None)) for part in further)
        if isinstance(taken, NamedRelations):
            taken.labels = self.labels if takes_rows and taken.ndim == 3 else None
        return taken

    def __reduce__(self) -> Any:
        return self.of, (np.asarray(self), self.labels)


def feature_frame(features: Sequence[Feature], x: Rows, ids: Mapping[str, Any] | None = None) -> Any:
    """Return a DataFrame in which nominal features are categories, and the IDs are the index."""
    columns = {feature.name: _column(feature, cells) for feature, cells in zip(features, x.T, strict=True)}
    return pd.DataFrame(columns, index=_index(ids, len(x)))


def target(truth: Truth, labels: Sequence[str], ids: Mapping[str, Any] | None) -> Any:
    """Return positions, or relations where positions cannot express every row's order."""
    rows = truth.dense
    if not fits_positions(rows.relations).all():
        return NamedRelations.of(rows.relations, labels)
    positions = rows.positions()
    if (from_positions(positions) != rows.relations).any():
        positions = to_positions(rows.relations)
    y = pd.DataFrame(positions, columns=labels, index=_index(ids, len(truth)))
    if not truth.tied.any() and Preferences.from_positions(positions).ties.any():
        y.attrs[EQUAL_POSITIONS] = "unknown"
    if truth.in_partial_order is not None:
        y.attrs[PARTIAL_ORDERS] = True
    if truth.values:
        y.attrs[VALUES_LEFT_OUT] = True
    return y


def _column(feature: Feature, cells: Rows) -> Any:
    if isinstance(feature, Nominal):
        return pd.Categorical.from_codes(np.nan_to_num(cells.astype(float), nan=-1).astype(int), feature.values)
    return cells.astype(float) if isinstance(feature, Numeric) else cells


def _index(ids: Mapping[str, Any] | None, rows: int) -> Any:
    return pd.DataFrame(ids).set_index(list(ids)).index if ids else pd.RangeIndex(rows)
