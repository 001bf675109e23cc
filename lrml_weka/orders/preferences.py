"""Rows of preferences in which each pair of labels is ordered, tied or unknown."""

from dataclasses import dataclass

import numpy as np

from lrml_weka.orders.relations import from_positions, ranked_labels, transposed
from lrml_weka.orders.types import Bools, Ints, Positions, Relations


@dataclass(frozen=True, eq=False)
class Preferences:
    """A pair that is neither ordered nor tied is unknown in a truth, and abstained from in a prediction."""

    relations: Relations
    #: Symmetric, with an empty diagonal.
    ties: Relations

    @classmethod
    def of(cls, relations: Relations, ties: Relations | None = None) -> "Preferences":
        return cls(relations, np.broadcast_to(False, relations.shape) if ties is None else ties)

    @classmethod
    def from_positions(cls, positions: Positions) -> "Preferences":
        """Equal positions tie. NaN is unranked; infinity is below all ranked labels, in an unknown order."""
        equal = (positions[:, :, None] == positions[:, None, :]) & np.isfinite(positions)[:, :, None]
        return cls(from_positions(positions), equal & ~np.eye(positions.shape[1], dtype=bool))

    @property
    def known(self) -> Relations:
        """Symmetric: which pairs are ordered or tied."""
        return self.relations | transposed(self.relations) | self.ties

    def take(self, rows: Ints | slice) -> "Preferences":
        # Ties that `of` filled in take no memory, and must not start to.
        return Preferences.of(self.relations[rows], self.ties[rows] if any(self.ties.strides) else None)

    def restricted(self, pairs: Bools) -> "Preferences":
        """Every pair outside the symmetric mask becomes unknown."""
        return Preferences(self.relations & pairs, self.ties & pairs)

    def positions(self) -> Positions:
        """Rank by wins minus losses. Equal balances share a position, and a label in no known pair is NaN."""
        balance = (self.relations.sum(axis=2) - self.relations.sum(axis=1)).astype(np.float64)
        balance[~ranked_labels(self.relations | self.ties)] = np.nan
        ahead = (balance[:, None, :] > balance[:, :, None]).sum(axis=2)
        return np.where(np.isnan(balance), np.nan, ahead + 1.0)
