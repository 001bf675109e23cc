"""Rankers that fit a probability model to each query's nearest neighbours (Cheng et al. 2012)."""

from abc import abstractmethod

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Bools, Floats, Relations
from lrml_weka.rankers import checks, scikit
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.design import one_hot

_CELLS_AT_ONCE = 2_000_000


def likely_order(marginals: Floats, q: float) -> Relations:
    # Both models make this transitive; the closure only mends what rounding may break.
    return closure(marginals > q + decoders.ROUNDING_SLACK)


class LocalRanker(Ranker):
    """Predicts a > b where its probability is over `threshold`, in [0.5, 1): always a strict partial order.

    Distances are Euclidean over features scaled to [0, 1], with a missing value at the feature's mean.
    """

    def __init__(
        self,
        *,
        neighbours: int = 10,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        self.neighbours = neighbours
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol

    @abstractmethod
    def _marginals(self, neighbourhoods: Bools) -> Floats:
        """From relations of shape (queries, neighbours, m, m) to the probability of each a > b."""

    def _check_settings(self, labels: int) -> None:
        checks.whole_number("neighbours", self.neighbours)

    def _check_reading(self) -> None:
        super()._check_reading()
        if self.threshold is not None and not 0.5 <= self.threshold < 1:
            raise InputError(f"threshold must be at least 0.5 and below 1 for this model, not {self.threshold}")

    def _model_count(self, labels: int) -> int:
        return 1

    def _fit(self, data: Dataset) -> None:
        data = data.take(np.flatnonzero(data.relations.any(axis=(1, 2))))
        inputs = np.ma.masked_invalid(one_hot(data.features, data.x))
        self.centre_ = inputs.mean(axis=0).filled(0)
        span = (inputs.max(axis=0) - inputs.min(axis=0)).filled(0)
        self.span_ = np.where(span > 0, span, np.inf)
        self.points_, self.relations_ = self._scaled(inputs.filled(np.nan)), data.relations

    def _scaled(self, inputs: Floats) -> Floats:
        return np.asarray(np.nan_to_num((inputs - self.centre_) / self.span_))

    def _predict_bits(self, x: Floats) -> PairBits:
        count = min(self.neighbours, len(self.points_))
        index = scikit.module("neighbors").KDTree(self.points_)
        nearest = index.query(self._scaled(one_hot(self.features_, x)), count)[1]
        step = max(1, _CELLS_AT_ONCE // (count * len(self.labels_) ** 2))
        marginals = np.concatenate(
            [self._marginals(self.relations_[nearest[start : start + step]]) for start in range(0, len(x), step)]
        )
        return PairBits.from_matrices(likely_order(marginals, 0.5), marginals)

    def _decode(self, predicted: PairBits) -> Relations:
        order = likely_order(predicted.pair_confidences(), self.threshold or 0.5)
        return decoders.decode(PairBits(encode(order), predicted.confidences), self.decoder)

    def _export(self) -> Parts:
        return {
            "centre": self.centre_,
            "span": self.span_,
            "points": self.points_,
            "relations": self.relations_,
        }

    def _restore(self, parts: Parts) -> None:
        self.centre_, self.span_ = parts["centre"], parts["span"]
        self.points_, self.relations_ = parts["points"], parts["relations"]
