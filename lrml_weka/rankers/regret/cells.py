"""Expected values on a table with gaps, learnt from each measured cell by itself.

A row's mean says little where rows have different labels. So each label's level is worked out apart from the rows'
levels, and a forest and a kernel learn what is left from the features and the label.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Values
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.regret import judging
from lrml_weka.rankers.regret.examples import Examples, centred, encoded, relative_weights, split
from lrml_weka.rankers.regret.forest import Forest, main_differences
from lrml_weka.rankers.regret.kernel import Kernel
from lrml_weka.rankers.shared.scaling import Encoder
from lrml_weka.rankers.shared.threads import serial_blas, side_by_side

_MOST_CELLS, _CELLS_AT_ONCE = 100_000, 4000
#: A level is drawn towards the mean as if by so many cells.
_SHRINKAGE = 0.5
#: How far apart two labels lie, as a share of the usual distance between two rows.
_LABEL_DISTANCE = 0.7
#: Features that explain more than this share of where the gaps are show that those do not fall at random.
_EXPLAINED_GAPS = 0.02


@dataclass(frozen=True, eq=False)
class CellModel:
    inputs: Encoder
    forest: Forest
    kernel: Kernel
    #: Each label's level, in the unit.
    levels: Floats
    #: The data's amount for a cost of 1, the mean cost, and the height of a label's own column.
    scales: Floats
    calibration: Floats

    @classmethod
    def fit(cls, data: Dataset, values: Values, seed: int, threads: int) -> Self:
        has_values = ~np.isnan(values.numbers).all(axis=1)
        data, numbers, random = data.take(has_values), values.numbers[has_values], np.random.default_rng(seed)
        largest, weights = np.nanmax(np.abs(numbers)) or 1.0, relative_weights(data)
        unit = values.sign * largest * (np.nanstd(numbers / largest) or 1.0)
        costs, encoder = numbers / unit, Encoder.fit(data.features, data.x)
        middle, x = np.nanmean(costs), encoded(encoder, data.x)
        levels, height = _label_levels(costs - middle, weights), _LABEL_DISTANCE / 2 * (_usual_distance(x) or 1.0)

        part_of, held_rows = split(np.arange(len(data)) if data.units is None else data.units, random)
        cells = np.sort(random.permutation(np.flatnonzero(~np.isnan(costs)))[:_MOST_CELLS])
        rows, labels = np.divmod(cells, len(levels))
        held_out = [np.flatnonzero(np.isin(rows, held)) for held in held_rows]
        targets = (costs - middle - levels)[rows, labels, None]
        inputs = _cell_inputs(x, rows, labels, levels, height)
        examples = Examples(inputs, targets, weights[rows] / weights[rows].mean(), part_of[rows], held_out)
        with serial_blas():
            # Every tree sees every row, since a row's own cells tell most of its level.
            forest = Forest.fit(replace(examples, held_out=[]), targets, random, threads, (inputs.shape[1] + 1) // 2)[0]
            kernel, by_kernel = Kernel.fit(examples, random)
        scores = np.full(costs.shape, np.nan)
        scores.flat[cells[np.concatenate([cells[:0], *held_out])]] = by_kernel
        calibration = judging.calibrate(scores + levels, data.truth, weights)
        return cls(encoder, forest, kernel, levels, np.array([unit, middle, height]), calibration)

    def predict(self, x: Floats, threads: int) -> tuple[PairBits, Floats]:
        """Return the order and the expected values."""
        (unit, middle, height), step = self.scales, max(1, _CELLS_AT_ONCE // len(self.levels))

        def some(start: int) -> Floats:
            own = encoded(self.inputs, x[start : start + step])
            cells = np.divmod(np.arange(len(own) * len(self.levels)), len(self.levels))
            inputs = _cell_inputs(own, *cells, self.levels, height)
            return np.reshape(2 * self.forest.predictions(inputs) + self.kernel.predictions(inputs), (len(own), -1)) / 3

        with serial_blas():
            found = side_by_side(some, range(0, len(x), step), threads if len(x) > step else 1)
        costs = np.vstack([np.zeros((0, len(self.levels))), *found]) + self.levels
        return judging.bits_of(costs, self.calibration), (costs + middle) * unit

    def is_sound(self, features: int, labels: int) -> bool:
        columns = encoded(self.inputs, np.zeros((1, features))).shape[1] + labels + 1
        shapes = self.levels.shape, self.scales.shape, self.calibration.shape
        are_sound = self.forest.is_sound(columns, 1) and self.kernel.is_sound(columns, 1)
        return bool(are_sound and shapes == ((labels,), (3,), (2,)) and self.calibration.min() > 0)


def gaps_fall_at_random(data: Dataset, values: Values, seed: int, threads: int) -> bool:
    """Return whether neither the label nor the features tell, on held-out rows, which of a row's cells are empty."""
    random, gaps = np.random.default_rng(seed), centred(np.isnan(values.numbers).astype(np.float64))
    part_of, held_out = split(np.arange(len(data)) if data.units is None else data.units, random)
    if not held_out:
        return False
    x = encoded(Encoder.fit(data.features, data.x), data.x)
    examples = Examples(x, gaps, relative_weights(data), part_of, held_out)
    with serial_blas():
        predicted = Forest.fit(examples, main_differences(examples, gaps.shape[1]), random, threads, leaf=10)[1]
    true = gaps[np.concatenate(held_out)]
    return bool(((true - predicted) ** 2).sum() >= (1 - _EXPLAINED_GAPS) * (true**2).sum())


def _label_levels(costs: Floats, weights: Floats) -> Floats:
    """Fit each cell as its row's level plus its label's, by turns, and return the labels'."""
    known, levels = ~np.isnan(costs), np.zeros(costs.shape[1])
    for _ in range(30):
        of_rows = np.nansum(costs - levels, axis=1) / (known.sum(axis=1) + _SHRINKAGE)
        levels = weights @ np.nan_to_num(costs - of_rows[:, None]) / (weights @ known + _SHRINKAGE)
    return levels


def _usual_distance(x: NDArray[np.float32]) -> float:
    return float(np.abs(x - np.random.default_rng(0).permutation(x)).sum(axis=1).mean())


def _cell_inputs(
    x: NDArray[np.float32], rows: Ints, labels: Ints, levels: Floats, height: float
) -> NDArray[np.float32]:
    """Return each cell's features, a column for each label, and its label's level, so that like labels lie near."""
    of_labels = height * np.column_stack([np.eye(len(levels)), levels])
    return np.hstack([x[rows], of_labels.astype(np.float32)[labels]])
