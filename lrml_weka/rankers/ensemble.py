"""Abstention by a bootstrap ensemble (Cheng and Hüllermeier): keep what enough members agree on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits, to_matrices
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Floats, Relations
from lrml_weka.rankers import checks, identities, naming
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.counts import ENSEMBLE_MEMBERS
from lrml_weka.rankers.foreign import as_ranker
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

    Parameters
    ----------
    ranker : ranker, default=None
        Any ranker, or any estimator with `fit` and `predict` on positions. RPC with Logistic by default.
    members : int, default=10
        The number of copies.
    seed : int, default=1
        Seeds the samples.
    threshold : float, default=None
        The share of members that a preference needs, raised for a row where it would leave a cycle.
        None takes the smallest share that leaves none.
    decoder, protocol
        As in `Ranker`. The thesis protocol holds for the members too.

    Attributes
    ----------
    members_ : list of rankers

    References
    ----------
    W. Cheng and E. Hüllermeier, Label Ranking with Partial Abstention using Ensemble Learning.

    Examples
    --------
    >>> from lrml_weka import load_dataset
    >>> X, y = load_dataset("iris")
    >>> EnsembleRanker(members=5, threshold=1).fit(X, y).predict(X[:1])
    array([[1., 2., 3.]])
    """

    def __init__(
        self,
        ranker: Any = None,
        *,
        members: int = ENSEMBLE_MEMBERS,
        seed: int = 1,
        decoder: str = "pairwise",
        threshold: float | None = None,
        protocol: str = "corrected",
    ) -> None:
        super().__init__(decoder=decoder, threshold=threshold, protocol=protocol)
        self.ranker = ranker
        self.members = members
        self.seed = seed

    def _member(self) -> Ranker:
        member = PairwiseRanker() if self.ranker is None else as_ranker(self.ranker)
        return member.read_with(protocol="thesis") if self.protocol == "thesis" else member

    def check(self, data: Dataset) -> None:
        super().check(data)
        self._member().check(data)

    def check_settings(self, labels: int) -> None:
        checks.whole_number("members", self.members)
        checks.whole_number("seed", self.seed, low=0)
        self._member().check_settings(labels)

    def advice(self, data: Dataset) -> list[str]:
        return self._member().advice(data)

    def model_count(self, labels: int) -> int:
        return self.members * self._member().model_count(labels)

    def cost(self, data: Dataset) -> float:
        return self.members * self._member().cost(data)

    def quicker_way(self) -> str | None:
        return self._member().quicker_way()

    def identity(self, labels: int) -> dict[str, Any] | None:
        return identities.around(self, self._member(), labels)

    def versions(self) -> dict[str, Any]:
        return {**super().versions(), **self._member().versions()}

    def used_settings(self) -> dict[str, Any]:
        member = self._member()
        return {**super().used_settings(), "ranker": identities.fingerprint(member, member.used_settings())}

    def describe(self, hidden: Sequence[str] = naming.HIDDEN) -> str:
        member = self._member().describe((*hidden, "protocol") if self.protocol == "thesis" else hidden)
        if any(f" {name}=" in member for name in self.settings()):
            member = f"({member})"
        return naming.describe(
            self, self.settings(), (*hidden, "ranker"), f"{naming.learner_name(type(self))} of {member}"
        )

    def learn(self, data: Dataset) -> None:
        informative = np.flatnonzero(data.relations.any(axis=(1, 2)))
        samples = np.random.default_rng(self.seed).choice(informative, (self.members, len(informative)))
        self.members_: list[Ranker] = [self._member().unfitted().fit_dataset(data.take(rows)) for rows in samples]

    def predict_bits(self, x: Floats) -> PairBits:
        votes = np.zeros((len(x), len(self.labels_), len(self.labels_)))
        for member in self.members_:
            votes += member.decode(member.predict_checked(x)).relations
        shares = votes / len(self.members_)
        return PairBits.from_matrices(agreed_order(shares, None), shares)

    def decode(self, predicted: PairBits) -> Preferences:
        order = agreed_order(to_matrices(predicted.confidences), self.threshold)
        return decoders.from_order(order, predicted, self.decoder, self.threshold)

    def export_parts(self) -> Parts:
        return {str(at): member for at, member in enumerate(self.members_)}

    def restore_parts(self, parts: Parts) -> None:
        self.members_ = [parts[str(at)] for at in range(max(1, len(parts)))]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.ranker, "__sklearn_tags__"):
            tags.non_deterministic = self.ranker.__sklearn_tags__().non_deterministic
        return tags
