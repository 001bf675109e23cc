"""Abstention by a bootstrap ensemble (Cheng and Hüllermeier): keep what enough members agree on."""

from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits, encode, to_matrices
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Floats, Relations
from lrml_weka.rankers import checks
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.pairwise import PairwiseRanker


def agreed_order(shares: Floats, threshold: float | None) -> Relations:
    """The closure of the preferences whose share reaches the threshold and leaves no cycle.

    A cycle is as strong as its weakest edge, so the strongest one stands on the max-min closure's diagonal.
    """
    strongest_cycle = closure(shares).diagonal(axis1=1, axis2=2).max(axis=1)
    wanted = shares >= (threshold or 0) - decoders.ROUNDING_SLACK
    acyclic: Relations = wanted & (shares > strongest_cycle[:, None, None])
    return closure(acyclic)


class EnsembleRanker(Ranker):
    """Copies of a ranker, each trained on a bootstrap sample. Predicts strict partial orders.

    Args:
        ranker: Any ranker of this package; RPC with Logistic by default.
        members: The number of copies.
        threshold: The share of members that a preference needs, raised for a row where it would leave
            a cycle. None takes the smallest share that leaves none.
        seed: Seeds the samples.
    """

    def __init__(
        self,
        ranker: Ranker | None = None,
        *,
        members: int = 10,
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        self.ranker = ranker
        self.members = members
        self.seed = seed
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol

    def _member(self) -> Ranker:
        return PairwiseRanker() if self.ranker is None else self.ranker

    def _check(self, data: Dataset) -> None:
        super()._check(data)
        self._member()._check(data)

    def _check_settings(self, labels: int) -> None:
        checks.whole_number("members", self.members)
        checks.whole_number("seed", self.seed, low=0)
        if not isinstance(self._member(), Ranker):
            raise InputError(f"ranker must be one of lrml_weka's rankers, not {self.ranker!r}")
        self._member()._check_settings(labels)

    def _model_count(self, labels: int) -> int:
        return self.members * self._member()._model_count(labels)

    def _identity(self, labels: int) -> dict[str, Any]:
        member = self._member()
        # The members vote with decoded orders, so here their way of reading changes bits.
        reading = [member.decoder, member.threshold, member.protocol]
        return {**super()._identity(labels), "ranker": [member._identity(labels), *reading]}

    def _versions(self) -> dict[str, Any]:
        return {**super()._versions(), **self._member()._versions()}

    def _fit(self, data: Dataset) -> None:
        informative = np.flatnonzero(data.relations.any(axis=(1, 2)))
        samples = np.random.default_rng(self.seed).choice(informative, (self.members, len(informative)))
        self.members_: list[Ranker] = [self._member()._unfitted()._fit_dataset(data.take(rows)) for rows in samples]

    def _predict_bits(self, x: Floats) -> PairBits:
        votes = np.zeros((len(x), len(self.labels_), len(self.labels_)))
        for member in self.members_:
            votes += member._decode(member._predict_bits(x))
        shares = votes / len(self.members_)
        return PairBits.from_matrices(agreed_order(shares, None), shares)

    def _decode(self, predicted: PairBits) -> Relations:
        order = agreed_order(to_matrices(predicted.confidences), self.threshold)
        return decoders.decode(PairBits(encode(order), predicted.confidences), self.decoder)

    def _export(self) -> Parts:
        return {str(at): member for at, member in enumerate(self.members_)}

    def _restore(self, parts: Parts) -> None:
        self.members_ = [parts[str(at)] for at in range(len(parts))]
