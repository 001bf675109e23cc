"""Train the forest and the kernel, and turn their predictions into a choice and into expected values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Values
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.regret import judging
from lrml_weka.rankers.regret.examples import (
    VIEWS,
    Examples,
    encoded,
    positions_of,
    relative_weights,
    split,
    values_or_positions,
    views_of,
)
from lrml_weka.rankers.regret.forest import Forest, main_differences
from lrml_weka.rankers.regret.kernel import Kernel
from lrml_weka.rankers.shared.scaling import Encoder
from lrml_weka.rankers.shared.threads import serial_blas, side_by_side

_ROWS_AT_ONCE = 1000
_SMOOTH_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Selector:
    inputs: Encoder
    forest: Forest
    kernel: Kernel
    #: The recipes, as in `judging`, for the scores that order the labels and for their expected values.
    choosing: Floats
    expecting: Floats
    calibration: Floats
    #: A forest of the costs with large leaves, since a rare and huge loss shows only in the mean of many rows.
    #: Models of format 3 have none.
    smooth: Forest | None = None

    @classmethod
    def fit(cls, data: Dataset, seed: int, threads: int) -> Self:
        data = data.take(data.truth.ordered + data.truth.tied > 0)
        weights, positions, labels = relative_weights(data), positions_of(data.truth), len(data.labels)
        values = values_or_positions(data.truth)
        # In this unit all costs are at most 1 in size, so that their squares are finite.
        unit = values.sign * (np.nanmax(np.abs(values.numbers)) or 1.0)
        known = values.known / unit
        middle = float(np.nanmean(known))
        costs = np.nan_to_num(Values(known).costs(), nan=middle)

        random = np.random.default_rng(seed)
        part_of, held_out = split(np.arange(len(data)) if data.units is None else data.units, random)
        with serial_blas():
            encoder, views = Encoder.fit(data.features, data.x), views_of(costs - middle, positions, weights)
            examples = Examples(encoded(encoder, data.x), views.reshape(len(data), -1), weights, part_of, held_out)
            of_costs = replace(examples, targets=views[:, 0])
            forest, by_forest = Forest.fit(examples, main_differences(examples, labels), random, threads)
            kernel, by_kernel = Kernel.fit(examples, random)
            guide, tried = main_differences(of_costs, labels), min(examples.x.shape[1], _SMOOTH_COLUMNS)
            smooth, by_smooth = Forest.fit(of_costs, guide, random, threads, tried, 2 * math.isqrt(len(data)))
            by_model = [by_forest, by_kernel, by_smooth]
            rows = np.concatenate(held_out) if held_out else np.arange(len(data))
            if not held_out:
                by_model = [model.predictions(examples.x) for model in (forest, kernel, smooth)]
            predictions, weights = _stacked(by_model, labels), weights[rows]
            choosing = _choosing_recipe(predictions, costs[rows], weights)
            expecting = judging.expecting_recipe(predictions, known[rows], weights, middle) * unit
            scores = judging.follow(choosing, predictions)
            calibration = judging.calibrate(scores, data.truth.take(rows), weights) if held_out else np.ones(2)
        return cls(encoder, forest, kernel, choosing, expecting, calibration, smooth)

    @property
    def trusts_ranks(self) -> bool:
        return bool((self.choosing[: 2 * VIEWS] == 1).all())

    def predict(self, x: Floats, threads: int) -> tuple[PairBits, Floats]:
        """Return the order and the expected values."""
        models, labels = [self.forest, self.kernel, *filter(None, [self.smooth])], self.choosing.shape[1]

        def some(start: int) -> list[Floats]:
            inputs = encoded(self.inputs, x[start : start + _ROWS_AT_ONCE])
            predictions = _stacked([model.predictions(inputs) for model in models], labels)  # type: ignore[attr-defined]
            return [judging.follow(recipe, predictions) for recipe in (self.choosing, self.expecting)]

        with serial_blas():
            found = side_by_side(some, range(0, len(x), _ROWS_AT_ONCE), threads if len(x) > _ROWS_AT_ONCE else 1)
        scores, values = np.concatenate([np.zeros((2, 0, labels)), *found], axis=1)
        return judging.bits_of(scores, self.calibration), values

    def is_sound(self, features: int, labels: int) -> bool:
        columns = encoded(self.inputs, np.zeros((1, features))).shape[1]
        return bool(
            self.forest.is_sound(columns, VIEWS * labels)
            and self.kernel.is_sound(columns, VIEWS * labels)
            and (self.smooth is None or self.smooth.is_sound(columns, labels))
            and self.choosing.shape == self.expecting.shape == (2 * VIEWS + bool(self.smooth) + 1, labels)
            and self.calibration.shape == (2,)
            and self.calibration.min() > 0
        )


def _choosing_recipe(predictions: Floats, costs: Floats, weights: Floats) -> Floats:
    """Return equal weights, unless expected values choose better: ranks hide a label's rare and huge losses."""
    best = judging.equal_recipe(len(predictions), costs.shape[1])
    best[2 * VIEWS] = 0
    # With few such losses, the other views can seem to foretell them by chance. So the costs alone are tried first.
    of_costs = predictions * (np.arange(len(predictions)) % VIEWS == 0)[:, None, None]
    for allowed in (of_costs, predictions):
        expecting = judging.expecting_recipe(allowed, costs, weights, 0)
        if judging.chooses_better(
            judging.follow(expecting, predictions), judging.follow(best, predictions), costs, weights
        ):
            best = expecting
    return best


def _stacked(by_model: Sequence[Floats], labels: int) -> Floats:
    """Return the models' predictions in shape (predictions, rows, m)."""
    return np.hstack(by_model).reshape(len(by_model[0]), -1, labels).swapaxes(0, 1)
