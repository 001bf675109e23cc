"""Ranking by pairwise comparison (RPC): one Weka model for each pair of labels, then a vote."""

from typing import Any

from lrml_weka.jvm.bridge import Recipe
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.rankers import checks
from lrml_weka.rankers.weka_ranker import WekaRanker


class PairwiseRanker(WekaRanker):
    """Each pair's model learns from the rows that order that pair. The result is a complete ranking.

    `voting="soft"` adds up probabilities and `"binary"` wins; ties go to the lower index.
    The other arguments are those of `MultiLabelRanker`.
    """

    def __init__(
        self,
        *,
        base: Any = "logistic",
        voting: str = "soft",
        ridge: float = 1e-8,
        trees: int = 10,
        weka: str = "thesis",
        engine: str = "mulan",
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
        n_jobs: int | None = None,
    ) -> None:
        self.base = base
        self.voting = voting
        self.ridge = ridge
        self.trees = trees
        self.weka = weka
        self.engine = engine
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol
        self.n_jobs = n_jobs

    def _recipe(self, labels: int) -> Recipe:
        return self._recipe_for("rpc", streamed=True)

    def _check_settings(self, labels: int) -> None:
        checks.one_of("voting", self.voting, ("soft", "binary"))
        super()._check_settings(labels)

    def _identity(self, labels: int) -> dict[str, Any]:
        return {**super()._identity(labels), "voting": self.voting}

    def _model_count(self, labels: int) -> int:
        return labels * (labels - 1) // 2

    def _from_java(self, predicted: PairBits) -> PairBits:
        if self.voting == "soft":
            votes = (predicted.pair_confidences() - 0.5).sum(axis=2)
        else:
            wins = predicted.relations()
            votes = (wins.sum(axis=2) - wins.sum(axis=1)).astype(float)
        return PairBits(encode(from_positions(rank_by_score(votes))), predicted.confidences)
