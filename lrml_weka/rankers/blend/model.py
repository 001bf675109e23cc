"""Train the members, weigh them, and add up their predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lrml_weka.data import limits
from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.blend.member import Consensus, Member, TrainingSet
from lrml_weka.rankers.blend.network import SharpNetwork, SmoothNetwork, UtilityNetwork
from lrml_weka.rankers.blend.pair_forests import PairForests
from lrml_weka.rankers.blend.questions import answers_of, pair_count
from lrml_weka.rankers.blend.shared_forest import SharedForest
from lrml_weka.rankers.blend.stacking import HeldOutPredictions, temper, try_out
from lrml_weka.rankers.blend.utilities import LinearUtilities, QuadraticUtilities
from lrml_weka.rankers.shared.scaling import Encoder
from lrml_weka.rankers.shared.threads import serial_blas, side_by_side

#: The slowest first, so that threads finish together. Model files hold their names.
MEMBERS: tuple[type[Member], ...] = (
    SharpNetwork,
    SmoothNetwork,
    PairForests,
    SharedForest,
    UtilityNetwork,
    QuadraticUtilities,
    LinearUtilities,
    Consensus,
)
#: Below these shares a member is dropped, and is trained at its small size.
_LEAST_SHARE, _SMALL_SHARE = 0.03, 0.1
_ROWS_AT_ONCE, _ANSWERS_AT_ONCE = 500, 2_000_000


@dataclass(frozen=True, eq=False)
class Blend:
    encoder: Encoder
    members: tuple[Member, ...]
    #: One row for the orders, and one for the ties if there are any: a weight for each prediction, then an offset.
    weights: Floats
    #: Each member's share of the blended log odds on the held-out rows.
    shares: Floats

    @classmethod
    def fit(cls, data: Dataset, seed: int, threads: int) -> Self:
        answers = answers_of(data.truth)
        rows, units = rows_and_units(data, np.flatnonzero(data.truth.ordered + data.truth.tied), seed)
        with serial_blas():
            encoder = Encoder.fit(data.features, data.x[rows])
            train = TrainingSet(encoder.encode(data.x[rows]), answers[rows], len(data.labels), (seed,), threads, False)
            kinds = [kind for kind in MEMBERS if (kind.takes_sparse or not train.is_sparse) and kind.suits(train)]
            evidence = try_out(kinds, train, units, worth=len(np.unique(rows)) / len(rows))
            owners = np.repeat(np.arange(len(kinds)), [kind.outputs for kind in kinds])
            kept = _weigh(evidence, owners, np.arange(len(kinds)))[1] >= _LEAST_SHARE
            weights, shares = _weigh(evidence, owners, np.flatnonzero(kept))
            members = side_by_side(
                lambda at: kinds[at].fit(replace(train, small=shares[at] < _SMALL_SHARE)),
                np.flatnonzero(kept),
                threads,
            )
        return cls(encoder, tuple(members), weights[:, np.r_[kept[owners], True]], shares[kept])

    def logits(self, x: Floats, labels: int, threads: int) -> Floats:
        """Return the log odds of a yes, in shape (rows, questions)."""
        pairs = pair_count(labels)
        blended = np.empty((len(x), len(self.weights), pairs))

        def fill(rows: slice) -> None:
            inputs = self.encoder.encode(x[rows])
            blended[rows] = self.weights[:, -1:]
            predictions = (prediction for member in self.members for prediction in member.logits(inputs))
            for prediction, weights in zip(predictions, self.weights.T[:-1], strict=True):
                blended[rows] += weights[:, None] * temper(prediction).reshape(len(inputs), -1, pairs)

        step = min(_ROWS_AT_ONCE, _ANSWERS_AT_ONCE // pairs)
        with serial_blas():
            side_by_side(fill, [slice(at, at + step) for at in range(0, len(x), step)], threads if len(x) > step else 1)
        return blended.reshape(len(x), len(self.weights) * pairs)

    def parts(self) -> dict[str, Any]:
        groups = {"inputs": vars(self.encoder), **{member.name: member.parts() for member in self.members}}
        own = {"members": ",".join(member.name for member in self.members), "weights": self.weights}
        nested = {f"{group}/{name}": part for group, parts in groups.items() for name, part in parts.items()}
        return {**own, "shares": self.shares, **nested}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        def group(name: str) -> dict[str, Any]:
            return {key.partition("/")[2]: part for key, part in parts.items() if key.startswith(f"{name}/")}

        kinds = {kind.name: kind for kind in MEMBERS}
        members = tuple(kinds[name].from_parts(group(name)) for name in parts["members"].split(","))
        return cls(Encoder(**group("inputs")), members, parts["weights"], parts["shares"])


def _weigh(evidence: list[HeldOutPredictions], owners: Ints, allowed: Ints) -> tuple[Floats, Floats]:
    """Return the weights and each member's share. Orders get no offset, since it would favour the first labels."""
    weights = np.stack([kind.weigh(np.isin(owners, allowed), offset=at > 0) for at, kind in enumerate(evidence)])
    sizes = sum(row[:-1] * kind.strengths() for row, kind in zip(weights, evidence, strict=True))
    if not np.any(sizes):
        sizes = owners == allowed[-1]
    shares = np.bincount(owners, sizes)
    return weights, shares / shares.sum()


#: Copies may add this many rows for each row, but always the fewest, and never more than the most.
_GROWTH, _FEWEST_COPIES, _MOST_COPIES = 4, 2000, 200_000


def rows_and_units(data: Dataset, rows: Ints, seed: int) -> tuple[Ints, Ints]:
    """Return these rows, each as often as it weighs, and their units. A row's copies are held out together."""
    if data.weights is not None:
        weights = data.weights[rows] / min(1.0, data.weights[rows].min())
        weights *= min(1.0, _room(data, len(rows)) / weights.sum())
        # Each is rounded up or down at random, so that on average it counts as it should.
        ends = np.floor(weights.cumsum() + np.random.default_rng(seed).random()).astype(np.int64)
        rows = np.repeat(rows, np.diff(ends, prepend=0))
    return rows, rows if data.units is None else data.units[rows]


def _room(data: Dataset, rows: int) -> int:
    by_cells = limits.MAX_TABLE_CELLS // len(data.features)
    if not data.truth.is_log:
        by_cells = min(by_cells, limits.MAX_PAIR_CELLS // len(data.labels) ** 2)
    return max(rows, min(by_cells, rows + min(max(_GROWTH * rows, _FEWEST_COPIES), _MOST_COPIES)))
