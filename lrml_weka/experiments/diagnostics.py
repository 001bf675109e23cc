"""Counts that show where a ranker errs: by pair of labels, and by confidence."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Floats, Ints

#: Of equal width, from one half to 1.
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class ConfidenceBin:
    """The known pairs whose likelier direction had about this confidence, and the share of them that it got right."""

    confidence: float
    right: float
    pairs: int


@dataclass(frozen=True)
class PairRecord:
    """Of the test rows whose truth orders two labels, how many stated an order for them, and a wrong one."""

    labels: tuple[str, str]
    ordered: int
    stated: int
    wrong: int


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """The first four count test rows for each pair, in shape (m, m)."""

    #: Whatever the truth says.
    unordered: Ints
    ordered: Ints
    stated: Ints
    wrong: Ints
    #: For each bin: its pairs, their summed confidences, and how many were right. A true tie is half right.
    bins: Floats

    @classmethod
    def of(cls, truth: Preferences, said: Preferences, predicted: PairBits) -> "Diagnostics":
        ordered, stated = (rows.relations | transposed(rows.relations) for rows in (truth, said))
        wrong = (said.relations & transposed(truth.relations)).sum(axis=0)
        counted = np.triu(truth.known)
        forwards = predicted.pair_confidences()[counted]
        outcomes = truth.relations[counted] + truth.ties[counted] / 2
        confidences, right = np.maximum(forwards, 1 - forwards), np.where(forwards >= 0.5, outcomes, 1 - outcomes)
        places = np.minimum(((confidences - 0.5) * 2 * CONFIDENCE_BINS + 1e-9).astype(int), CONFIDENCE_BINS - 1)
        bins = np.array(
            [np.bincount(places, weights, CONFIDENCE_BINS) for weights in (None, confidences, right)], float
        )
        return cls((~stated).sum(axis=0), ordered.sum(axis=0), (ordered & stated).sum(axis=0), wrong + wrong.T, bins)

    @classmethod
    def total(cls, parts: Iterable["Diagnostics"]) -> "Diagnostics":
        return cls(*(sum(counts) for counts in zip(*(vars(part).values() for part in parts), strict=True)))  # type: ignore[arg-type]

    def calibration(self) -> list[ConfidenceBin]:
        filled = (column for column in self.bins.T.tolist() if column[0])
        return [ConfidenceBin(summed / pairs, right / pairs, int(pairs)) for pairs, summed, right in filled]

    def pairs(self, labels: tuple[str, ...]) -> list[PairRecord]:
        return [
            PairRecord((labels[a], labels[b]), int(self.ordered[a, b]), int(self.stated[a, b]), int(self.wrong[a, b]))
            for a, b in combinations(range(len(labels)), 2)
        ]
