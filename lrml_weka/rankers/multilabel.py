"""The thesis's method: every ordered pair of labels is one label of a multi-label problem."""

from collections.abc import Sequence
from typing import Any

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.jvm.bridge import Recipe
from lrml_weka.rankers.pruned_sets import rows_to_prune
from lrml_weka.rankers.weka_ranker import WekaRanker

THESIS_LEARNERS = ("br", "cc", "clr")
MULAN_LEARNERS = (*THESIS_LEARNERS, "ecc", "lp", "rakel", "ps", "mlknn")
MEKA_PREFIX = "meka.classifiers."


class MultiLabelRanker(WekaRanker):
    """Label ranking through a Mulan or MEKA learner.

    Args:
        learner: br, cc, clr, ecc, lp, rakel, ps, mlknn, or a MEKA command line.
        base: forest, logistic, a Weka command line, or a python-weka-wrapper3 `Classifier`.
        ridge: The ridge of `base="logistic"`.
        trees: The size of `base="forest"`.
        weka: thesis (3.7.10) or current. MEKA and `Classifier` objects always run on the current one.
        engine: mulan, or fast for the same bits sooner from br, cc and clr.
        chain: For cc, the order of the m(m-1) pair columns, counted from 0.
        decoder: pairwise, transitive, acyclic or total.
        threshold: Abstain on pairs whose confidence is lower.
        protocol: corrected, or thesis to keep the thesis's three faults.
        n_jobs: Threads for the fast engine; -1 for all cores.
    """

    def __init__(
        self,
        learner: str = "br",
        *,
        base: Any = "forest",
        ridge: float = 1e-8,
        trees: int = 10,
        weka: str = "thesis",
        engine: str = "mulan",
        chain: Sequence[int] | None = None,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.base = base
        self.ridge = ridge
        self.trees = trees
        self.weka = weka
        self.engine = engine
        self.chain = chain
        self.decoder = decoder
        self.threshold = threshold
        self.protocol = protocol
        self.n_jobs = n_jobs

    def _weka_version(self) -> str:
        return "current" if self.learner.startswith(MEKA_PREFIX) else super()._weka_version()

    def _recipe(self, labels: int) -> Recipe:
        chain = range(labels * (labels - 1)) if self.chain is None else self.chain
        # The current Weka reseeds each link of Mulan's chain in a way that only Mulan's own code repeats.
        reseeded = self.learner == "cc" and self._weka_version() == "current"
        return self._recipe_for(
            self.learner,
            streamed=self.engine == "fast" and self.learner in THESIS_LEARNERS and not reseeded,
            chain=tuple(map(int, chain)) if self.learner == "cc" else (),
            stop_at_empty_pair=self.learner == "clr" and self.protocol == "thesis",
        )

    def _to_java(self, train: Dataset) -> Dataset:
        return rows_to_prune(train) if self.learner == "ps" else train

    def _check_settings(self, labels: int) -> None:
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
        super()._check_settings(labels)

    def _model_count(self, labels: int) -> int:
        columns = labels * (labels - 1)
        counts = {"clr": columns * (columns + 1) // 2, "ecc": 10 * columns, "rakel": 2 * columns}
        return 1 if self.learner in ("lp", "ps", "mlknn") else counts.get(self.learner, columns)
