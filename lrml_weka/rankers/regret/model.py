"""Train the forest and the kernel, and turn their predictions into a choice and into expected values."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Values
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.regret import judging
from lrml_weka.rankers.regret.examples import VIEWS, Examples, positions_of, split, views_of
from lrml_weka.rankers.regret.forest import Forest
from lrml_weka.rankers.regret.kernel import Kernel
from lrml_weka.rankers.shared.scaling import Encoder
from lrml_weka.rankers.shared.threads import serial_blas, side_by_side

_PREDICTIONS = 2 * VIEWS
_ROWS_AT_ONCE, _MAX_CALIBRATING_PAIRS = 1000, 500_000
#: Two nominal values then lie as far apart as the ends of a numeric feature.
_FLAG = 0.5
_GROUPS = {"inputs": Encoder, "forest": Forest, "kernel": Kernel}


@dataclass(frozen=True, eq=False)
class Selector:
    inputs: Encoder
    forest: Forest
    kernel: Kernel
    #: The recipes, as in `judging`, for the scores that order the labels and for their expected values.
    choosing: Floats
    expecting: Floats
    calibration: Floats

    @classmethod
    def fit(cls, data: Dataset, seed: int, threads: int) -> Self:
        data = data.take(data.truth.ordered + data.truth.tied > 0)
        weights = np.ones(len(data)) if data.weights is None else data.weights / data.weights.max()
        weights, positions = weights / weights.mean(), positions_of(data.truth)
        values = data.truth.values
        if values is None or np.isnan(values.numbers).all():
            values = Values(positions)
        # In this unit all costs are at most 1 in size, so that their squares are finite.
        unit = values.sign * (np.nanmax(np.abs(values.numbers)) or 1.0)
        known = values.numbers / unit
        middle = float(np.nanmean(known))
        costs = np.nan_to_num(Values(known).costs(), nan=middle)
        random = np.random.default_rng(seed)
        part_of, held_out = split(np.arange(len(data)) if data.units is None else data.units, random)
        with serial_blas():
            encoder, views = Encoder.fit(data.features, data.x), views_of(costs - middle, positions, weights)
            examples = Examples(_encode(encoder, data.x), views.reshape(len(data), -1), weights, part_of, held_out)
            (forest, by_forest), (kernel, by_kernel) = (
                Forest.fit(examples, random, threads),
                Kernel.fit(examples, random),
            )
            rows = np.concatenate(held_out) if held_out else np.arange(len(data))
            if not held_out:
                by_forest, by_kernel = forest.predictions(examples.x), kernel.predictions(examples.x)
            predictions, weights = _stacked(by_forest, by_kernel), weights[rows]
            choosing = _choosing_recipe(predictions, costs[rows], weights)
            expecting = judging.expecting_recipe(predictions, known[rows], weights, middle) * unit
            calibration = np.ones(2)
            if held_out:
                known_pairs = np.cumsum((data.truth.ordered + data.truth.tied)[rows])
                few = slice(None, None, 1 + known_pairs[-1] // _MAX_CALIBRATING_PAIRS)
                scores = judging.follow(choosing, predictions)
                calibration = judging.calibrate(scores[few], data.truth.take(rows[few]).listed, weights[few])
        return cls(encoder, forest, kernel, choosing, expecting, calibration)

    @property
    def trusts_ranks(self) -> bool:
        return bool((self.choosing[:-1] == 1).all())

    def values(self, x: Floats, threads: int) -> Floats:
        return self._follow(self.expecting, x, threads)

    def bits(self, x: Floats, threads: int) -> PairBits:
        scores = self._follow(self.choosing, x, threads)
        first, second = np.triu_indices(scores.shape[1], k=1)
        odds = judging.log_odds(scores[:, second] - scores[:, first], self.calibration)
        # Of two equal labels the first leads, by a hair.
        odds = np.where(odds < 0, np.minimum(odds, -1e-9), np.maximum(odds, 1e-9))
        both = np.stack([odds, -odds], axis=2).reshape(len(x), 2 * len(first))
        return PairBits(both > 0, expit(both))

    def _follow(self, recipe: Floats, x: Floats, threads: int) -> Floats:
        def some(start: int) -> Floats:
            encoded = _encode(self.inputs, x[start : start + _ROWS_AT_ONCE])
            return judging.follow(recipe, _stacked(self.forest.predictions(encoded), self.kernel.predictions(encoded)))

        with serial_blas():
            found = side_by_side(some, range(0, len(x), _ROWS_AT_ONCE), threads if len(x) > _ROWS_AT_ONCE else 1)
        return np.vstack([recipe[:0], *found])

    def parts(self) -> dict[str, Any]:
        own = {name: part for name, part in vars(self).items() if name not in _GROUPS}
        return own | {f"{group}/{name}": part for group in _GROUPS for name, part in vars(getattr(self, group)).items()}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any], features: int, labels: int) -> Self:
        parts = {name.replace("/reach", "/bandwidth"): part for name, part in parts.items()}  # Format 3's name.
        groups = {
            group: kind(*(parts[f"{group}/{field.name}"] for field in fields(kind))) for group, kind in _GROUPS.items()
        }
        model = cls(**groups, **{name: parts[name] for name in ("choosing", "expecting", "calibration")})
        columns = _encode(model.inputs, np.zeros((1, features))).shape[1]
        if not (
            all(np.isfinite(part).all() for name, part in model.parts().items() if name != "inputs/scales")
            and model.forest.is_sound(columns, VIEWS * labels)
            and model.kernel.is_sound(columns, VIEWS * labels)
            and model.choosing.shape == model.expecting.shape == (_PREDICTIONS + 1, labels)
            and model.calibration.shape == (2,)
            and model.calibration.min() > 0
        ):
            raise ValueError("its arrays do not fit together")
        return model


def _choosing_recipe(predictions: Floats, costs: Floats, weights: Floats) -> Floats:
    """Equal weights choose best as a rule. But ranks flatter a label that seldom loses, and then loses much."""
    equal = judging.equal_recipe(_PREDICTIONS, costs.shape[1])
    expecting = judging.expecting_recipe(predictions, costs, weights, 0)
    challenger, holder = judging.follow(expecting, predictions), judging.follow(equal, predictions)
    return expecting if judging.chooses_better(challenger, holder, costs, weights) else equal


def _encode(encoder: Encoder, x: Floats) -> NDArray[np.float32]:
    inputs = encoder.encode(x)
    return np.hstack([inputs.ranked, _FLAG * inputs.flags], dtype=np.float32)


def _stacked(by_forest: Floats, by_kernel: Floats) -> Floats:
    return np.hstack([by_forest, by_kernel]).reshape(len(by_forest), _PREDICTIONS, -1).swapaxes(0, 1)
