"""Correctness, completeness and Kendall's tau of predicted relations."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Floats, Relations

PROTOCOLS = ("thesis", "corrected")
MEASURES = ("correctness", "completeness", "product", "kendall_tau")


@dataclass(frozen=True)
class Scores:
    """Means over rows or folds. None is undefined: nothing was left to average."""

    correctness: float | None
    completeness: float | None
    kendall_tau: float | None
    #: Rows whose truth orders some pair, but on which every such pair was abstained from.
    abstained_rows: int

    @property
    def product(self) -> float | None:
        if self.completeness is None:
            return None
        return (self.correctness or 0.0) * self.completeness

    def as_dict(self) -> dict[str, float | None]:
        return {name: getattr(self, name) for name in (*MEASURES, "abstained_rows")}


def score(truth: Relations, predicted: Relations, protocol: str = "corrected") -> Scores:
    """Average over rows. Only pairs that the truth orders count, and rows without any are left out.

    A row with no decided pair has correctness 0 in the thesis protocol and none in the corrected one.
    """
    concordant = (predicted & truth).sum(axis=(1, 2))
    discordant = (predicted & transposed(truth)).sum(axis=(1, 2))
    ordered = truth.sum(axis=(1, 2))
    known = ordered > 0
    margin, decided = (concordant - discordant)[known], (concordant + discordant)[known]
    correctness = margin / np.maximum(decided, 1)
    return Scores(
        correctness=_mean(correctness if protocol == "thesis" else correctness[decided > 0]),
        completeness=_mean(decided / ordered[known]),
        kendall_tau=_mean(margin / ordered[known]),
        abstained_rows=int((decided == 0).sum()),
    )


def average(folds: Iterable[Scores]) -> Scores:
    """Average over folds, leaving out those in which a measure is undefined."""
    folds = list(folds)

    def mean_of(measure: str) -> float | None:
        values = [getattr(fold, measure) for fold in folds]
        return _mean(np.array([value for value in values if value is not None]))

    return Scores(
        correctness=mean_of("correctness"),
        completeness=mean_of("completeness"),
        kendall_tau=mean_of("kendall_tau"),
        abstained_rows=sum(fold.abstained_rows for fold in folds),
    )


def _mean(values: Floats) -> float | None:
    # Added left to right, as Java does: the last bit decides a value that lies on a rounding boundary.
    return float(np.cumsum(values)[-1] / len(values)) if len(values) else None
