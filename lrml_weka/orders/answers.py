"""All that a ranker says of some rows, and how a label is chosen from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Shortlists:
    #: Shape (rows, m).
    members: Bools
    #: How near the best value a label must be to count as a best one.
    within: float | None = None


@dataclass(frozen=True, eq=False)
class Answers:
    said: Preferences
    #: None where only the orders are known.
    predicted: PairBits | None = None
    shortlists: Shortlists | None = None
    #: Shape (rows, m, 2): the range that holds each label's value with a guaranteed probability.
    value_intervals: Floats | None = None

    @property
    def values(self) -> Floats | None:
        """Shape (rows, m): each label's expected cost or score, or NaN."""
        return self.predicted.values if self.predicted else None

    @cached_property
    def shares(self) -> Floats | None:
        """Shape (rows, m): each label's chance of being chosen among those on offer."""
        if self.predicted is None or (utilities := self.predicted.utilities) is None:
            return None
        odds = np.nan_to_num(np.exp(utilities - np.fmax.reduce(utilities, axis=1, keepdims=True)))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True).clip(min=1))

    @cached_property
    def confidences(self) -> Floats:
        return (self.predicted or PairBits.from_preferences(self.said)).pair_confidences()

    @cached_property
    def offered(self) -> Bools:
        """Shape (rows, m): the labels that are on offer."""
        known = self.predicted.offered if self.predicted else None
        return np.ones(self.said.relations.shape[:2], bool) if known is None else known

    @cached_property
    def choices(self) -> Ints:
        """Each row's labels in the order to try them: by wins minus losses, then summed confidence, then as listed.

        Those that are not on offer come last, and are no choices.
        """
        balance = self.said.relations.sum(axis=2) - self.said.relations.sum(axis=1)
        return np.lexsort((-self.confidences.sum(axis=2).round(9), -balance, ~self.offered))

    @cached_property
    def intervals(self) -> Ints:
        """Shape (rows, m, 2): the best and the worst position that the stated pairs leave each label; 0 if absent."""
        relations, last = self.said.relations, self.offered.sum(axis=1, keepdims=True)
        ends = np.stack([1 + relations.sum(axis=1), last - relations.sum(axis=2)], axis=2)
        return np.where(self.offered[:, :, None], ends, 0)
