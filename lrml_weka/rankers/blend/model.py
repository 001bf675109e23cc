"""Train the members, weigh them, and add up their opinions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.blend.consensus import Consensus
from lrml_weka.rankers.blend.copies import rows_and_units
from lrml_weka.rankers.blend.inputs import Encoder
from lrml_weka.rankers.blend.member import Lesson, Member
from lrml_weka.rankers.blend.network import SharpNetwork, SmoothNetwork, UtilityNetwork
from lrml_weka.rankers.blend.pair_forests import PairForests
from lrml_weka.rankers.blend.questions import answers_of, pair_count
from lrml_weka.rankers.blend.shared_forest import SharedForest
from lrml_weka.rankers.blend.threads import serial_blas, side_by_side
from lrml_weka.rankers.blend.trials import try_out
from lrml_weka.rankers.blend.utilities import LinearUtilities, QuadraticUtilities
from lrml_weka.rankers.blend.weights import HeldOutOpinions, temper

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
    #: One row for the orders, and one for the ties if there are any: a weight for each opinion, then an offset.
    weights: Floats
    #: Each member's share of the blended log odds on the held-out rows.
    shares: Floats

    @classmethod
    def fit(cls, data: Dataset, seed: int, threads: int) -> Self:
        answers = answers_of(data.truth)
        rows, units = rows_and_units(data, np.flatnonzero(data.truth.ordered + data.truth.tied), seed)
        with serial_blas():
            encoder = Encoder.fit(data.features, data.x[rows])
            lesson = Lesson(encoder.encode(data.x[rows]), answers[rows], len(data.labels), (seed,), threads, False)
            kinds = [kind for kind in MEMBERS if (kind.takes_sparse or not lesson.is_sparse) and kind.suits(lesson)]
            evidence = try_out(kinds, lesson, units, worth=len(np.unique(rows)) / len(rows))
            owners = np.repeat(np.arange(len(kinds)), [kind.opinions for kind in kinds])
            kept = _weigh(evidence, owners, np.arange(len(kinds)))[1] >= _LEAST_SHARE
            weights, shares = _weigh(evidence, owners, np.flatnonzero(kept))
            members = side_by_side(
                lambda at: kinds[at].fit(replace(lesson, small=shares[at] < _SMALL_SHARE)),
                np.flatnonzero(kept),
                threads,
            )
        return cls(encoder, tuple(members), weights[:, np.r_[kept[owners], True]], shares[kept])

    def logits(self, x: Floats, labels: int, threads: int) -> Floats:
        """Shape (rows, questions): the log odds of a yes."""
        pairs = pair_count(labels)
        blended = np.empty((len(x), len(self.weights), pairs))

        def fill(rows: slice) -> None:
            inputs = self.encoder.encode(x[rows])
            blended[rows] = self.weights[:, -1:]
            opinions = (opinion for member in self.members for opinion in member.logits(inputs))
            for opinion, weights in zip(opinions, self.weights.T[:-1], strict=True):
                blended[rows] += weights[:, None] * temper(opinion).reshape(len(inputs), -1, pairs)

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


def _weigh(evidence: list[HeldOutOpinions], owners: Ints, allowed: Ints) -> tuple[Floats, Floats]:
    """The weights, and each member's share. Only ties get an offset: for orders it would favour the first labels."""
    weights = np.stack([kind.weigh(np.isin(owners, allowed), offset=at > 0) for at, kind in enumerate(evidence)])
    sizes = sum(row[:-1] * kind.strengths() for row, kind in zip(weights, evidence, strict=True))
    if not np.any(sizes):
        sizes = owners == allowed[-1]
    shares = np.bincount(owners, sizes)
    return weights, shares / shares.sum()
