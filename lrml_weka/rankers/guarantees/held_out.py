"""The independent units of a data set, and the rows that speak for those that are held out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.data.repeats import unnamed_cases
from lrml_weka.data.truth import Truth
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.answering import batches_of_bits
from lrml_weka.rankers.base import Ranker

#: Past this many rows × m × m, large units are judged by a random sample of their rows.
_MOST_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows that order a pair. Each unit counts alike, and so does each row within a unit."""

    data: Dataset
    #: Each row's unit, from 0, in the order in which the units were drawn.
    unit: Ints

    @property
    def units(self) -> int:
        return len(np.unique(self.unit))

    @property
    def shares(self) -> Floats:
        """The rows' weights, which add up to 1 in each unit."""
        return 1 / np.bincount(self.unit)[self.unit]

    def take(self, rows: Any) -> "Sample":
        return Sample(self.data.take(rows), self.unit[rows])

    def by_unit(self, by_row: NDArray[Any]) -> Floats:
        return np.bincount(self.unit, by_row * self.shares).astype(np.float64)

    def predicted(self, ranker: Ranker) -> Iterator[tuple[PairBits, Truth]]:
        for rows, predicted in batches_of_bits(ranker, NewRows(self.data.x, offered=self.data.truth.offered)):
            yield predicted, self.data.truth.take(rows)


@dataclass(frozen=True, eq=False)
class Units:
    data: Dataset
    #: Each row's unit: its group or ID, or else its features.
    of_row: Ints
    #: In random order, those with a row that orders a pair. No other can show an error.
    drawn: Ints
    seed: int

    @classmethod
    def of(cls, data: Dataset, seed: int) -> "Units":
        named = unnamed_cases(data) if data.units is None else data.units
        of_row = np.arange(len(data)) if named is None else np.unique(named, return_inverse=True)[1]
        telling = np.flatnonzero(np.bincount(of_row, data.truth.ordered))
        return cls(data, of_row, np.random.default_rng(seed).permutation(telling), seed)

    def __len__(self) -> int:
        return len(self.drawn)

    @property
    def are_rows(self) -> bool:
        return int(self.of_row.max()) + 1 == len(self.of_row)

    @property
    def noun(self) -> str:
        """The word for a unit in a message."""
        return "row" if self.are_rows else "case" if self.data.groups is None else "group"

    @property
    def weighing(self) -> str:
        """A sentence that says what an average is taken over."""
        if self.are_rows:
            return "Each row counts alike, however many pairs it orders."
        shared = "a group" if self.data.groups is not None else "an ID" if self.data.ids else "their features"
        meaning = "" if self.noun == "group" else f"Rows that share {shared} are one case. "
        return f"{meaning}Each {self.noun} counts alike, however many rows and pairs it has."

    def without(self, units: Ints) -> Dataset:
        return self.data.take(~np.isin(self.of_row, units))

    def sample(self, units: Ints, most_cells: int = _MOST_CELLS) -> Sample:
        """Return rows of these units. Every unit keeps at least one, and all its rows have the same chance."""
        place = np.full(len(self.of_row), -1)
        place[units] = np.arange(len(units))
        unit = place[self.of_row]
        rows = np.flatnonzero((unit >= 0) & (self.data.truth.ordered > 0))
        rows = np.random.default_rng(self.seed).permutation(rows)
        rows = rows[np.argsort(unit[rows], kind="stable")]
        turn = np.arange(len(rows)) - np.searchsorted(unit[rows], unit[rows])
        rows = np.sort(rows[turn < max(1, most_cells // (len(units) * len(self.data.labels) ** 2))])
        return Sample(self.data.take(rows), unit[rows])


def ranks_all(truth: Truth) -> Bools:
    """Return which rows know every pair of the labels on offer."""
    labels = truth.labels if (offered := truth.offered) is None else offered.sum(axis=1)
    return np.asarray(truth.ordered + truth.tied == labels * (labels - 1) // 2)
