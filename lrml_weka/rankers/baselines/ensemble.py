"""Abstention by a bootstrap ensemble (Cheng and Hüllermeier): keep what enough members agree on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset, ordering_rows
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.orders import decoders
from lrml_weka.orders.encoding import PairBits, to_matrices
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure
from lrml_weka.orders.types import Floats, Relations
from lrml_weka.rankers.answering import checked_bits, decoded
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.pairs.pairwise import PairwiseRanker
from lrml_weka.rankers.registry import ENSEMBLE_MEMBERS
from lrml_weka.rankers.settings import all_settings, short_name, with_decoding
from lrml_weka.rankers.shared import design, naming, preparation
from lrml_weka.rankers.shared.workload import check_model_count
from lrml_weka.rankers.training import trained_copy
from lrml_weka.rankers.wrapper import Wrapper


def agreed_order(shares: Floats, threshold: float | None) -> Relations:
    """The closure of the preferences whose share reaches the threshold and leaves no cycle.

    A cycle is as strong as its weakest edge, so the strongest one stands on the max-min closure's diagonal.
    """
    strongest_cycle = closure(shares).diagonal(axis1=1, axis2=2).max(axis=1)
    wanted = shares >= (threshold or 0) - decoders.ROUNDING_SLACK
    acyclic: Relations = wanted & (shares > strongest_cycle[:, None, None])
    return closure(acyclic)


def _mean(by_member: Sequence[Floats]) -> Floats:
    """A member whose sample lacks a label has no number for it."""
    return np.asarray(np.ma.masked_invalid(by_member).mean(axis=0).filled(np.nan))


class EnsembleRanker(Wrapper):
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

    uses = (*Wrapper.uses, preparation.WEIGHTS)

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

    def _trainings(self) -> float:
        return self.members

    def _wrapped(self) -> Ranker:
        member = PairwiseRanker() if self.ranker is None else as_ranker(self.ranker)
        return with_decoding(member, protocol="thesis") if self.protocol == "thesis" else member

    def check_settings(self, labels: int) -> None:
        checks.whole_number("members", self.members)
        checks.whole_number("seed", self.seed, low=0)
        super().check_settings(labels)

    def learn(self, data: Dataset) -> None:
        data, random = ordering_rows(data), np.random.default_rng(self.seed)
        samples = design.bootstrap(random, (self.members, len(data)), data.weights)
        # A weight has done its work once the samples are drawn.
        data = replace(data, weights=None)
        self.members_ = [trained_copy(self._wrapped(), data.take(rows)) for rows in samples]

    def predict_bits(self, x: Floats) -> PairBits:
        votes = np.zeros((len(x), len(self.labels_), len(self.labels_)))
        values, utilities = [], []
        for member in self.members_:
            predicted = checked_bits(member, x)
            votes += decoded(member, predicted).relations
            values += [] if predicted.values is None else [predicted.values]
            utilities += [] if predicted.utilities is None else [predicted.utilities]
        shares = votes / len(self.members_)
        voted = PairBits.from_matrices(agreed_order(shares, None), shares)
        return replace(
            voted, values=_mean(values) if values else None, utilities=_mean(utilities) if utilities else None
        )

    def _offered_values(self, new: NewRows) -> Floats:
        return _mean([member._offered_values(new) for member in self.members_])

    def decode(self, predicted: PairBits) -> Preferences:
        order = agreed_order(to_matrices(predicted.confidences), self.threshold)
        return decoders.from_order(order, predicted, self.decoder, self.threshold)

    def _check_data(self, data: Dataset) -> None:
        # Weights act in the samples, so a member need not take them.
        super()._check_data(replace(data, weights=None))
        check_model_count(self._workload(data).models, len(data.labels))

    def _name(self, hidden: Sequence[str]) -> str:
        member = short_name(self._wrapped(), (*hidden, "protocol") if self.protocol == "thesis" else hidden)
        if any(f" {name}=" in member for name in all_settings(self)):
            member = f"({member})"
        return naming.worded(
            self,
            all_settings(self),
            (*hidden, "ranker"),
            f"{naming.learner_name(type(self))} of {member}",
        )

    def _export_parts(self) -> Parts:
        return {str(at): member for at, member in enumerate(self.members_)}

    def _restore_parts(self, parts: Parts) -> None:
        self.members_ = [parts[str(at)] for at in range(max(1, len(parts)))]
