"""Rankers that fit a probability model to each query's nearest neighbours (Cheng et al. 2012)."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.dataset import Dataset, ordering_rows
from lrml_weka.errors import InputError
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Bools, Floats, Relations
from lrml_weka.rankers import checks, decoding, design, storing
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.neighbours import DenseIndex, SparseIndex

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
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.neighbours = neighbours

    @abstractmethod
    def _marginals(self, neighbourhoods: Bools) -> Floats:
        """From relations of shape (queries, neighbours, m, m) to the probability of each a > b."""

    def check_settings(self, labels: int) -> None:
        checks.whole_number("neighbours", self.neighbours)

    def learn(self, data: Dataset) -> None:
        data = ordering_rows(data)
        self.relations_ = data.relations
        self.index_: DenseIndex | SparseIndex = (
            SparseIndex(data.features, data.x)
            if design.is_wide(data.features, len(data))
            else DenseIndex.of(data.features, data.x)
        )

    def predict_bits(self, x: Floats) -> PairBits:
        count = min(self.neighbours, len(self.relations_))
        step = max(1, _CELLS_AT_ONCE // max(count * len(self.labels_) ** 2, design.input_counts(self.features_).sum()))
        nearest = (self.index_.nearest(x[start : start + step], count) for start in range(0, len(x), step))
        marginals = np.concatenate([self._marginals(self.relations_[rows]) for rows in nearest])
        return PairBits.from_matrices(likely_order(marginals, 0.5), marginals)

    def decode(self, predicted: PairBits) -> Preferences:
        order = likely_order(predicted.pair_confidences(), self.threshold or 0.5)
        return decoders.from_order(order, predicted, self.decoder, self.threshold)


@decoding.check_reading.register
def _check_reading(ranker: LocalRanker) -> None:
    decoding.check_reading.default(ranker)
    if ranker.threshold is not None and not 0.5 <= ranker.threshold < 1:
        raise InputError(f"threshold must be at least 0.5 and below 1 for this model, not {ranker.threshold}")


@decoding.curve_thresholds.register
def _curve_thresholds(ranker: LocalRanker) -> Sequence[float | None]:
    return [threshold for threshold in decoding.curve_thresholds.default(ranker) if threshold != 1]


@storing.export_parts.register
def _export_parts(ranker: LocalRanker) -> Parts:
    return {**ranker.index_.parts, "relations": ranker.relations_}


@storing.restore_parts.register
def _restore_parts(ranker: LocalRanker, parts: Parts) -> None:
    labels, inputs = len(ranker.labels_), design.input_counts(ranker.features_).sum()
    ranker.relations_ = checks.array(parts["relations"], None, labels, labels).astype(bool)
    rows = len(ranker.relations_)
    if "rows" in parts:
        ranker.index_ = SparseIndex(ranker.features_, checks.array(parts["rows"], rows, len(ranker.features_)))
    else:
        centre, span = checks.array(parts["centre"], inputs), checks.array(parts["span"], inputs)
        ranker.index_ = DenseIndex(ranker.features_, centre, span, checks.array(parts["points"], rows, inputs))
