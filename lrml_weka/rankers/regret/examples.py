"""What the forest and the kernel learn: three views of each row's labels, in all of which less is better."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth, Values
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.shared.scaling import Encoder

#: The costs, the logarithms of the regrets, and the ranks.
VIEWS = 3
_PARTS, _MAX_HELD_OUT = 5, 5000
#: Two nominal values then lie as far apart as the ends of a numeric feature.
_FLAG = 0.5


@dataclass(frozen=True, eq=False)
class Examples:
    x: NDArray[np.float32]
    #: Shape (rows, views * m).
    targets: Floats
    #: Their mean is 1.
    weights: Floats
    #: The part that each row is held out with.
    part_of: Ints
    #: For each part, the rows on which the predictions of those who did not see it are judged.
    held_out: list[Ints]


def encoded(encoder: Encoder, x: Floats) -> NDArray[np.float32]:
    inputs = encoder.encode(x)
    return np.hstack([inputs.ranked, _FLAG * inputs.flags], dtype=np.float32)


def relative_weights(data: Dataset) -> Floats:
    """Return the rows' weights with a mean of 1."""
    weights = np.ones(len(data)) if data.weights is None else data.weights / data.weights.max()
    return np.asarray(weights / weights.mean())


def split(units: Ints, random: np.random.Generator) -> tuple[Ints, list[Ints]]:
    """Return each row's part, with no unit in two, and each part's rows to judge on. A single unit gives none."""
    names, unit_of = np.unique(units, return_inverse=True)
    part_of = (random.permutation(len(names)) % _PARTS)[unit_of]
    judged = random.permutation(len(units))[:_MAX_HELD_OUT]
    parts = min(_PARTS, len(names)) if len(names) > 1 else 0
    return part_of, [judged[part_of[judged] == part] for part in range(parts)]


def positions_of(truth: Truth) -> Floats:
    """Return each label's position. Tied labels share their mean, and one that is not compared is in the middle."""
    rows, labels = len(truth), truth.labels
    if truth.is_log:
        pairs = truth.pairs
        losses, wins = (
            np.bincount(pairs.row * labels + side, ~pairs.tied, rows * labels).reshape(rows, labels)
            for side in (pairs.behind, pairs.ahead)
        )
    else:
        losses, wins = truth.dense.relations.sum(axis=1), truth.dense.relations.sum(axis=2)
    return np.asarray((labels + 1 + losses - wins) / 2)


def values_or_positions(truth: Truth) -> Values:
    """Return the costs or scores. Where there are none, positions stand in for costs."""
    if truth.values is None or np.isnan(truth.values.numbers).all():
        return Values(positions_of(truth))
    return truth.values


def views_of(costs: Floats, positions: Floats, weights: Floats) -> Floats:
    """Return the three views, in shape (rows, views, m). In each, the labels of a row differ by about 1.

    Costs alone are at the mercy of a few dear rows, and ranks alone cannot tell a second from an hour.
    """
    regrets = costs - costs.min(axis=1, keepdims=True)
    losing = regrets > 0
    usual = 1.0
    if losing.any():
        each = np.broadcast_to(weights[:, None], losing.shape)[losing]
        usual = float(np.quantile(regrets[losing], 0.5, weights=each, method="inverted_cdf"))
    views = np.stack([costs, centred(np.log(regrets + usual)), centred(positions)], axis=1)
    differences = centred(views)
    differences -= np.average(differences, axis=0, weights=weights)
    spreads = np.sqrt(np.average(differences**2, axis=0, weights=weights).mean(axis=1, keepdims=True))
    # Where all rows are alike, a spread is only rounding.
    return np.asarray(views / np.where(spreads > 1e-12, spreads, 1))


def centred(numbers: Floats) -> Floats:
    """Return the numbers less the mean over each row's labels, which has no bearing on the choice."""
    return np.asarray(numbers - numbers.mean(axis=-1, keepdims=True))
