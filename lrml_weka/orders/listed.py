"""Preferences held by how many are known, for data such as a log with one comparison a row."""

from dataclasses import dataclass

import numpy as np

from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Ints


@dataclass(frozen=True, eq=False)
class ListedPairs:
    """Row i knows the pairs from `starts[i]` up to `starts[i + 1]`. Each is listed once, a tie too."""

    labels: int
    starts: Ints
    ahead: Ints
    behind: Ints
    tied: Bools

    @classmethod
    def of(cls, rows: Preferences) -> "ListedPairs":
        count, labels, _ = rows.relations.shape
        row, ahead, behind = np.nonzero(rows.relations | np.triu(rows.ties))
        return cls(labels, np.searchsorted(row, np.arange(count + 1)), ahead, behind, rows.ties[row, ahead, behind])

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def row(self) -> Ints:
        """The row of each listed pair."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def take(self, rows: Ints) -> "ListedPairs":
        firsts = self.starts[:-1][rows]
        counts = self.starts[1:][rows] - firsts
        starts = np.concatenate([[0], counts.cumsum()])
        chosen = np.repeat(firsts - starts[:-1], counts) + np.arange(starts[-1])
        return ListedPairs(self.labels, starts, self.ahead[chosen], self.behind[chosen], self.tied[chosen])

    def dense(self) -> Preferences:
        cells, shape = (self.row, self.ahead, self.behind), (len(self), self.labels, self.labels)
        relations = np.zeros(shape, bool)
        relations[cells] = ~self.tied
        if not self.tied.any():
            return Preferences.of(relations)
        ties = np.zeros(shape, bool)
        ties[cells] = ties[cells[0], self.behind, self.ahead] = self.tied
        return Preferences(relations, ties)
