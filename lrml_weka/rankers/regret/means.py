"""The choice on a table without features: the labels in the order of their mean values."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.regret import judging
from lrml_weka.rankers.regret.examples import relative_weights, values_or_positions


@dataclass(frozen=True, eq=False)
class LabelMeans:
    values: Floats
    #: The least is best. Unlike `values`, they count a gap as its row's worst where the data do.
    scores: Floats
    calibration: Floats

    @classmethod
    def fit(cls, data: Dataset) -> Self:
        values, weights = values_or_positions(data.truth), relative_weights(data)
        means = values.label_means(weights / weights.sum())
        # Nothing is said of a label without a value, but a model file holds only finite numbers.
        means = np.nan_to_num(means, nan=float(np.nanmean(means)))
        scores, rows = values.sign * means, values.offers_choice
        if not values.skips_gaps and rows.any():
            scores = weights[rows] / weights[rows].sum() @ values.costs()[rows]
        scores = scores / (np.abs(scores).max() or 1.0)
        return cls(means, scores, judging.calibrate(np.tile(scores, (len(data), 1)), data.truth, weights))

    def predict(self, x: Floats, threads: int) -> tuple[PairBits, Floats]:
        """Return the order and the expected values."""
        scores, values = (np.tile(part, (len(x), 1)) for part in (self.scores, self.values))
        return judging.bits_of(scores, self.calibration), values

    def is_sound(self, features: int, labels: int) -> bool:
        shapes = self.values.shape, self.scores.shape, self.calibration.shape
        return bool(shapes == ((labels,), (labels,), (2,)) and self.calibration.min() > 0)
