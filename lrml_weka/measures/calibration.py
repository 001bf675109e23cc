"""How far the pairs' confidences lie from the shares that come true."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lrml_weka.measures.judged import Judged, Tally
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats, Ints

#: Of equal width, from 0 to 1.
BINS = 10


@dataclass(frozen=True, eq=False)
class BinnedTally(Tally):
    """A tally with an entry for each pair and bin that occurs, rather than for each row.

    The points are confidences minus outcomes, which cancel within an entry. They hold the rows' weights already.
    """

    entries: Ints

    @classmethod
    def summed(cls, points: Floats, weights: Floats, entries: Ints) -> "BinnedTally":
        totals = np.bincount(entries, weights)
        occurring = np.flatnonzero(totals)
        return cls(np.bincount(entries, points)[occurring], totals[occurring], occurring)

    @classmethod
    def joined(cls, parts: Sequence[Tally]) -> "BinnedTally":
        return cls.summed(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def mean(self, weights: Floats | None = None) -> float | None:
        return float(np.abs(self.points).sum() / self.out_of.sum()) if len(self.entries) else None


def calibration_error(rows: Judged) -> Tally:
    """Return the pairs' expected calibration error. Each counts by the rows that know it, and a tie is half a win."""
    low, high = np.triu_indices(rows.truth.relations.shape[1], k=1)
    row, pairs = np.nonzero(rows.truth.known[:, low, high])
    # Only the known pairs are looked up, since a row of a log knows one of thousands.
    claims = (rows.answers.predicted or PairBits.from_preferences(rows.predicted)).confidences
    confidences = (1 + (claims[row, 2 * pairs] - claims[row, 2 * pairs + 1])) / 2
    cells = row, low[pairs], high[pairs]
    outcomes = rows.truth.relations[cells] + rows.truth.ties[cells] / 2
    weights = np.ones(len(row)) if rows.weights is None else rows.weights[row]
    # A forest's votes lie on the bins' edges, give or take their rounding.
    bins = np.clip((confidences * BINS + 1e-6).astype(np.int64), 0, BINS - 1)
    return BinnedTally.summed((confidences - outcomes) * weights, weights, pairs * BINS + bins)
