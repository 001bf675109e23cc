"""Where each row puts each label that it ranks. A log of comparisons has two placings a row, however many labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.description.inference import effective_units
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Bools, Floats, Ints

#: Whether every row ranks all labels (ties and top-k lists do), only some, or just two.
Extent: TypeAlias = Literal["complete", "incomplete", "comparisons"]
#: What each pair adds to the label that is ahead, and to the one behind.
Credit: TypeAlias = Callable[[ListedPairs], tuple[Any, Any]]


@dataclass(frozen=True, eq=False)
class Placings:
    """A placing is one label in one row. Every row must know a pair and have a weight above 0."""

    data: Dataset
    #: The worst position. A part of the data keeps that of the whole, so that their positions can be compared.
    last: int
    row: Ints
    label: Ints
    #: Wins less losses within the row.
    balance: Floats

    @classmethod
    def of(cls, data: Dataset, last: int | None = None) -> "Placings":
        sums = _summed(data.truth, lambda pairs: (1.0 - pairs.tied, pairs.tied - 1.0))
        row, label = np.repeat(np.arange(len(data)), np.diff(sums.indptr)), sums.indices.astype(np.int64)
        return cls(data, last or int(np.count_nonzero(np.bincount(label))), row, label, sums.data)

    def summed(self, credit: Credit) -> Floats:
        """Return, for each placing, the credit from its row's pairs."""
        return np.asarray(_summed(self.data.truth, credit).data)

    @property
    def labels(self) -> int:
        return len(self.data.labels)

    @cached_property
    def ranked(self) -> Bools:
        return np.bincount(self.label, minlength=self.labels) > 0

    @cached_property
    def rivals(self) -> Ints:
        """How many other labels the placing's row ranks."""
        return np.bincount(self.row)[self.row] - 1

    @property
    def extent(self) -> Extent:
        if self.rivals.min() == self.ranked.sum() - 1:
            return "complete"
        return "comparisons" if self.rivals.max() == 1 else "incomplete"

    @cached_property
    def beaten(self) -> Floats:
        """The share of its rivals that are ahead of the label. One that is tied or in no known order counts half."""
        return (1 - self.balance / self.rivals) / 2

    def position(self, beaten: Any) -> Any:
        """Return the position. A row of few labels is stretched, so that its last is as bad as a complete row's."""
        return 1 + (self.last - 1) * beaten

    def first(self) -> Floats:
        """Return each placing's share of its row's first place, which all labels with none ahead of them share."""
        unbeaten = self.summed(lambda pairs: (0, ~pairs.tied)) == 0
        return np.asarray(unbeaten / np.maximum(np.bincount(self.row, unbeaten), 1)[self.row])

    @cached_property
    def row_count(self) -> Floats:
        """How many rows each stands for."""
        return np.ones(len(self.data)) if self.data.counts is None else self.data.counts.astype(np.float64)

    @property
    def rows(self) -> int:
        return int(self.row_count.sum())

    @cached_property
    def row_weight(self) -> Floats:
        """Weight times count. They add up to `rows`."""
        if self.data.weights is None:
            return self.row_count
        weights = self.data.weights / self.data.weights.max()
        return np.asarray(self.row_count * weights / np.average(weights, weights=self.row_count))

    @cached_property
    def unit_copies(self) -> Floats:
        """How many independent units each stands for. The copies of a row in a group stay in that group."""
        return self.row_count if self.data.units is None else np.ones(self.row_unit.max() + 1)

    @cached_property
    def effective_units(self) -> float:
        return float(effective_units(np.bincount(self.row_unit, self.row_weight)[:, None], self.unit_copies)[0])

    @cached_property
    def weight(self) -> Floats:
        return self.row_weight[self.row]

    @cached_property
    def totals(self) -> tuple[Floats, Floats]:
        return self.data.truth.totals(self.row_weight)

    @cached_property
    def are_linked(self) -> Bools:
        """For each two labels: whether they meet, if only through others."""
        parts = connected_components(sum(self.totals) > 0, connection="weak")[1]
        return np.asarray(np.equal.outer(parts, parts))

    @cached_property
    def label_units(self) -> Floats:
        """For each label, the number of independent units that rank it, in effect."""
        return effective_units(self.by_unit(self.rivals), self.unit_copies)

    @cached_property
    def row_unit(self) -> Ints:
        units = self.data.units
        return np.arange(len(self.data)) if units is None else np.unique(units, return_inverse=True)[1]

    def squared_leads(self) -> Floats:
        """Return, for each two labels, the sum over units of the square of the one's wins less the other's."""
        if self.data.units is None:
            squares = self.data.truth.totals(self.row_weight**2 / self.row_count)[0]
        else:
            leads, start, shape = 0, 0, (len(self.unit_copies), self.labels**2)
            for pairs in _batches(self.data.truth):
                rows, low, high = start + pairs.row, *np.sort([pairs.ahead, pairs.behind], axis=0)
                amounts = self.row_weight[rows] * np.where(pairs.ahead == low, 1, -1) * ~pairs.tied
                leads += sparse.csr_array((amounts, (self.row_unit[rows], low * self.labels + high)), shape)
                start += len(pairs)
            squares = np.reshape(self.unit_copies @ leads**2, (self.labels, self.labels))
        return np.asarray(squares + squares.T)

    def by_label(self, amounts: Any) -> Floats:
        return np.bincount(self.label, amounts, self.labels).astype(np.float64)

    def by_unit(self, amounts: Any) -> Any:
        """Return weighted sums, as a sparse matrix of units × labels. All such matrices store the same cells."""
        shape = self.row_unit.max() + 1, self.labels
        return sparse.csr_array((self.weight * amounts, (self.row_unit[self.row], self.label)), shape)


def _summed(truth: Truth, credit: Credit) -> Any:
    """Return a sparse matrix of rows × labels, with a cell for every label in a known pair, even if it is 0."""
    parts = []
    for pairs in _batches(truth):
        amounts = np.concatenate([np.broadcast_to(side, pairs.tied.shape) for side in credit(pairs)], dtype=np.float64)
        cells = np.tile(pairs.row, 2), np.concatenate([pairs.ahead, pairs.behind])
        parts.append(sparse.csr_array((amounts, cells), (len(pairs), truth.labels)))
    return sparse.vstack(parts, format="csr")


def _batches(truth: Truth) -> Iterator[ListedPairs]:
    if truth.is_log:
        yield truth.pairs
    else:
        yield from (ListedPairs.of(rows) for _, rows in truth.batches())
