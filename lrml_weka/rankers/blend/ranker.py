"""The blend as a ranker."""

from typing import Any

from joblib import effective_n_jobs

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.blend.model import MEMBERS, Blend
from lrml_weka.rankers.blend.pair_forests import WEKA
from lrml_weka.rankers.blend.questions import to_bits
from lrml_weka.rankers.shared import preparation
from lrml_weka.rankers.shared.workload import Workload


class BlendRanker(Ranker):
    """Forests, networks and Bradley–Terry models of the pair bits, weighted on held-out training rows.

    It has nothing to tune. Each member learns only from known pairs. A bit's confidence is the probability that
    its label is ahead; where the training rows hold ties, what a pair's two bits leave is that of a tie.

    Parameters
    ----------
    seed : int, default=1
        Seeds the members, and the choice of the rows to hold out.
    n_jobs : int, default=None
        Threads; -1 for all cores. It changes no prediction.
    decoder, threshold, protocol
        As in `Ranker`.

    Attributes
    ----------
    weights_ : dict
        Each member's share of the blended log odds, by name. They add up to 1; a member with 0 is not kept.

    References
    ----------
    D. Wolpert, Stacked Generalization, 1992.

    Examples
    --------
    >>> from lrml_weka import load_dataset
    >>> X, y = load_dataset("wine")
    >>> ranker = BlendRanker(decoder="total").fit(X[1:], y[1:])
    >>> ranker.predict(X[:1])
    array([[1., 2., 3.]])
    """

    uses = (preparation.WEIGHTS,)

    def __init__(
        self,
        *,
        seed: int = 1,
        n_jobs: int | None = None,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.seed = seed
        self.n_jobs = n_jobs

    def check_settings(self, labels: int) -> None:
        checks.whole_number("seed", self.seed, low=0)
        checks.threads(self.n_jobs)

    def learn(self, data: Dataset) -> None:
        self._keep(Blend.fit(data, int(self.seed), effective_n_jobs(self.n_jobs)))

    def predict_bits(self, x: Floats) -> PairBits:
        labels = len(self.labels_)
        return to_bits(self.blend_.logits(x, labels, effective_n_jobs(self.n_jobs)), labels)

    def details(self) -> dict[str, Any]:
        return {"weights": {name: round(share, 3) for name, share in self.weights_.items()}}

    def _keep(self, blend: Blend) -> None:
        shares = {member.name: float(share) for member, share in zip(blend.members, blend.shares, strict=True)}
        self.blend_, self.weights_ = blend, {kind.name: shares.get(kind.name, 0.0) for kind in MEMBERS}

    def _workload(self, data: Dataset) -> Workload:
        labels = len(data.labels)
        return Workload(seconds=1 + 1e-5 * labels**3 + min(len(data), 10_000) * (5e-4 + 2e-6 * labels**2))

    def _weka(self) -> str:
        return WEKA

    def _export_parts(self) -> Parts:
        return self.blend_.parts()

    def _restore_parts(self, parts: Parts) -> None:
        self._keep(Blend.from_parts(parts))
