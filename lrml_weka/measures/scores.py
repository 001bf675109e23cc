"""All measures of one set of predictions, and their means over folds."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from lrml_weka.measures import formulas as measures
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.tables import MEASURES


@dataclass(frozen=True)
class Scores:
    """Indexed by a measure's name. None is undefined: nothing was left to average."""

    values: Mapping[str, float | None]
    #: Rows whose truth orders some pair, but on which no such pair was stated.
    abstained_rows: int

    def __getitem__(self, measure: str) -> float | None:
        return self.values[measure]

    def as_dict(self) -> dict[str, float | None]:
        return {**self.values, "abstained_rows": self.abstained_rows}


def score(truth: Preferences, predicted: Preferences, protocol: str = "corrected") -> Scores:
    rows = measures.Judged(truth, predicted, protocol)
    return Scores({name: measure.function(rows) for name, measure in MEASURES.items()}, int((rows.stated == 0).sum()))


def average(folds: Iterable[Scores]) -> Scores:
    """Leaves out the folds in which a measure is undefined. The product is that of the means, as in the thesis."""
    folds = list(folds)
    means = {name: measures.mean(np.array(defined(folds, name))) for name in MEASURES}
    means["product"] = measures.product_of(means["correctness"], means["completeness"])
    return Scores(means, sum(fold.abstained_rows for fold in folds))


def defined(folds: Iterable[Scores], measure: str) -> list[float]:
    return [value for fold in folds if (value := fold[measure]) is not None]
