"""Ranking by pairwise comparison (RPC): one model for each pair of labels, then a vote."""

from typing import Any

from lrml_weka import checks
from lrml_weka.classifier.estimator import MultiLabelClassifier
from lrml_weka.data.examples import Prediction
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.rankers.pairs.ranker import PairModelRanker


class CoupleClassifier(MultiLabelClassifier):
    """One model decides between the labels 2c and 2c + 1, which makes sense only for `a>b` and `b>a`."""

    _learners = ("rpc",)


class PairwiseRanker(PairModelRanker):
    """Each pair's model learns from the rows that order that pair. The result is a complete ranking.

    Parameters
    ----------
    base : str or classifier, default="logistic"
        As in `MultiLabelRanker`.
    voting : {"soft", "binary"}, default="soft"
        Add up probabilities, or wins. Ties go to the lower index.
    ridge, trees, weka, engine, seed, n_jobs
        As in `MultiLabelRanker`. With `engine="mulan"`, Weka's own classifiers are trained.
    decoder, threshold, protocol
        As in `Ranker`.

    References
    ----------
    E. Hüllermeier, J. Fürnkranz, W. Cheng and K. Brinker, Label Ranking by Learning Pairwise Preferences, 2008.

    Examples
    --------
    >>> PairwiseRanker().fit([[0], [1], [8], [9]], [[1, 2], [1, 2], [2, 1], [2, 1]]).predict([[7]])
    array([[2., 1.]])
    """

    def __init__(
        self,
        *,
        base: Any = "logistic",
        voting: str = "soft",
        ridge: float = 1e-8,
        trees: int = 10,
        weka: str = "thesis",
        engine: str = "fast",
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.base = base
        self.voting = voting
        self.ridge = ridge
        self.trees = trees
        self.weka = weka
        self.engine = engine
        self.seed = seed
        self.n_jobs = n_jobs

    def _classifier(self) -> MultiLabelClassifier:
        shared = "base", "ridge", "trees", "weka", "engine", "seed", "n_jobs"
        return CoupleClassifier("rpc", **{name: getattr(self, name) for name in shared})

    def check_settings(self, labels: int) -> None:
        checks.one_of("voting", self.voting, ("soft", "binary"))
        super().check_settings(labels)

    def _pair_bits(self, said: Prediction) -> PairBits:
        predicted = super()._pair_bits(said)
        if self.voting == "soft":
            votes = (predicted.pair_confidences() - 0.5).sum(axis=2)
        else:
            wins = predicted.relations()
            votes = (wins.sum(axis=2) - wins.sum(axis=1)).astype(float)
        return PairBits(encode(from_positions(rank_by_score(votes))), predicted.confidences)
