"""The thesis's method: every ordered pair of labels is one label of a multi-label problem."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from lrml_weka import checks
from lrml_weka.classifier.estimator import MultiLabelClassifier
from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.errors import InputError
from lrml_weka.rankers.pairs.ranker import PairModelRanker
from lrml_weka.rankers.registry import THESIS_LEARNERS, UNRANKED
from lrml_weka.rankers.shared import preparation

#: From this share of unknown pairs on, learning them as abstentions costs more than noise.
UNKNOWN_THAT_MATTERS = 0.05


class MultiLabelRanker(PairModelRanker):
    """The thesis's method: each ordered pair of labels is one label of a multi-label problem.

    It encodes the rankings, has a `MultiLabelClassifier` learn them, and decodes the bits that this predicts.

    Parameters
    ----------
    learner : str, default="br"
        br, cc, clr, ecc, lp, rakel, ps, mlknn, or a MEKA command line.
    base : str or classifier, default="forest"
        forest, logistic, a Weka command line, or a `Classifier` of python-weka-wrapper3.
        br, cc and clr also take any scikit-learn classifier.
    ridge : float, default=1e-8
        The ridge of `base="logistic"`.
    trees : int, default=10
        The size of `base="forest"`.
    weka : {"thesis", "current"}, default="thesis"
        Weka 3.7.10, or 3.9. MEKA and `Classifier` objects always run on the current one.
    engine : {"fast", "mulan"}, default="fast"
        Both give the same bits. Learners other than br, cc and clr always run on their own library.
    chain : sequence of int, default=None
        For cc, the order of the m(m-1) pair columns, counted from 0.
    unranked : {"abstain", "skip"}, default=None
        Learn every unknown pair as an abstention, as the thesis does, or train its models without that row.
        By default br, cc and clr skip it, unless a partial order states it as incomparable. The other learners,
        and all under `protocol="thesis"`, abstain.
    seed : int, default=1
        Seeds the base. A scikit-learn classifier gets it where its `random_state` is None.
    decoder, threshold, protocol
        As in `Ranker`.
    n_jobs : int, default=None
        Threads for the fast engine and for scikit-learn bases; -1 for all cores.

    Attributes
    ----------
    classifier_ : MultiLabelClassifier
        Its labels are the pairs, such as `a>b`. Its `predict` gives the raw bits, and `to_text` the base models.

    References
    ----------
    C. Stipnieks, Label Ranking through Multi-Label Classification, Bachelor thesis, TU Darmstadt, 2018.

    Examples
    --------
    >>> from lrml_weka import load_dataset
    >>> X, y = load_dataset("iris")
    >>> MultiLabelRanker("cc", trees=30).fit(X, y).predict(X[:1])
    array([[1., 2., 3.]])
    """

    def __init__(
        self,
        learner: str = "br",
        *,
        base: Any = "forest",
        ridge: float = 1e-8,
        trees: int = 10,
        weka: str = "thesis",
        engine: str = "fast",
        chain: Sequence[int] | None = None,
        unranked: str | None = None,
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.learner = learner
        self.base = base
        self.ridge = ridge
        self.trees = trees
        self.weka = weka
        self.engine = engine
        self.chain = chain
        self.unranked = unranked
        self.seed = seed
        self.n_jobs = n_jobs

    def _classifier(self) -> MultiLabelClassifier:
        shared = "base", "ridge", "trees", "weka", "engine", "chain", "seed", "protocol", "n_jobs"
        return MultiLabelClassifier(self.learner, **{name: getattr(self, name) for name in shared})

    def _default_unranked(self) -> str | None:
        return None if self.learner in THESIS_LEARNERS and self.protocol != "thesis" else "abstain"

    def _unranked(self) -> str | None:
        return self.unranked or self._default_unranked()

    def check_settings(self, labels: int) -> None:
        if self.learner == "rakel" and labels == 2:
            raise InputError("rakel draws subsets of three pair columns, and two labels give only two: use lp")
        super().check_settings(labels)
        if self.unranked is not None:
            checks.one_of("unranked", self.unranked, UNRANKED)
        if self.unranked == "skip" and self.learner not in THESIS_LEARNERS:
            raise InputError(f"{self.learner} cannot skip unknown pairs: use br, cc or clr")

    def advice(self, data: Dataset) -> list[str]:
        """Warn only where abstaining was not asked for, by `unranked` or by the thesis's protocol."""
        if self.learner in THESIS_LEARNERS or self.unranked or self.protocol == "thesis":
            return []
        truth, pairs = data.truth, len(data.labels) * (len(data.labels) - 1) / 2
        incomparable = 0 if (stated := truth.incomparable) is None else stated.sum(axis=(1, 2)) / 2
        unknown = 1 - np.average(truth.ordered + truth.tied + incomparable, weights=row_weights(data)) / pairs
        if unknown < UNKNOWN_THAT_MATTERS:
            return []
        return [
            f"{unknown:.0%} of the label pairs in {data.name} are unknown, and {self.learner} learns to abstain on "
            "them. The learners br, cc and clr learn from the known pairs alone"
        ]

    def _uses(self) -> Collection[str]:
        # The thesis's own set-up learns an unranked label as it learns any unknown pair.
        return [*super()._uses(), preparation.UNRANKED_LABELS] if self._unranked() == "abstain" else super()._uses()

    def _settings_in_use(self) -> dict[str, Any]:
        return {**super()._settings_in_use(), "unranked": self._unranked()}

    def _name(self, hidden: Sequence[str]) -> str:
        return super()._name((*hidden, "unranked") if self._unranked() == self._default_unranked() else hidden)
