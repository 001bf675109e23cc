"""The terms of a label's utility in a row: its constant, its own features, its side, and the row's features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.data.one_hot import feature_means, input_counts, sparse_rows
from lrml_weka.data.schema import Feature, Nominal, Schema
from lrml_weka.orders.types import Floats, Ints

#: In standard deviations. It keeps every utility finite.
_FARTHEST = 1e12


@dataclass(frozen=True)
class LabelFeature:
    """A column of `--per-label`. Its terms are the number, or one for each category, and last one for a gap."""

    name: str
    #: Where each label's cells stand in `x`.
    columns: list[int]
    categories: tuple[str, ...]
    #: The place of its first term.
    start: int

    @property
    def gap(self) -> int:
        return self.start + (len(self.categories) or 1)


@dataclass(frozen=True, eq=False)
class Design:
    schema: Schema
    #: For each feature: what is taken from a number, and what it is then divided by.
    means: Floats
    scales: Floats
    with_row_features: bool = False
    with_side: bool = False

    @classmethod
    def of(cls, data: Dataset, with_row_features: bool = False, with_side: bool = False) -> "Design":
        """Numbers are scaled to vary by 1: a row's feature between rows, and a label's within a row."""
        weights = row_weights(data)
        weights = np.ones((len(data), 1)) if weights is None else weights[:, None] / weights.max()
        means, scales = np.zeros(len(data.features)), np.ones(len(data.features))
        own = data.schema.label_columns().values()
        plain = [[at] for at in _row_columns(data.schema)] * with_row_features
        for columns in [*own, *plain]:
            if not any(isinstance(data.features[at], Nominal) for at in columns):
                means[columns], scales[columns] = _mean_and_scale(data.x[:, columns], weights)
        return cls(data.schema, means, scales, with_row_features, with_side)

    @property
    def constants(self) -> int:
        return 0 if self.schema.nameless_options else len(self.schema.labels)

    @cached_property
    def label_features(self) -> list[LabelFeature]:
        found: list[LabelFeature] = []
        for name, columns in self.schema.label_columns().items():
            categories = tuple(dict.fromkeys(one for at in columns for one in self.schema.features[at].values or ()))
            found.append(LabelFeature(name, columns, categories, found[-1].gap + 1 if found else self.constants))
        return found

    @property
    def side(self) -> int:
        """The place of the first side's term, if there is one. The terms of the row's features follow."""
        return self.label_features[-1].gap + 1 if self.label_features else self.constants

    @cached_property
    def row_columns(self) -> list[int]:
        """What all options of a row share cannot set nameless ones apart."""
        return _row_columns(self.schema) if self.with_row_features and self.constants else []

    @property
    def size(self) -> int:
        return self.side + self.with_side + int(input_counts(self._row_features).sum()) * self.constants

    @property
    def _row_features(self) -> Sequence[Feature]:
        return [self.schema.features[at] for at in self.row_columns]

    def matrix(self, x: Floats, rows: Ints, labels: Ints, first_side: Ints | None = None) -> Any:
        """Return the terms, as a sparse matrix, of each label in the row that stands beside it."""
        x = (x / 2 - self.means / 2) / (self.scales / 2)
        entries: list[tuple[Any, Any]] = [(labels, 1.0)] if self.constants else []
        for one in self.label_features:
            cells = self._cells(one, x)[rows, labels]
            is_gap, known = np.isnan(cells), np.nan_to_num(cells)
            terms, values = (one.start + known.astype(int), 1.0) if one.categories else (one.start, known)
            entries.append((np.where(is_gap, one.gap, terms), np.where(is_gap, 1.0, values)))
        if self.with_side and first_side is not None:
            entries.append((self.side, first_side[rows] == labels))
        width = len(entries) + len(self.row_columns)
        terms, values = np.empty((len(rows), width), np.int32), np.empty((len(rows), width))
        for at, entry in enumerate(entries):
            terms[:, at], values[:, at] = entry
        if self.row_columns:
            inputs = sparse_rows(self._row_features, x[:, self.row_columns], np.zeros(len(self.row_columns)))
            places, numbers = (part.reshape(len(x), -1)[rows] for part in (inputs.indices, inputs.data))
            terms[:, len(entries) :] = self.side + self.with_side + places * self.constants + labels[:, None]
            values[:, len(entries) :] = numbers
        starts = np.arange(len(rows) + 1) * width
        return sparse.csr_array(
            (values.clip(-_FARTHEST, _FARTHEST).ravel(), terms.ravel(), starts), (len(rows), self.size)
        )

    def _cells(self, feature: LabelFeature, x: Floats) -> Floats:
        """Return a feature in shape (rows, m), with the same code for a category whichever label has it."""
        cells = x[:, feature.columns]
        for label, at in enumerate(feature.columns if feature.categories else ()):
            codes = np.array([*map(feature.categories.index, self.schema.features[at].values or ()), np.nan])
            cells[:, label] = codes[np.nan_to_num(cells[:, label], nan=-1).clip(-1, len(codes) - 1).astype(int)]
        return cells


def _row_columns(schema: Schema) -> list[int]:
    own = {at for columns in schema.label_columns().values() for at in columns}
    return [at for at in range(len(schema.features)) if at not in own]


def _mean_and_scale(cells: Floats, weights: Floats) -> tuple[float, float]:
    # In this unit no square overflows.
    unit = float(np.fmax.reduce(np.abs(cells), axis=None, initial=0)) or 1.0
    cells, each = cells / unit, weights * ~np.isnan(cells)
    total = each.sum() or 1.0
    mean = np.nansum(cells * each) / total
    centres = feature_means(cells.T)[:, None] if cells.shape[1] > 1 else mean
    spread = np.sqrt(np.nansum((cells - centres) ** 2 * each) / total)
    return mean * unit, spread * unit if spread > 1e-12 else unit
