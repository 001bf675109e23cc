"""The thesis's method: every ordered pair of labels is one label of a multi-label problem."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lrml_weka import checks
from lrml_weka.classifier.learners import MULAN_LEARNERS
from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.errors import InputError
from lrml_weka.orders.preferences import Preferences
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.pairs.pruned_sets import rows_to_prune
from lrml_weka.rankers.pairs.ranker import PairModelRanker
from lrml_weka.rankers.registry import MEKA_PREFIX, THESIS_LEARNERS, UNRANKED
from lrml_weka.rankers.shared import preparation

#: From this share of unknown pairs on, learning them as abstentions costs more than noise.
UNKNOWN_THAT_MATTERS = 0.05


class MultiLabelRanker(PairModelRanker):
    """The thesis's method: each ordered pair of labels is one label of a multi-label problem.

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

    def _learner(self) -> str:
        return self.learner

    def _default_unranked(self) -> str | None:
        return None if self.learner in THESIS_LEARNERS and self.protocol != "thesis" else "abstain"

    def _unranked(self) -> str | None:
        return self.unranked or self._default_unranked()

    def _plan(self, labels: int) -> Plan:
        chain = range(labels * (labels - 1)) if self.chain is None else self.chain
        return Plan(
            self.learner,
            int(self.seed),
            chain=tuple(map(int, chain)) if self.learner == "cc" else (),
            stop_at_empty_pair=self.learner == "clr" and self.protocol == "thesis",
            skip_unknown=self._unranked() != "abstain",
        )

    def _training_rows(self, train: Dataset) -> Dataset:
        if self._unranked() is None and (incomparable := train.truth.incomparable) is not None:
            # Like a tie, such a pair is known to have neither bit.
            known = Preferences(train.relations, train.preferences.ties | incomparable)
            return replace(train, truth=replace(train.truth, preferences=known, in_partial_order=None))
        return rows_to_prune(train) if self.learner == "ps" else train

    def check_settings(self, labels: int) -> None:
        if self.learner not in MULAN_LEARNERS and not str(self.learner).startswith(MEKA_PREFIX):
            raise InputError(
                f"unknown learner {self.learner!r}: use {', '.join(MULAN_LEARNERS)}, "
                "or a MEKA command line such as meka.classifiers.multilabel.CC"
            )
        if self.learner == "rakel" and labels == 2:
            raise InputError("rakel draws subsets of three pair columns, and two labels give only two: use lp")
        if self.chain is not None:
            columns = labels * (labels - 1)
            if self.learner != "cc":
                raise InputError(f"chain is an option of cc, not of {self.learner}")
            if (
                not hasattr(self.chain, "__len__")
                or len(self.chain) != columns
                or set(self.chain) != set(range(columns))
            ):
                raise InputError(f"chain must name each of the pair columns 0 to {columns - 1} once")
        if self.unranked is not None:
            checks.one_of("unranked", self.unranked, UNRANKED)
        if self.unranked == "skip" and self.learner not in THESIS_LEARNERS:
            raise InputError(f"{self.learner} cannot skip unknown pairs: use br, cc or clr")
        super().check_settings(labels)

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
