"""Features as finite numbers of a moderate size, whatever the table held."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from lrml_weka.data.schema import Feature, Nominal, Numeric
from lrml_weka.orders.types import Floats, Ints, Singles

#: The commonest nominal values get a dense column each. Only the linear member sees the others.
DENSE_VALUES = 128
_QUANTILES = np.linspace(0, 1, 65)
#: In standard deviations.
_FARTHEST = 30
_MISSING = -1


@dataclass(frozen=True, eq=False)
class Inputs:
    #: Numeric features in standard deviations from their mean, which stands in for a missing one.
    scaled: Singles
    #: The same by their rank among the training rows, from 0 to 1.
    ranked: Singles
    #: Ones for common nominal values and for gaps.
    flags: Singles
    #: Ones for the other nominal values.
    rare: sparse.csr_array

    def __len__(self) -> int:
        return len(self.scaled)

    def take(self, rows: Ints | slice) -> "Inputs":
        return Inputs(self.scaled[rows], self.ranked[rows], self.flags[rows], self.rare[rows])


@dataclass(frozen=True, eq=False)
class Encoder:
    """It sees no ranking, so the rows that are held out to weigh the members may shape it."""

    numeric: Ints
    #: One row for each numeric feature: see `_scale`.
    scales: Floats
    quantiles: Floats
    #: Rows of (feature, value), commonest first. A gap is the value -1, of a numeric feature too.
    values: Ints

    @classmethod
    def fit(cls, features: Sequence[Feature], x: Floats) -> Self:
        numeric, scales, quantiles, counted = [], [], [], []
        for at, (feature, column) in enumerate(zip(features, x.T, strict=True)):
            present = column[np.isfinite(column)]
            if isinstance(feature, Numeric) and present.size and present.min() < present.max():
                numeric.append(at)
                scales.append(_scale(present))
                quantiles.append(np.quantile(present, _QUANTILES, method="nearest"))
            codes = _codes(column) if isinstance(feature, Nominal) else np.full(len(x) - len(present), _MISSING)
            values, counts = np.unique(codes, return_counts=True)
            counted += [(-count, at, value) for value, count in zip(values, counts, strict=True) if count < len(x)]
        return cls(
            np.array(numeric, np.int64),
            np.reshape(scales, (-1, 5)),
            np.reshape(quantiles, (-1, len(_QUANTILES))),
            np.array(sorted(counted), np.int64).reshape(-1, 3)[:, 1:],
        )

    def encode(self, x: Floats) -> Inputs:
        low, high, unit, mean, spread = self.scales.T
        numbers = x[:, self.numeric]
        with np.errstate(over="ignore"):
            scaled = np.nan_to_num((numbers.clip(low, high) / unit - mean) / spread).clip(-_FARTHEST, _FARTHEST)
        ranked = np.zeros(scaled.shape, np.float32)
        for at, quantiles in enumerate(self.quantiles):
            steps, step_of = np.unique(quantiles, return_inverse=True)
            shares = np.bincount(step_of, _QUANTILES) / np.bincount(step_of)
            ranked[:, at] = np.nan_to_num(np.interp(numbers[:, at] / 2, steps / 2, shares).clip(0, 1), nan=0.5)
        ones = self._ones(x)
        # Never empty, so that every member has a column even if all features are constant.
        flags = ones[:, :DENSE_VALUES].toarray() if self.values.size or self.numeric.size else np.zeros((len(x), 1))
        return Inputs(scaled.astype(np.float32), ranked, flags.astype(np.float32), ones[:, DENSE_VALUES:])

    def _ones(self, x: Floats) -> sparse.csr_array:
        rows, columns = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for feature in np.unique(self.values[:, 0]):
            own = np.flatnonzero(self.values[:, 0] == feature)
            own = own[np.argsort(self.values[own, 1])]
            codes = _codes(x[:, feature])
            nearest = own[np.searchsorted(self.values[own, 1], codes).clip(max=len(own) - 1)]
            rows.append(np.flatnonzero(self.values[nearest, 1] == codes))
            columns.append(nearest[rows[-1]])
        cells = np.concatenate(rows), np.concatenate(columns)
        return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(len(x), len(self.values)))


def _scale(values: Floats) -> tuple[float, ...]:
    """Return two fences against outliers, a unit in which squares are finite, the mean and the deviation."""
    low, high = map(float, np.quantile(values, (0.05, 0.95), method="nearest"))
    margin = 5 * (high - low) or math.inf
    fenced = values.clip(low - margin, high + margin)
    unit = np.abs(fenced).max()
    return low - margin, high + margin, unit, (fenced / unit).mean(), (fenced / unit).std()


def _codes(column: Floats) -> Ints:
    return np.where(np.isfinite(column), column.clip(0, 2**31), _MISSING).astype(np.int64)
